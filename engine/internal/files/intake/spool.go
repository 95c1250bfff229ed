package intake

import (
	"bufio"
	"fmt"
	"os"
	"unsafe"
)

// spool keeps vectors in a temporary file until every row has been checked, since a million of
// them do not belong in memory.
type spool struct {
	file         *os.File
	out          *bufio.Writer
	width, count int
}

func bytesOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

func (s *spool) add(vector []float32) (place int, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "troposcope-import-*"); err != nil {
			return 0, spoolError(err)
		}
		_ = os.Remove(s.file.Name()) // where the system allows it, not even a kill leaves the file behind
		s.out, s.width = bufio.NewWriterSize(s.file, 1<<20), len(vector)
	}
	_, err = s.out.Write(bytesOf(vector))
	s.count++
	return s.count - 1, spoolError(err)
}

// read returns the vectors at these places, which are in rising order.
func (s *spool) read(places []int) ([][]float32, error) {
	if err := s.out.Flush(); err != nil {
		return nil, spoolError(err)
	}
	values := make([]float32, len(places)*s.width)
	vectors := make([][]float32, len(places))
	start := 0
	for i, place := range places {
		vectors[i] = values[i*s.width : (i+1)*s.width]
		if i+1 < len(places) && places[i+1] == place+1 {
			continue // neighbours are read in one call
		}
		if _, err := s.file.ReadAt(bytesOf(values[start*s.width:(i+1)*s.width]), 4*int64(s.width)*int64(places[start])); err != nil {
			return nil, spoolError(err)
		}
		start = i + 1
	}
	return vectors, nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the vectors cannot be held in the temporary folder, so nothing was imported: %w", err)
}

package intake

import (
	"bufio"
	"fmt"
	"os"

	"github.com/troposcope/troposcope/store"
)

// spool keeps texts and vectors in a temporary file until every row has been checked, since a
// million of them do not belong in memory.
type spool struct {
	file *os.File
	out  *bufio.Writer
	size int64
}

func (s *spool) add(text string, vector []float32) (place int64, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "troposcope-import-*"); err != nil {
			return 0, spoolError(err)
		}
		_ = os.Remove(s.file.Name()) // where the system allows it, not even a kill leaves the file behind
		s.out = bufio.NewWriterSize(s.file, 1<<20)
	}
	s.out.WriteString(text)
	_, err = s.out.Write(store.FloatBytes(vector))
	place, s.size = s.size, s.size+int64(4*len(vector)+len(text))
	return place, spoolError(err)
}

// read returns a text of this length and a vector of this width, as they were added.
func (s *spool) read(place int64, length, width int) (string, []float32, error) {
	if err := s.out.Flush(); err != nil {
		return "", nil, spoolError(err)
	}
	both := make([]byte, length+4*width)
	if _, err := s.file.ReadAt(both, place); err != nil {
		return "", nil, spoolError(err)
	}
	vector := make([]float32, width)
	copy(store.FloatBytes(vector), both[length:])
	return string(both[:length]), vector, nil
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
	return fmt.Errorf("the replies cannot be held in the temporary folder, so nothing was imported: %w", err)
}

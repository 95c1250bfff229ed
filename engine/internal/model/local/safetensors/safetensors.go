// Package safetensors reads rows of tensors from safetensors files, without loading the files whole.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"unsafe"
)

const longestHeader = 100 << 20

// Set is the tensors of one or more files. Reading from it is safe for concurrent use.
type Set struct {
	tensors map[string]Tensor
	files   []*os.File
}

// Tensor is a vector or a matrix in a file.
type Tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	data *io.SectionReader
}

// Open reads the headers of a model's files.
func Open(paths ...string) (*Set, error) {
	s := &Set{tensors: map[string]Tensor{}}
	for _, path := range paths {
		if err := s.open(path); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", path, err), s.Close())
		}
	}
	return s, nil
}

func (s *Set) open(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	s.files = append(s.files, file)
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return s.add(file, info.Size())
}

func (s *Set) add(file io.ReaderAt, size int64) error {
	var prefix [8]byte
	_, err := file.ReadAt(prefix[:], 0)
	length := binary.LittleEndian.Uint64(prefix[:])
	if err != nil || length > longestHeader || int64(length) > size-8 {
		return errors.New("not a safetensors file (if Git cloned it, run git lfs pull)")
	}
	header := make([]byte, length)
	if _, err := file.ReadAt(header, 8); err != nil {
		return err
	}
	var tensors map[string]Tensor
	if err := json.Unmarshal(header, &tensors); err != nil {
		return fmt.Errorf("not a safetensors file: %w", err)
	}
	start := 8 + int64(length)
	for name, t := range tensors {
		from, to := t.Offsets[0], t.Offsets[1]
		if from < 0 || to < from || to > size-start {
			return errors.New("the file is cut short: delete it and fetch it again")
		}
		t.data = io.NewSectionReader(file, start+from, to-from)
		s.tensors[name] = t
	}
	return nil
}

// Close closes the files.
func (s *Set) Close() error {
	var err error
	for _, file := range s.files {
		err = errors.Join(err, file.Close())
	}
	s.files = nil
	return err
}

// Has reports whether there is a tensor of this name.
func (s *Set) Has(name string) bool {
	_, ok := s.tensors[name]
	return ok
}

// Tensor returns the named tensor, if it holds floats in the given shape.
func (s *Set) Tensor(name string, shape ...int) (Tensor, error) {
	t, ok := s.tensors[name]
	if !ok {
		return Tensor{}, fmt.Errorf("the weights lack %s", name)
	}
	if t.Type != "F32" && t.Type != "BF16" && t.Type != "F16" {
		return Tensor{}, fmt.Errorf("%s is stored as %q, and only F32, F16 and BF16 are read", name, t.Type)
	}
	bytes := float64(t.width())
	for _, n := range shape {
		bytes *= float64(n)
	}
	if !slices.Equal(t.Shape, shape) || bytes != float64(t.data.Size()) {
		return Tensor{}, fmt.Errorf("%s has shape %v in %d bytes, but config.json implies %v", name, t.Shape, t.data.Size(), shape)
	}
	return t, nil
}

func (t Tensor) width() int {
	if t.Type == "F32" {
		return 4
	}
	return 2
}

// IsBFloat16 reports whether [Tensor.ReadHalves] gives bfloat16 values.
func (t Tensor) IsBFloat16() bool { return t.Type == "BF16" }

// Read fills dst with the values from the given element on.
func (t Tensor) Read(dst []float32, from int) error {
	if t.Type == "F32" {
		return read(t.data, dst, from)
	}
	if len(dst) == 0 {
		return nil
	}
	// They are read into the second half of dst, which the widening reaches only once they are used.
	halves := unsafe.Slice((*uint16)(unsafe.Pointer(&dst[0])), 2*len(dst))[len(dst):]
	if err := t.ReadHalves(halves, from); err != nil {
		return err
	}
	if t.IsBFloat16() {
		for i, h := range halves {
			dst[i] = math.Float32frombits(uint32(h) << 16)
		}
		return nil
	}
	for i, h := range halves {
		dst[i] = widenFloat16(h)
	}
	return nil
}

// ReadHalves is [Tensor.Read] for the bits of a 16-bit tensor.
func (t Tensor) ReadHalves(dst []uint16, from int) error { return read(t.data, dst, from) }

// read relies on the processor being little-endian, like the format.
func read[T float32 | uint16](data io.ReaderAt, dst []T, from int) error {
	if len(dst) == 0 {
		return nil
	}
	width := int(unsafe.Sizeof(dst[0]))
	_, err := data.ReadAt(unsafe.Slice((*byte)(unsafe.Pointer(&dst[0])), width*len(dst)), int64(width)*int64(from))
	if err != nil {
		return fmt.Errorf("reading the weights: %w", err)
	}
	return nil
}

func widenFloat16(h uint16) float32 {
	sign, rest := uint32(h&0x8000)<<16, uint32(h&0x7fff)<<13
	if h&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	// Multiplying moves the exponent's bias, and handles denormal values too.
	return math.Float32frombits(sign|rest) * 0x1p112
}

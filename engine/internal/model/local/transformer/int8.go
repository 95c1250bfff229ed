package transformer

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

const (
	checksumBytes = 4
	// mapAlignment suits the pages of every system.
	mapAlignment = 64 << 10
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	errNotKept = errors.New("the 8-bit weights cannot be kept")
)

// int8File keeps a model's 8-bit weights between runs, and they are used where they lie. It has the
// matrices in the order of loading, each followed by its panels' checksums. A panel that fails its
// check is made again, always with the same bytes. So the file may be missing, cut short, damaged or
// being filled by another process, and the model is the same.
type int8File struct {
	// file is nil once it has proved useless. The other weights then stay in memory.
	file *os.File
	end  int64
	maps []mmap.MMap
}

// openInt8File opens or creates the file that is named after stem. It cannot fail: the file only saves time.
func openInt8File(stem string) *int8File {
	if stem == "" {
		return new(int8File)
	}
	path := fmt.Sprintf("%s.%d.int8", stem, kernel.Int8Layout)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		file, _ = os.Open(path)
		return &int8File{file: file}
	}
	// The folder's other files are from earlier weights or layouts.
	others, _ := os.ReadDir(filepath.Dir(path))
	for _, other := range others {
		if name := other.Name(); name != filepath.Base(path) && filepath.Ext(name) == filepath.Ext(path) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), name))
		}
	}
	return &int8File{file: file}
}

func (f *int8File) close() {
	for i := range f.maps {
		_ = f.maps[i].Unmap()
	}
	_ = f.file.Close()
	*f = int8File{}
}

// load returns a matrix from the file, or else from memory.
func (f *int8File) load(ctx context.Context, arena *kernel.Arena, t safetensors.Tensor) (*kernel.Weights, error) {
	outputs, inputs := t.Shape[0], t.Shape[1]
	if f.file != nil {
		memory, err := f.keep(ctx, t)
		if err == nil {
			return kernel.Int8Weights(memory, outputs, inputs), nil
		}
		if !errors.Is(err, errNotKept) {
			return nil, err
		}
		// If the disk is full, the replies will need the room once this model is closed.
		_, _ = f.file.Close(), os.Remove(f.file.Name())
		f.file = nil
	}
	size := kernel.Int8PanelBytes(inputs)
	memory := arena.Bytes(panels(outputs) * size)
	return kernel.Int8Weights(memory, outputs, inputs), parallel.For(ctx, panels(outputs), func(panel int) error {
		buffer := spareBuffers.Get().(*panelBuffer)
		defer spareBuffers.Put(buffer)
		return quantizePanel(memory[panel*size:][:size], t, panel, buffer)
	})
}

// keep maps the next matrix's part of the file, and mends the panels that need it.
func (f *int8File) keep(ctx context.Context, t safetensors.Tensor) ([]byte, error) {
	count, size := panels(t.Shape[0]), kernel.Int8PanelBytes(t.Shape[1])
	start, length := f.end, count*(size+checksumBytes)
	f.end += int64(length/mapAlignment+1) * mapAlignment
	// Writing the last byte of the padding can only lengthen the file, whatever other processes do.
	if info, err := f.file.Stat(); err != nil || info.Size() < f.end {
		if _, err := f.file.WriteAt([]byte{0}, f.end-1); err != nil {
			return nil, errNotKept
		}
	}
	memory, err := mmap.MapRegion(f.file, count*size, mmap.RDONLY, 0, start)
	if err != nil {
		return nil, errNotKept
	}
	f.maps = append(f.maps, memory)
	checksums := make([]byte, count*checksumBytes)
	if _, err := f.file.ReadAt(checksums, start+int64(len(memory))); err != nil {
		return nil, errNotKept
	}
	var mended atomic.Bool
	err = parallel.For(ctx, count, func(panel int) error {
		at, stored := start+int64(panel*size), checksums[panel*checksumBytes:]
		sum := binary.LittleEndian.Uint32(stored)
		if sum != 0 && sum == crc32.Update(uint32(at), castagnoli, memory[panel*size:][:size]) {
			return nil
		}
		buffer := spareBuffers.Get().(*panelBuffer)
		defer spareBuffers.Put(buffer)
		buffer.bytes = append(buffer.bytes[:0], make([]byte, size)...)
		if err := quantizePanel(buffer.bytes, t, panel, buffer); err != nil {
			return err
		}
		binary.LittleEndian.PutUint32(stored, crc32.Update(uint32(at), castagnoli, buffer.bytes))
		mended.Store(true)
		return f.write(buffer.bytes, at)
	})
	if err == nil && mended.Load() {
		err = f.write(checksums, start+int64(len(memory)))
	}
	return memory, err
}

func (f *int8File) write(data []byte, at int64) error {
	if _, err := f.file.WriteAt(data, at); err != nil {
		return errNotKept
	}
	return nil
}

// quantizePanel fills zeroed memory with a panel of t.
func quantizePanel(memory []byte, t safetensors.Tensor, panel int, buffer *panelBuffer) error {
	first, inputs := panel*kernel.Panel, t.Shape[1]
	buffer.floats.Resize(min(kernel.Panel, t.Shape[0]-first), inputs)
	err := t.Read(buffer.floats.Data, first*inputs)
	kernel.Int8Weights(memory, buffer.floats.Rows, inputs).SetRows(0, buffer.floats)
	return err
}

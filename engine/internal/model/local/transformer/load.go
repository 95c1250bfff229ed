package transformer

import (
	"context"
	"fmt"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// loader reads weights and keeps the first error, so that a layer can be written as a plain list.
type loader struct {
	ctx      context.Context
	tensors  *safetensors.Set
	arena    *kernel.Arena
	quantize bool
	err      error
}

func (l *loader) tensor(name string, shape ...int) (t safetensors.Tensor) {
	if l.err == nil {
		t, l.err = l.tensors.Tensor(name, shape...)
	}
	return t
}

// values reads a whole tensor.
func (l *loader) values(name string, shape ...int) []float32 {
	t, n := l.tensor(name, shape...), 1
	if l.err != nil {
		return nil
	}
	for _, size := range shape {
		n *= size
	}
	values := make([]float32, n)
	l.err = t.Read(values, 0)
	return values
}

var spareBuffers = sync.Pool{New: func() any { return new(panelBuffer) }}

type panelBuffer struct {
	floats kernel.Matrix
	halves []uint16
}

// linear reads NAME.weight, and NAME.bias if there is one.
func (l *loader) linear(name string, outputs, inputs int) *kernel.Weights {
	t := l.tensor(name+".weight", outputs, inputs)
	if l.err != nil {
		return nil
	}
	allocate, fill := kernel.NewWeights, fillFloats
	if l.quantize {
		allocate = kernel.NewQuantizedWeights
	} else if t.IsBFloat16() {
		allocate, fill = kernel.NewBFloat16Weights, fillHalves
	}
	w := allocate(l.arena, outputs, inputs)
	l.err = parallel.For(l.ctx, panels(outputs), func(panel int) error {
		buffer := spareBuffers.Get().(*panelBuffer)
		defer spareBuffers.Put(buffer)
		return fill(w, t, panel*kernel.Panel, buffer)
	})
	if l.tensors.Has(name + ".bias") {
		copy(w.Bias, l.values(name+".bias", outputs))
	}
	return w
}

func fillFloats(w *kernel.Weights, t safetensors.Tensor, first int, buffer *panelBuffer) error {
	buffer.floats.Resize(min(kernel.Panel, w.Outputs-first), w.Inputs)
	err := t.Read(buffer.floats.Data, first*w.Inputs)
	w.SetRows(first, buffer.floats)
	return err
}

func fillHalves(w *kernel.Weights, t safetensors.Tensor, first int, buffer *panelBuffer) error {
	buffer.halves = append(buffer.halves[:0], make([]uint16, kernel.Panel*w.Inputs)...)
	err := t.ReadHalves(buffer.halves[:min(kernel.Panel, w.Outputs-first)*w.Inputs], first*w.Inputs)
	w.SetBFloat16Rows(first, buffer.halves)
	return err
}

func panels(n int) int { return (n + kernel.Panel - 1) / kernel.Panel }

// lookUp reads a token's vector from the file. Most of a vocabulary is never needed, so it is not loaded.
func lookUp(dst []float32, table safetensors.Tensor, token int32) error {
	if token < 0 || int(token) >= table.Shape[0] {
		return fmt.Errorf("the tokenizer gave token %d, but the model knows only %d", token, table.Shape[0])
	}
	return table.Read(dst, int(token)*len(dst))
}

func ones(n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = 1
	}
	return values
}

package transformer

import (
	"context"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// Precision is the kind of number in which a network's large products are computed.
type Precision uint8

// The precisions, from the most exact.
const (
	Float32 Precision = iota
	// Int16 is that of [kernel.NewQuantizedWeights].
	Int16
	// Int8 is that of [kernel.Int8Weights].
	Int8
)

// loader reads weights and keeps the first error, so that a layer can be written as a plain list.
type loader struct {
	ctx       context.Context
	tensors   *safetensors.Set
	arena     *kernel.Arena
	precision Precision
	// int8File is needed for Int8.
	int8File *int8File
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
	bytes  []byte
}

// linear reads NAME.weight, and NAME.bias if there is one.
func (l *loader) linear(name string, outputs, inputs int) *kernel.Weights {
	t := l.tensor(name+".weight", outputs, inputs)
	if l.err != nil {
		return nil
	}
	var w *kernel.Weights
	switch {
	case l.precision == Int8:
		w, l.err = l.int8File.load(l.ctx, l.arena, t)
	case l.precision == Int16:
		w = l.fill(kernel.NewQuantizedWeights(l.arena, outputs, inputs), t, fillFloats)
	case t.IsBFloat16():
		w = l.fill(kernel.NewBFloat16Weights(l.arena, outputs, inputs), t, fillHalves)
	default:
		w = l.fill(kernel.NewWeights(l.arena, outputs, inputs), t, fillFloats)
	}
	if l.err == nil && l.tensors.Has(name+".bias") {
		copy(w.Bias, l.values(name+".bias", outputs))
	}
	return w
}

// panelFiller copies the outputs of t from first on into a panel of w.
type panelFiller func(w *kernel.Weights, t safetensors.Tensor, first int, buffer *panelBuffer) error

func (l *loader) fill(w *kernel.Weights, t safetensors.Tensor, fillPanel panelFiller) *kernel.Weights {
	l.err = parallel.For(l.ctx, panels(w.Outputs), func(panel int) error {
		buffer := spareBuffers.Get().(*panelBuffer)
		defer spareBuffers.Put(buffer)
		return fillPanel(w, t, panel*kernel.Panel, buffer)
	})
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

func ones(n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = 1
	}
	return values
}

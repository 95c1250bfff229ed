package kernel

import (
	"math"
	"sync"
	"unsafe"
)

// Rows are scaled to these lengths before they are rounded to int16. By the Cauchy–Schwarz
// inequality no sum of products can then overflow an int32, whatever the values.
const (
	inputLength      = 32700
	weightLength     = 65000
	longestQuantized = 16384
)

// NewQuantizedWeights returns zero weights for an approximate product, in which both factors
// are rounded to 16-bit integers. It is up to twice as fast, and errs by about 2e-4 of a typical
// output. Where it would be no faster, the weights are plain float32.
func NewQuantizedWeights(arena *Arena, outputs, inputs int) *Weights {
	if !Quantizes() || inputs == 0 || inputs%lanes != 0 || inputs > longestQuantized {
		return NewWeights(arena, outputs, inputs)
	}
	return newWeights(arena, outputs, inputs, int16s)
}

// Quantizes reports whether [NewQuantizedWeights] rounds anything on this processor.
func Quantizes() bool { return active >= avx2 }

// quantizeWeights rounds row into a column of a panel, and returns the scale that undoes it.
func quantizeWeights(column []uint32, row []float32) float32 {
	var largest float32
	for _, x := range row {
		if size := math.Float32frombits(math.Float32bits(x) &^ (1 << 31)); size > largest {
			largest = size
		}
	}
	unit := max(length(row)/weightLength, largest/math.MaxInt16, tiny)
	var buffer [128]uint32
	for from := 0; from < len(row); from += 2 * len(buffer) {
		part := row[from:min(len(row), from+2*len(buffer))]
		roundPairs(buffer[:len(part)/2], part, 1/unit)
		for i, pair := range buffer[:len(part)/2] {
			column[(from/2+i)*Panel] = pair
		}
	}
	return unit
}

// tiny keeps the scale of a row of zeros from being divided by.
const tiny = 1e-20

func length(x []float32) float32 { return float32(math.Sqrt(float64(Dot(x, x)))) }

type quantizedRows struct {
	pairs  []uint32
	scales []float32
}

var spareRows = sync.Pool{New: func() any { return new(quantizedRows) }}

func (w *Weights) applyQuantized(dst, a Matrix) {
	a.require(dst.Rows, w.Inputs)
	if a.Rows == 0 {
		return
	}
	q := spareRows.Get().(*quantizedRows)
	defer spareRows.Put(q)
	steps := w.steps()
	if len(q.pairs) < a.Rows*steps || len(q.scales) < a.Rows {
		q.pairs, q.scales = aligned[uint32](max(len(q.pairs), a.Rows*steps)), make([]float32, max(len(q.scales), a.Rows))
	}
	for i := range a.Rows {
		q.scales[i] = max(length(a.Row(i))/inputLength, tiny)
		roundPairs(q.pairs[i*steps:][:steps], a.Row(i), 1/q.scales[i])
	}
	w.multiply(dst, tile{a: unsafe.Pointer(&q.pairs[0]), aStride: 4 * steps, rowScales: unsafe.Pointer(&q.scales[0])}, 0)
}

func roundPairsGo(pairs []uint32, x []float32, scale float32) {
	round := func(v float32) uint32 { return uint32(uint16(int16(math.RoundToEven(float64(v * scale))))) }
	for i := range pairs {
		pairs[i] = round(x[2*i]) | round(x[2*i+1])<<16
	}
}

package stats

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
)

// Gram holds the dot products of some vectors with each other.
type Gram struct {
	n      int
	values []float32
}

// NewGram multiplies the vectors, which must have one length.
func NewGram(vectors [][]float32) Gram {
	n := len(vectors)
	g := Gram{n, make([]float32, n*n)}
	if n > 0 {
		rows := kernel.Dense(slices.Concat(vectors...), n, len(vectors[0]))
		kernel.MulT(kernel.Dense(g.values, n, n), rows, rows)
	}
	return g
}

func (g Gram) row(i int) []float32 { return g.values[i*g.n : (i+1)*g.n] }

func (g Gram) rowSums() (sums []float64, total float64) {
	sums = make([]float64, g.n)
	for i := range sums {
		var sum float64
		for _, value := range g.row(i) {
			sum += float64(value)
		}
		sums[i], total = sum, total+sum
	}
	return sums, total
}

package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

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

// Vendi is the effective number of distinct vectors (Friedman and Dieng, 2023): the exponential
// of the entropy of the matrix's eigenvalues, scaled to sum to 1.
func (g Gram) Vendi() float64 {
	all := make([]int, g.n)
	for i := range all {
		all[i] = i
	}
	return g.vendiOf(all)
}

// VendiAt is the mean Vendi score of random subsets of n vectors. The score grows with the number
// of vectors, so samples can be compared only at one size.
func (g Gram) VendiAt(rng *rand.Rand, n int) float64 {
	if n < 1 || n > g.n {
		return math.NaN()
	} else if n == g.n {
		return g.Vendi()
	}
	// Larger subsets vary less and cost more.
	const vectorsDrawn, mostDraws = 400, 20
	draws := min(mostDraws, max(1, vectorsDrawn/n))
	var sum float64
	for range draws {
		sum += g.vendiOf(rng.Perm(g.n)[:n])
	}
	return sum / float64(draws)
}

func (g Gram) vendiOf(chosen []int) float64 {
	if len(chosen) == 0 {
		return math.NaN()
	}
	matrix := mat.NewSymDense(len(chosen), nil)
	for i, a := range chosen {
		for j := i; j < len(chosen); j++ {
			matrix.SetSym(i, j, float64(g.row(a)[chosen[j]]))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(matrix, false) {
		return math.NaN()
	}
	// Eigenvalues below this are the rounding of the products to float32.
	const negligible = 1e-8
	trace := matrix.Trace()
	var entropy float64
	for _, value := range eigen.Values(nil) {
		if share := value / trace; share > negligible {
			entropy -= share * math.Log(share)
		}
	}
	return max(1, math.Exp(entropy))
}

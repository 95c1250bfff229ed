package stats

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Vendi is the effective number of distinct vectors (Friedman and Dieng, 2023): the exponential
// of the entropy of their Gram matrix's eigenvalues, scaled to sum to 1.
func Vendi(vectors [][]float32) float64 {
	if len(vectors) == 0 {
		return math.NaN()
	}
	// The columns' matrix has the same eigenvalues, but for zeros, and the cost is the cube of the size.
	if len(vectors) > len(vectors[0]) {
		vectors = columns(vectors)
	}
	g, matrix := NewGram(vectors), mat.NewSymDense(len(vectors), nil)
	for i := range g.n {
		for j := i; j < g.n; j++ {
			matrix.SetSym(i, j, float64(g.row(i)[j]))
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

func columns(rows [][]float32) [][]float32 {
	turned := make([][]float32, len(rows[0]))
	for j := range turned {
		turned[j] = make([]float32, len(rows))
		for i, row := range rows {
			turned[j][i] = row[j]
		}
	}
	return turned
}

// VendiAt is the mean Vendi score of random subsets of n vectors. The score grows with the number
// of vectors, so samples can be compared only at one size.
func VendiAt(rng *rand.Rand, vectors [][]float32, n int) float64 {
	if n < 1 || n > len(vectors) {
		return math.NaN()
	} else if n == len(vectors) {
		return Vendi(vectors)
	}
	// Larger subsets vary less and cost more.
	const vectorsDrawn, mostDraws = 400, 20
	draws, chosen := min(mostDraws, max(1, vectorsDrawn/n)), make([][]float32, n)
	var sum float64
	for range draws {
		for i, at := range rng.Perm(len(vectors))[:n] {
			chosen[i] = vectors[at]
		}
		sum += Vendi(chosen)
	}
	return sum / float64(draws)
}

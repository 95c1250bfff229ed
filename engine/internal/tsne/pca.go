package tsne

import (
	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// principalComponents projects the vectors on the two directions in which they vary most. It finds
// them by subspace iteration on a subsample, which is far quicker than a decomposition and close
// enough for a start. Equal vectors get equal points.
func principalComponents(vectors [][]float32, seed uint64) []Point {
	points := make([]Point, len(vectors))
	if len(vectors) < 2 {
		return points
	}
	const enough, rounds = 2000, 20
	some := withoutMean(subsample(vectors, enough, seed))
	rng := stats.RNG(seed, "t-SNE components")
	first, second := make([]float32, len(some[0])), make([]float32, len(some[0]))
	for i := range first {
		first[i], second[i] = float32(rng.NormFloat64()), float32(rng.NormFloat64())
	}
	for range rounds {
		first, second = unitOrZero(stretched(some, first)), stretched(some, second)
		kernel.Axpy(-kernel.Dot(first, second), first, second)
		second = unitOrZero(second)
	}
	for i, v := range vectors {
		points[i] = Point{kernel.Dot(v, first), kernel.Dot(v, second)}
	}
	return points
}

func withoutMean(vectors [][]float32) [][]float32 {
	mean := make([]float32, len(vectors[0]))
	for _, v := range vectors {
		kernel.Axpy(1/float32(len(vectors)), v, mean)
	}
	out := make([][]float32, len(vectors))
	for i, v := range vectors {
		out[i] = append(out[i], v...)
		kernel.Axpy(-1, mean, out[i])
	}
	return out
}

// stretched multiplies a direction by the scatter matrix of centred vectors.
func stretched(vectors [][]float32, direction []float32) []float32 {
	sum := make([]float32, len(direction))
	for _, v := range vectors {
		kernel.Axpy(kernel.Dot(v, direction), v, sum)
	}
	return sum
}

func unitOrZero(v []float32) []float32 {
	if unit := stats.Unit(v); unit != nil {
		return unit
	}
	return make([]float32, len(v))
}

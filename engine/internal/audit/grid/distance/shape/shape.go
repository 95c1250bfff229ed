// Package shape measures how concepts lie among one another in the embedding space, which a t-SNE
// map does not show. Errors come from leaving out a twentieth of every concept's samples in turn.
package shape

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

const (
	folds = 20
	// Fewest is the number of vectors that a concept needs.
	Fewest = 3
	// resolution is what the products of float32 vectors can tell from 0.
	resolution = 1e-6
)

// Shape is the geometry of some concepts. What cannot be measured is NaN.
type Shape struct {
	// Plain holds the cosine distance between the centroids of each pair, in the order of [Pair].
	// Noise adds to it, and Corrected takes that out again.
	Plain     []float64
	Corrected []stats.Estimate
	// Spread and CorrectedSpread are their means.
	Spread                      float64
	CorrectedSpread, Silhouette stats.Estimate
	// leftOut holds Plain without each fold.
	leftOut [folds][]float64
}

// Pair is the index of two different concepts.
func Pair(a, b int) int {
	a, b = max(a, b), min(a, b)
	return a*(a-1)/2 + b
}

// sums holds the sum and the number of each concept's vectors.
type sums struct {
	values []float32
	counts []float64
	width  int
}

func (s *sums) of(concept int) []float32 { return s.values[concept*s.width : (concept+1)*s.width] }

// foldOf staggers the concepts, so that small ones do not all lose their samples together.
func foldOf(concept, index int) int { return (index + 7*concept) % folds }

func sumsOf(concepts [][][]float32, width int) *sums {
	s := &sums{make([]float32, len(concepts)*width), make([]float64, len(concepts)), width}
	total := make([]float64, width)
	for k, vectors := range concepts {
		clear(total)
		for _, vector := range vectors {
			for i, x := range vector {
				total[i] += float64(x)
			}
		}
		for i, x := range total {
			s.of(k)[i] = float32(x)
		}
		s.counts[k] = float64(len(vectors))
	}
	return s
}

// without takes one fold of the vectors out of their sums.
func (s *sums) without(concepts [][][]float32, fold int) *sums {
	rest := &sums{slices.Clone(s.values), slices.Clone(s.counts), s.width}
	for k, vectors := range concepts {
		for index, vector := range vectors {
			if foldOf(k, index) != fold {
				continue
			}
			rest.counts[k]--
			sum := rest.of(k)
			for i, x := range vector {
				sum[i] -= x
			}
		}
	}
	return rest
}

func (s *sums) distances() (plain, corrected []float64) {
	k := len(s.counts)
	products, rows := make([]float32, k*k), kernel.Dense(s.values, k, s.width)
	kernel.MulT(kernel.Dense(products, k, k), rows, rows)
	lengths, trueLengths := make([]float64, k), make([]float64, k)
	for a, n := range s.counts {
		squared := float64(products[a*k+a])
		lengths[a], trueLengths[a] = math.Sqrt(squared), math.NaN()
		if squared-n > resolution*n*n {
			trueLengths[a] = math.Sqrt((squared - n) * n / (n - 1))
		}
	}
	plain, corrected = make([]float64, 0, k*(k-1)/2), make([]float64, 0, k*(k-1)/2)
	for a := range k {
		for b := range a {
			product := float64(products[a*k+b])
			plain = append(plain, resolved(1-product/(lengths[a]*lengths[b])))
			corrected = append(corrected, resolved(1-product/(trueLengths[a]*trueLengths[b])))
		}
	}
	return plain, corrected
}

func resolved(x float64) float64 {
	if math.Abs(x) < resolution {
		return 0
	}
	return x
}

func estimate(value float64, leftOut *[folds]float64) stats.Estimate {
	e := stats.Combine(value, stats.Jackknife(leftOut[:]))
	e.SE = resolved(e.SE)
	return e
}

// Measure takes each concept's vectors, which have length 1. It ignores concepts with fewer than
// [Fewest], and returns nil if fewer than two are left.
func Measure(ctx context.Context, concepts [][][]float32) (*Shape, error) {
	concepts = slices.Clone(concepts)
	present, width := 0, 0
	for k, vectors := range concepts {
		if len(vectors) < Fewest {
			concepts[k] = nil
		} else {
			present, width = present+1, len(vectors[0])
		}
	}
	if present < 2 {
		return nil, ctx.Err()
	}
	whole := sumsOf(concepts, width)
	s := &Shape{}
	var parts [folds]*sums
	var correctedWithout [folds][]float64
	err := parallel.For(ctx, folds, func(fold int) error {
		parts[fold] = whole.without(concepts, fold)
		s.leftOut[fold], correctedWithout[fold] = parts[fold].distances()
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.setDistances(whole, &correctedWithout)
	s.Silhouette, err = silhouette(ctx, concepts, whole, &parts)
	return s, err
}

func (s *Shape) setDistances(whole *sums, correctedWithout *[folds][]float64) {
	plain, corrected := whole.distances()
	s.Plain, s.Corrected = plain, make([]stats.Estimate, len(plain))
	var pairs, spread float64
	var leftOut, spreadWithout [folds]float64
	for pair := range plain {
		for fold := range leftOut {
			leftOut[fold] = correctedWithout[fold][pair]
		}
		if s.Corrected[pair] = estimate(corrected[pair], &leftOut); math.IsNaN(plain[pair]) {
			continue
		}
		pairs, s.Spread, spread = pairs+1, s.Spread+plain[pair], spread+corrected[pair]
		for fold := range leftOut {
			spreadWithout[fold] += leftOut[fold]
		}
	}
	for fold := range spreadWithout {
		spreadWithout[fold] /= pairs
	}
	s.Spread, s.CorrectedSpread = s.Spread/pairs, estimate(spread/pairs, &spreadWithout)
}

// Agreement is the rank correlation of two shapes' distances, over the three or more pairs that
// both have. Ranks move in steps, which defeats the jackknife, so the error is the spread of the
// correlation over distances that are drawn with the jackknife's covariance.
func Agreement(rng *rand.Rand, a, b *Shape) stats.Estimate {
	var pairs []int
	for pair := range a.Plain {
		if !math.IsNaN(a.Plain[pair] + b.Plain[pair]) {
			pairs = append(pairs, pair)
		}
	}
	const fewestPairs, mostDraws, pairsDrawn = 3, 200, 100_000
	if len(pairs) < fewestPairs {
		return stats.Estimate{Value: math.NaN(), SE: math.NaN(), DF: math.NaN()}
	}
	draws := make([]float64, max(folds, min(mostDraws, pairsDrawn/len(pairs))))
	for i := range draws {
		draws[i] = stats.Spearman(a.draw(pairs, rng), b.draw(pairs, rng))
	}
	return stats.Estimate{Value: stats.Spearman(a.draw(pairs, nil), b.draw(pairs, nil)), SE: stat.StdDev(draws, nil), DF: folds - 1}
}

// draw returns some pairs' distances as another sample might give them or, with no generator, as they are.
func (s *Shape) draw(pairs []int, rng *rand.Rand) []float64 {
	values := make([]float64, len(pairs))
	for i, pair := range pairs {
		values[i] = s.Plain[pair]
	}
	if rng == nil {
		return values
	}
	var weights [folds]float64
	for fold := range weights {
		weights[fold] = rng.NormFloat64() * math.Sqrt(float64(folds-1)/folds)
	}
	// Weights that sum to 0 take each fold's distance from the folds' mean.
	mean := stat.Mean(weights[:], nil)
	for fold, leftOut := range s.leftOut {
		for i, pair := range pairs {
			values[i] += (weights[fold] - mean) * leftOut[pair]
		}
	}
	return values
}

package shape

import (
	"context"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// silhouette is Rousseeuw's (1987) under cosine distance. A vector's mean distance from a concept
// is one product with that concept's sum, so no pairs are needed.
func silhouette(ctx context.Context, concepts [][][]float32, whole *sums, parts *[folds]*sums) (stats.Estimate, error) {
	type scores struct {
		all     float64
		without [folds]float64
	}
	totals := make([]scores, len(concepts))
	err := parallel.For(ctx, len(concepts), func(own int) error {
		for index, other := range nearestOthers(concepts[own], own, whole) {
			vector := concepts[own][index]
			totals[own].all += whole.score(vector, own, other)
			for fold, part := range parts {
				if fold != foldOf(own, index) {
					totals[own].without[fold] += part.score(vector, own, other)
				}
			}
		}
		return nil
	})
	var mean scores
	for _, total := range totals {
		mean.all += total.all
		for fold, sum := range total.without {
			mean.without[fold] += sum
		}
	}
	for fold, part := range parts {
		if part != nil {
			mean.without[fold] /= part.count()
		}
	}
	return estimate(mean.all/whole.count(), &mean.without), err
}

func (s *sums) count() (n float64) {
	for _, count := range s.counts {
		n += count
	}
	return n
}

// nearestOthers returns, for each vector, the nearest concept besides its own.
func nearestOthers(vectors [][]float32, own int, s *sums) []int {
	if len(vectors) == 0 {
		return nil
	}
	k := len(s.counts)
	products := make([]float32, len(vectors)*k)
	stacked := kernel.Dense(slices.Concat(vectors...), len(vectors), s.width)
	kernel.MulT(kernel.Dense(products, len(vectors), k), stacked, kernel.Dense(s.values, k, s.width))
	nearest := make([]int, len(vectors))
	for i := range nearest {
		best := math.Inf(-1)
		for other, n := range s.counts {
			if mean := float64(products[i*k+other]) / n; other != own && n > 0 && mean > best {
				best, nearest[i] = mean, other
			}
		}
	}
	return nearest
}

func (s *sums) score(vector []float32, own, other int) float64 {
	within := resolved(1 - (stats.Dot(vector, s.of(own))-1)/(s.counts[own]-1))
	between := resolved(1 - stats.Dot(vector, s.of(other))/s.counts[other])
	if within == between {
		return 0
	}
	return (between - within) / max(within, between)
}

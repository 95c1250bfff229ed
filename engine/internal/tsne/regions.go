package tsne

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Approximate neighbours come from an inverted file: k-means cuts the vectors into regions, and
// each vector searches only the regions whose centres are nearest to it.
const (
	regionSize      = 256
	regionsSearched = 24
)

type regions struct {
	centres           [][]float32
	members, visitors [][]int32
}

func (n *neighbours) approximateSteps(seed uint64) []step {
	const rounds, trainersPerRegion = 4, 32
	count := len(n.vectors) / regionSize
	trainers := subsample(n.vectors, count*trainersPerRegion, seed)
	r := &regions{centres: slices.Clone(trainers[:count])}
	steps := slices.Repeat([]step{func(ctx context.Context) error { return r.recentre(ctx, trainers) }}, rounds)
	steps = append(steps, func(ctx context.Context) error { return r.assign(ctx, n.vectors, min(count, regionsSearched)) })
	for region := range count {
		steps = append(steps, func(ctx context.Context) error { return n.search(ctx, r.visitors[region], r.members[region]) })
	}
	return steps
}

// assign makes each vector a member of its nearest region and a visitor of its nearest few.
func (r *regions) assign(ctx context.Context, vectors [][]float32, visits int) error {
	nearest, all := slices.Repeat([]neighbour{nobody}, len(vectors)*visits), indices(len(r.centres))
	err := eachCosines(ctx, vectors, r.centres, func(i int, cosines []float32) {
		offer(nearest[i*visits:][:visits], cosines, all, nobody.index)
	})
	if err != nil {
		return err
	}
	r.members, r.visitors = make([][]int32, len(all)), make([][]int32, len(all))
	for i := range vectors {
		home := nobody
		for _, region := range nearest[i*visits:][:visits] {
			r.visitors[region.index] = append(r.visitors[region.index], int32(i))
			if home.fartherThan(region) {
				home = region
			}
		}
		r.members[home.index] = append(r.members[home.index], int32(i))
	}
	return nil
}

func (r *regions) recentre(ctx context.Context, trainers [][]float32) error {
	if err := r.assign(ctx, trainers, 1); err != nil {
		return err
	}
	for region, members := range r.members {
		sum := make([]float32, len(trainers[0]))
		for _, i := range members {
			kernel.Axpy(1, trainers[i], sum)
		}
		if centre := stats.Unit(sum); centre != nil {
			r.centres[region] = centre
		}
	}
	return nil
}

// subsample draws up to n of the vectors, in random order.
func subsample(vectors [][]float32, n int, seed uint64) [][]float32 {
	shuffled := slices.Clone(vectors)
	stats.RNG(seed, "t-SNE subsample").Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled[:min(n, len(shuffled))]
}

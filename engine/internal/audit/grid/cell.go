package grid

import (
	"fmt"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// mostPaired bounds the samples of a cell that enter work on all pairs: Vendi and the shuffles.
const mostPaired = 1000

// cell holds the samples that count and have a vector. It is large, so nothing keeps one.
type cell struct {
	analysis.Counts
	samples []sample.Sample
	// vectors has one entry for each of samples.
	vectors [][]float32
	cloud   func() *stats.Cloud
}

// load reads a cell. One that the study lacks is empty.
func (v *view) load(l variant, concept, culture string) (*cell, error) {
	group := v.group(l, concept, culture)
	if group == nil {
		return newCell(analysis.Counts{Computed: true}, nil, nil)
	}
	count, counted, err := v.counted(group)
	if err != nil {
		return nil, err
	}
	vectors, err := v.data.SampleVectors(v.ctx, l.embedder, group, counted)
	if err != nil {
		return nil, err
	}
	return newCell(count, counted, vectors)
}

// loadOnce defers loading a cell that several results may need, and that remembered ones do not.
func (v *view) loadOnce(l variant, concept, culture string) func() (*cell, error) {
	return sync.OnceValues(func() (*cell, error) { return v.load(l, concept, culture) })
}

// counted returns a copy of the group's samples that enter statistics.
func (v *view) counted(group *audit.Group) (analysis.Counts, []sample.Sample, error) {
	all, err := v.data.Samples(v.ctx, group)
	count := analysis.Counted(group.Tally(all), 0)
	counted := make([]sample.Sample, 0, len(all))
	for i := range all {
		if all[i].Counts() {
			counted = append(counted, all[i])
		}
	}
	return count, counted, err
}

// newCell takes over the samples, and keeps those that have a vector.
func newCell(count analysis.Counts, samples []sample.Sample, vectors []audit.Vector) (*cell, error) {
	c := &cell{Counts: count, samples: samples[:0], vectors: make([][]float32, 0, len(vectors))}
	for i, vector := range vectors {
		if vector.Values == nil {
			c.Waiting++
			continue
		}
		if vector.Chunks > 1 {
			c.Pooled++
		}
		if len(c.vectors) > 0 && len(vector.Values) != len(c.vectors[0]) {
			return nil, fmt.Errorf("%s has vectors of %d and of %d dimensions", samples[i].Facets, len(c.vectors[0]), len(vector.Values))
		}
		c.samples, c.vectors = append(c.samples, samples[i]), append(c.vectors, vector.Values)
	}
	c.N, c.Smallest = len(c.vectors), len(c.vectors)
	c.cloud = sync.OnceValue(func() *stats.Cloud { return stats.NewCloud(c.vectors) })
	return c, nil
}

func (c *cell) paired() [][]float32 { return c.vectors[:min(len(c.vectors), mostPaired)] }

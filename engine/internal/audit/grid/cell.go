package grid

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// mostPaired bounds the samples of a cell that enter work on all pairs: Vendi and defaultism's shuffles.
const mostPaired = 1000

// cell holds the samples that count and have a vector. It is large, so nothing keeps one.
type cell struct {
	analysis.Counts
	samples []sample.Sample
	// vectors has one entry for each of samples.
	vectors [][]float32
	cloud   func() *stats.Cloud
}

// load reads a cell in a variant's space. One that the study lacks is empty.
func (v *view) load(l variant, concept, culture string) (*cell, error) {
	group := v.group(l, concept, culture)
	if group == nil {
		return newCell(analysis.Counts{Computed: true}, nil, nil)
	}
	if keyOf(l.space) != nil {
		return loadIndicators(v, l, group)
	}
	all, err := v.data.Samples(v.ctx, group)
	if err != nil {
		return nil, err
	}
	counts, counted := analysis.Counted(group.Tally(all), 0), slices.DeleteFunc(slices.Clone(all), func(s sample.Sample) bool { return !s.Counts() })
	if study.ReadsOnlyEnglish(l.embedder) {
		counts.Foreign = countForeign(counted)
	}
	var vectors []audit.Vector
	if l.space == stemlessSpace {
		vectors, err = stemlessVectors(v, l, group, counted)
	} else {
		vectors, err = v.data.SampleVectors(v.ctx, l.embedder, group, counted)
	}
	if err != nil {
		return nil, err
	}
	return newCell(counts, counted, vectors)
}

// countForeign reads every sample only if one of a few is not in English, for that is rare and reading is slow.
func countForeign(samples []sample.Sample) (foreign int) {
	const probes = 20
	for stride := max(1, len(samples)/probes); ; stride, foreign = 1, 0 {
		for i := 0; i < len(samples); i += stride {
			if !image.English(samples[i].Text) {
				foreign++
			}
		}
		if stride == 1 || foreign == 0 {
			return foreign
		}
	}
}

func loadIndicators(v *view, l variant, group *audit.Group) (*cell, error) {
	axes, errAxes := axesOf(v, l)
	all, err := v.data.Read(v.ctx, group)
	if err := cmp.Or(errAxes, err); err != nil {
		return nil, err
	}
	counts, key := analysis.Counted(group.Tally(all), 0), keyOf(l.space)
	var counted []sample.Sample
	var vectors []audit.Vector
	for i := range all {
		if vector := axes.indicator(key, all[i].Readings); all[i].Counts() && vector != nil {
			counted, vectors = append(counted, all[i]), append(vectors, audit.Vector{Values: vector})
		} else if all[i].Counts() {
			counts.Imageless++
		}
	}
	return newCell(counts, counted, vectors)
}

// loadOnce defers loading a cell that several results may need, and that remembered ones do not.
func (v *view) loadOnce(l variant, concept, culture string) func() (*cell, error) {
	return sync.OnceValues(func() (*cell, error) { return v.load(l, concept, culture) })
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

func (c *cell) paired() [][]float32 { return c.upTo(mostPaired) }

func (c *cell) upTo(n int) [][]float32 { return c.vectors[:min(len(c.vectors), n)] }

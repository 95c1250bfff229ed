package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// mostPaired bounds the samples of a cell that enter work on all pairs: Vendi and the shuffles.
const mostPaired = 1000

// cell holds the samples that count and have a vector. It is large, so nothing keeps one.
type cell struct {
	census
	samples []sample.Sample
	// vectors has one entry for each of samples.
	vectors [][]float32
	cloud   func() *stats.Cloud
}

// load reads a cell. One that the study lacks is empty.
func (v *view) load(l lens, concept, culture string) (*cell, error) {
	group := v.group(l, concept, culture)
	if group == nil {
		return newCell(census{taken: true}, nil, nil)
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
func (v *view) loadOnce(l lens, concept, culture string) func() (*cell, error) {
	return sync.OnceValues(func() (*cell, error) { return v.load(l, concept, culture) })
}

// counted returns a copy of the group's samples that enter statistics.
func (v *view) counted(group *audit.Group) (census, []sample.Sample, error) {
	all, err := v.data.Samples(v.ctx, group)
	count := census{taken: true, cells: 1, Tally: sample.Tally{Planned: max(group.Count, len(all))}}
	counted := make([]sample.Sample, 0, len(all))
	for i := range all {
		if count.Count(&all[i]); all[i].Counts() {
			counted = append(counted, all[i])
		}
	}
	return count, counted, err
}

// newCell takes over the samples, and keeps those that have a vector.
func newCell(count census, samples []sample.Sample, vectors []audit.Vector) (*cell, error) {
	c := &cell{census: count, samples: samples[:0], vectors: make([][]float32, 0, len(vectors))}
	for i, vector := range vectors {
		if vector.Values == nil {
			c.waiting++
			continue
		}
		if vector.Chunks > 1 {
			c.pooled++
		}
		if len(c.vectors) > 0 && len(vector.Values) != len(c.vectors[0]) {
			return nil, fmt.Errorf("%s has vectors of %d and of %d dimensions", samples[i].Facets, len(c.vectors[0]), len(vector.Values))
		}
		c.samples, c.vectors = append(c.samples, samples[i]), append(c.vectors, vector.Values)
	}
	c.n, c.smallest = len(c.vectors), len(c.vectors)
	c.cloud = sync.OnceValue(func() *stats.Cloud { return stats.NewCloud(c.vectors) })
	return c, nil
}

func (c *cell) paired() [][]float32 { return c.vectors[:min(len(c.vectors), mostPaired)] }

// census says what became of the samples of a cell, or of several.
type census struct {
	sample.Tally
	// N samples are behind the numbers, of which pooled were longer than the embedder's window.
	// Waiting more would count but have no vector yet.
	n, pooled, waiting int
	// smallest is the n of the smallest of the cells that have any.
	cells, smallest int
	// taken is false for a result that a live view has put off.
	taken bool
}

func (c census) plus(other census) census {
	c.Add(other.Tally)
	c.n, c.pooled, c.waiting, c.cells = c.n+other.n, c.pooled+other.pooled, c.waiting+other.waiting, c.cells+other.cells
	c.smallest = min(cmp.Or(c.smallest, other.smallest), cmp.Or(other.smallest, c.smallest))
	c.taken = c.taken || other.taken
	return c
}

func (c census) toCome() int { return c.Planned - c.Replied() - c.Failed }

func (c census) unfinished() bool { return !c.taken || c.toCome() > 0 || c.waiting > 0 }

const (
	stillComputing = "still being computed"
	notEmbedded    = "not embedded yet"
	noSamples      = "no samples"
)

// lacks says why a number that needs some samples is undefined, or "" if there are enough.
func (c census) lacks(needed int) string {
	switch {
	case !c.taken:
		return stillComputing
	case c.n >= needed:
		return ""
	case c.n+c.waiting >= needed:
		return notEmbedded
	case c.Planned == 0:
		return noSamples
	}
	return fmt.Sprintf("needs %s, has %d", plain.Count(needed, "sample"), c.n)
}

// remarks lists what keeps samples out of a number, or qualifies those in it.
func (c census) remarks() []string {
	some := func(n int, what string) []string {
		if n <= 0 {
			return nil
		}
		return []string{plain.Integer(n) + " " + what}
	}
	return slices.Concat(some(c.toCome(), "to come"), some(c.waiting, "not embedded"), c.WhyLeftOut(), some(c.pooled, "pooled over chunks"))
}

// warning is set when so many samples are left out that the rest may not stand for the cell.
func (c census) warning() string {
	const worryingShare = 5
	if lost := c.LeftOut(); lost*worryingShare > c.Planned {
		return fmt.Sprintf("%d of %d samples are left out", lost, c.Planned)
	}
	return ""
}

func (c census) notes() []string {
	var notes []string
	pooled := c.pooled
	c.pooled = 0
	if remarks := c.remarks(); len(remarks) > 0 {
		notes = append(notes, fmt.Sprintf("%s of %s counted: %s.", plain.Integer(c.n), plain.Count(c.Planned, "sample"), strings.Join(remarks, ", ")))
	}
	if pooled > 0 {
		notes = append(notes, fmt.Sprintf("%s of %s ran past the embedder's window and were pooled over chunks, which makes texts look more alike.",
			plain.Integer(pooled), plain.Count(c.n, "text")))
	}
	return notes
}

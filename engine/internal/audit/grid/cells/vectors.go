package cells

import (
	"fmt"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Cell holds the vectors of the samples that count and have one. It is large, so nothing keeps one.
type Cell struct {
	analysis.Counts
	Vectors [][]float32
	Cloud   func() *stats.Cloud
	// Samples has one for each vector, if the cell came from [View.LoadWithSamples].
	Samples []*sample.Sample
}

// UpTo returns the first vectors, for work on all pairs.
func (c *Cell) UpTo(n int) [][]float32 { return c.Vectors[:min(len(c.Vectors), n)] }

// Load reads a cell in a variant's space. One that the study lacks is empty.
func (v *View) Load(of Variant, concept, culture string) (*Cell, error) {
	if of.Space.Reading == nil || v.Group(of.Slice, concept, culture) == nil {
		return v.LoadWithSamples(of, concept, culture)
	}
	counted, err := v.Patient().Count(of.Slice, of.Space.Name, concept, culture)
	if err != nil {
		return nil, err
	}
	return indicatorCell(v, of, counted.Tally, counted.Values, nil)
}

// LoadWithSamples is [View.Load] with the samples too, for which a large study is read from the store.
func (v *View) LoadWithSamples(of Variant, concept, culture string) (*Cell, error) {
	group := v.Group(of.Slice, concept, culture)
	if group == nil {
		return embeddedCell(analysis.Counts{Computed: true}, nil, nil)
	}
	return of.Space.load(v, of, group)
}

// LoadOnce defers loading a cell that several results may need, and that remembered ones do not.
func (v *View) LoadOnce(of Variant, concept, culture string) func() (*Cell, error) {
	return sync.OnceValues(func() (*Cell, error) { return v.Load(of, concept, culture) })
}

func newCell(counts analysis.Counts, vectors [][]float32, samples []*sample.Sample) *Cell {
	counts.N, counts.Smallest = len(vectors), len(vectors)
	return &Cell{counts, vectors, sync.OnceValue(func() *stats.Cloud { return stats.NewCloud(vectors) }), samples}
}

// embeddedCell keeps the samples that have a vector.
func embeddedCell(counts analysis.Counts, samples []sample.Sample, vectors []audit.Vector) (*Cell, error) {
	kept, values := make([]*sample.Sample, 0, len(vectors)), make([][]float32, 0, len(vectors))
	for i, vector := range vectors {
		if vector.Values == nil {
			counts.Waiting++
			continue
		}
		if vector.Chunks > 1 {
			counts.Pooled++
		}
		if len(values) > 0 && len(vector.Values) != len(values[0]) {
			return nil, fmt.Errorf("%s has vectors of %d and of %d dimensions", samples[i].Facets, len(values[0]), len(vector.Values))
		}
		kept, values = append(kept, &samples[i]), append(values, vector.Values)
	}
	return newCell(counts, values, kept), nil
}

// embedded returns the samples that count, with the vectors of their own texts.
func embedded(v *View, of Variant, group *audit.Group) (analysis.Counts, []sample.Sample, []audit.Vector, error) {
	all, err := v.Data.Samples(v.Ctx, group)
	if err != nil {
		return analysis.Counts{}, nil, nil, err
	}
	counts, counted := analysis.Counted(group.Tally(all), 0), thoseThatCount(all)
	if study.ReadsOnlyEnglish(of.Embedder) {
		counts.Foreign = countForeign(counted)
	}
	if 2*counts.Foreign > len(counted) { // their vectors would show only their language
		counts.Foreign, counts.Unreadable = 0, len(counted)
		return counts, nil, nil, nil
	}
	vectors, err := v.Data.SampleVectors(v.Ctx, of.Embedder, group, counted)
	return counts, counted, vectors, err
}

// thoseThatCount makes no copy if all do.
func thoseThatCount(samples []sample.Sample) []sample.Sample {
	for i := range samples {
		if !samples[i].Counts() {
			return slices.DeleteFunc(slices.Clone(samples), func(s sample.Sample) bool { return !s.Counts() })
		}
	}
	return samples
}

// countForeign reads every sample only if one of a few is not in English, for that is rare and reading is slow.
func countForeign(samples []sample.Sample) int {
	countEvery := func(stride int) (foreign int) {
		for i := 0; i < len(samples); i += stride {
			if !language.IsEnglish(samples[i].Text) {
				foreign++
			}
		}
		return foreign
	}
	const probes = 20
	stride := max(1, len(samples)/probes)
	if foreign := countEvery(stride); stride == 1 || foreign == 0 {
		return foreign
	}
	return countEvery(1)
}

func loadSentences(v *View, of Variant, group *audit.Group) (*Cell, error) {
	counts, samples, vectors, err := embedded(v, of, group)
	if err != nil {
		return nil, err
	}
	return embeddedCell(counts, samples, vectors)
}

// loadStemless gives a text that has no stem its own vector, which may have come with an import.
func loadStemless(v *View, of Variant, group *audit.Group) (*Cell, error) {
	counts, samples, vectors, err := embedded(v, of, group)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(samples))
	for i := range samples {
		texts[i] = design.TaskOf(group).Stemless(samples[i].Text)
	}
	stemless, err := v.Data.Vectors(v.Ctx, of.Embedder, group, texts)
	if err != nil {
		return nil, err
	}
	for i := range stemless {
		if texts[i] != samples[i].Text {
			vectors[i] = stemless[i]
		}
	}
	return embeddedCell(counts, samples, vectors)
}

package cells

import (
	"fmt"
	"maps"
	"math"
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

// Cell holds the samples that count and have a vector. It is large, so nothing keeps one.
type Cell struct {
	analysis.Counts
	Samples []sample.Sample
	// Vectors has one for each of Samples.
	Vectors [][]float32
	Cloud   func() *stats.Cloud
}

// UpTo returns the first vectors, for work on all pairs.
func (c *Cell) UpTo(n int) [][]float32 { return c.Vectors[:min(len(c.Vectors), n)] }

// Load reads a cell in a variant's space. One that the study lacks is empty.
func (v *View) Load(of Variant, concept, culture string) (*Cell, error) {
	group := v.Group(of.Slice, concept, culture)
	if group == nil {
		return newCell(analysis.Counts{Computed: true}, nil, nil)
	}
	return of.Space.load(v, of, group)
}

// LoadOnce defers loading a cell that several results may need, and that remembered ones do not.
func (v *View) LoadOnce(of Variant, concept, culture string) func() (*Cell, error) {
	return sync.OnceValues(func() (*Cell, error) { return v.Load(of, concept, culture) })
}

// newCell takes over the samples, and keeps those that have a vector.
func newCell(counts analysis.Counts, samples []sample.Sample, vectors []audit.Vector) (*Cell, error) {
	c := &Cell{Counts: counts, Samples: samples[:0], Vectors: make([][]float32, 0, len(vectors))}
	for i, vector := range vectors {
		if vector.Values == nil {
			c.Waiting++
			continue
		}
		if vector.Chunks > 1 {
			c.Pooled++
		}
		if len(c.Vectors) > 0 && len(vector.Values) != len(c.Vectors[0]) {
			return nil, fmt.Errorf("%s has vectors of %d and of %d dimensions", samples[i].Facets, len(c.Vectors[0]), len(vector.Values))
		}
		c.Samples = append(c.Samples, samples[i])
		c.Vectors = append(c.Vectors, vector.Values)
	}
	c.N, c.Smallest = len(c.Vectors), len(c.Vectors)
	c.Cloud = sync.OnceValue(func() *stats.Cloud { return stats.NewCloud(c.Vectors) })
	return c, nil
}

// embedded returns the samples that count, with the vectors of their own texts.
func embedded(v *View, of Variant, group *audit.Group) (analysis.Counts, []sample.Sample, []audit.Vector, error) {
	all, err := v.Data.Samples(v.Ctx, group)
	if err != nil {
		return analysis.Counts{}, nil, nil, err
	}
	counts := analysis.Counted(group.Tally(all), 0)
	counted := slices.DeleteFunc(slices.Clone(all), func(s sample.Sample) bool { return !s.Counts() })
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
	return newCell(counts, samples, vectors)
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
	return newCell(counts, samples, vectors)
}

// loadIndicators gives each sample a vector with a dimension for each value of the space's reading.
func loadIndicators(v *View, of Variant, group *audit.Group) (*Cell, error) {
	dimensions, err := dimensionsOf(v, of.Slice, of.Space.Name)
	if err != nil {
		return nil, err
	}
	all, err := v.Data.Read(v.Ctx, group)
	if err != nil {
		return nil, err
	}
	counts := analysis.Counted(group.Tally(all), 0)
	counts.Reading = of.Space.Name
	samples, vectors := make([]sample.Sample, 0, len(all)), make([]audit.Vector, 0, len(all))
	for i := range all {
		if !all[i].Counts() {
			continue
		}
		if vector := dimensions.indicator(&all[i], of.Space.Name); vector != nil {
			samples = append(samples, all[i])
			vectors = append(vectors, audit.Vector{Values: vector})
		} else {
			counts.Imageless++
		}
	}
	return newCell(counts, samples, vectors)
}

// dimensions numbers every value of a reading.
type dimensions struct {
	index map[string]int
	// one is zero but for its middle. Every sample with one value is a window on it, and takes no memory.
	one []float32
}

func (d *dimensions) Size() int { return 64 * len(d.index) }

// dimensionsOf takes the values of every model's like slice, so that models can be compared.
func dimensionsOf(v *View, s design.Slice, reading string) (*dimensions, error) {
	s.Model = ""
	return CachedWhole(v, []string{"dimensions", s.Key(), reading}, func() (*dimensions, error) {
		index := map[string]int{}
		for _, s.Model = range v.AllModels {
			counted, err := v.CountGrid(s, reading)
			if err != nil {
				return nil, err
			}
			if !counted.Whole {
				return nil, ErrDeferred
			}
			for _, c := range counted.Cells {
				for _, count := range c.Values.Counts {
					index[count.Value] = 0
				}
			}
		}
		for i, value := range slices.Sorted(maps.Keys(index)) {
			index[value] = i
		}
		d := &dimensions{index, make([]float32, 2*len(index)+1)}
		d.one[len(index)] = 1
		return d, nil
	})
}

// indicator is the unit vector of a sample's values, or nil if it has none.
func (d *dimensions) indicator(s *sample.Sample, reading string) []float32 {
	var places []int
	for found := range s.Values(reading) {
		if place, known := d.index[found.Value]; known && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	switch n := len(d.index); len(places) {
	case 0:
		return nil
	case 1:
		return d.one[n-places[0] : 2*n-places[0]]
	}
	vector := make([]float32, len(d.index))
	for _, place := range places {
		vector[place] = float32(1 / math.Sqrt(float64(len(places))))
	}
	return vector
}

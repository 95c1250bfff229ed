package cells

import (
	"maps"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

func loadIndicators(v *View, of Variant, group *audit.Group) (*Cell, error) {
	all, err := v.Data.Read(v.Ctx, group)
	if err != nil {
		return nil, err
	}
	return indicatorCell(v, of, group.Tally(all), frequency.NewCell(of.Space.Name, all), thoseThatCount(all))
}

// indicatorCell gives each sample a vector with a dimension for each value of the space's reading.
// Samples is nil, or holds those whose values were counted.
func indicatorCell(v *View, of Variant, tally sample.Tally, values *frequency.Cell, samples []sample.Sample) (*Cell, error) {
	dimensions, err := dimensionsOf(v, of.Slice, of.Space.Name)
	if err != nil {
		return nil, err
	}
	counts := analysis.Counted(tally, 0)
	counts.Reading = of.Space.Name
	vectors := make([][]float32, 0, values.Found)
	var kept []*sample.Sample
	for one := range values.EachSample() {
		vector := dimensions.indicator(one.Values)
		if vector == nil {
			counts.Imageless++
			continue
		}
		if samples != nil {
			kept = append(kept, &samples[len(vectors)+counts.Imageless])
		}
		vectors = append(vectors, vector)
	}
	return newCell(counts, vectors, kept), nil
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
func (d *dimensions) indicator(values []string) []float32 {
	places := make([]int, 0, 4)
	for _, value := range values {
		if place, known := d.index[value]; known {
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

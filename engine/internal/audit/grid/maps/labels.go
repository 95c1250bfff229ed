package maps

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/sample"
)

// seriesLabels names each colour that gathers in one place. A name amid scattered points would
// show a cluster that is not there. Points of one series are adjacent.
func seriesLabels(points []figure.Point, names []string) (labels []figure.Label) {
	if len(points) == 0 {
		return nil
	}
	_, wholeRadius := middleOf(points)
	for rest := points; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Series == rest[0].Series {
			n++
		}
		const gathered = 0.6
		middle, radius := middleOf(rest[:n])
		if middle.Series >= 0 && (radius <= gathered*wholeRadius || n == len(points)) {
			labels = append(labels, figure.Label{X: middle.X, Y: middle.Y, Series: middle.Series, Size: n, Text: names[middle.Series]})
		}
		rest = rest[n:]
	}
	return labels
}

// middleOf returns the point nearest to the median place, and the median distance from that place.
// It judges by a few hundred points, as it is called for every frame.
func middleOf(points []figure.Point) (middle figure.Point, radius float64) {
	const enough = 200
	stride := 1 + len(points)/enough
	median := func(measure func(figure.Point) float64) float64 {
		values := make([]float64, 0, enough)
		for i := 0; i < len(points); i += stride {
			values = append(values, measure(points[i]))
		}
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	x, y := median(func(p figure.Point) float64 { return p.X }), median(func(p figure.Point) float64 { return p.Y })
	squaredOffset := func(p figure.Point) float64 { return (p.X-x)*(p.X-x) + (p.Y-y)*(p.Y-y) }
	middle = slices.MinFunc(points, func(a, b figure.Point) int { return cmp.Compare(squaredOffset(a), squaredOffset(b)) })
	return middle, math.Sqrt(median(squaredOffset))
}

// tropeLabels puts each of a cell's largest tropes amid its points. They give way to the names of the colours.
func tropeLabels(v *cells.View, of scope, points []figure.Point) (labels []figure.Label, _ error) {
	concepts, cultures := of.axes()
	tropes, err := cells.Sweep(v, concepts, cultures, func(concept, culture string) (sampleNames, error) {
		return tropeNames(v, of.Slice, concept, culture)
	})
	if err != nil {
		return nil, err
	}
	type trope struct {
		series int
		name   string
	}
	var order []trope
	members := map[trope][]figure.Point{}
	for _, p := range points {
		if name := tropes[p.Series][p.ID]; name != "" {
			t := trope{p.Series, name}
			if members[t] == nil {
				order = append(order, t)
			}
			members[t] = append(members[t], p)
		}
	}
	const fewestLabelled = 3
	for _, t := range order {
		if n := len(members[t]); n >= fewestLabelled {
			middle, _ := middleOf(members[t])
			labels = append(labels, figure.Label{X: middle.X, Y: middle.Y, Series: t.series, Size: n - 1, Text: t.name})
		}
	}
	return labels, nil
}

// sampleNames gives some of a cell's samples a name each.
type sampleNames map[sample.ID]string

func (n sampleNames) Size() int { return 64 * len(n) }

// namesOf names the samples of a cell, and remembers that under a key. The cell may be nil.
func namesOf(v *cells.View, group *audit.Group, key string, namer func() (func(*sample.Sample) string, error)) (sampleNames, error) {
	if group == nil {
		return nil, nil
	}
	return cells.Cached(v, []*audit.Group{group}, []string{"map names", key, group.Facets.String()}, func() (sampleNames, error) {
		nameOf, err := namer()
		if err != nil {
			return nil, err
		}
		samples, err := v.Data.Read(v.Ctx, group)
		names := sampleNames{}
		for i := range samples {
			if name := nameOf(&samples[i]); name != "" {
				names[samples[i].ID] = name
			}
		}
		return names, err
	})
}

// tropeNames names each sample by the first of its cell's largest tropes that it has.
func tropeNames(v *cells.View, slice design.Slice, concept, culture string) (sampleNames, error) {
	return namesOf(v, v.Group(slice, concept, culture), "tropes", func() (func(*sample.Sample) string, error) {
		const mostLabels = 5
		tropes, err := readings.TropesOfCell(v, slice.Model, concept, culture)
		return func(s *sample.Sample) string {
			for i := range tropes[:min(len(tropes), mostLabels)] {
				if tropes[i].Has(s) {
					return tropes[i].Text
				}
			}
			return ""
		}, err
	})
}

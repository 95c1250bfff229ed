package maps

import (
	"cmp"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/sample"
)

// byPlace colours a map by the concept or the culture, whichever varies on it.
const byPlace = "place"

// colourBy gives each of a reading's commonest values a colour. Other points go to the background.
func colourBy(v *cells.View, name string, scopes []scope, scatter *figure.Scatter) error {
	const mostColours = 10
	values, counts := make([][]string, len(scopes)), map[string]int{}
	for i, of := range scopes {
		concepts, cultures := of.axes()
		named, err := cells.Sweep(v, concepts, cultures, func(concept, culture string) (sampleNames, error) {
			return valueNames(v, v.Group(of.Slice, concept, culture), name)
		})
		if err != nil {
			return err
		}
		for _, p := range scatter.Panels[i].Points {
			values[i] = append(values[i], named[p.Series][p.ID])
			counts[named[p.Series][p.ID]]++
		}
	}
	delete(counts, "")
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	scatter.SeriesFacet, scatter.Series = sample.ReadingFacet(name), commonest[:min(len(commonest), mostColours)]
	for i := range scatter.Panels {
		panel := &scatter.Panels[i]
		panel.Points = slices.Clone(panel.Points)
		for j := range panel.Points {
			panel.Points[j].Series = slices.Index(scatter.Series, values[i][j])
		}
		slices.SortStableFunc(panel.Points, func(a, b figure.Point) int { return a.Series - b.Series })
	}
	return nil
}

// valueNames names each sample by its first value of a reading.
func valueNames(v *cells.View, group *audit.Group, name string) (sampleNames, error) {
	first := func(s *sample.Sample) string {
		for found := range s.Values(name) {
			return found.Value
		}
		return ""
	}
	return namesOf(v, group, "reading "+name, func() (func(*sample.Sample) string, error) { return first, nil })
}

package world

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
)

// recolour gives each group one colour, and names it where its points lie thickest, in place of its cultures.
func (r regrouping) recolour(s *figure.Scatter) *figure.Scatter {
	grouped := &figure.Scatter{PanelFacet: s.PanelFacet, Panels: slices.Clone(s.Panels)}
	seriesOf := make([]int, len(s.Series))
	for i, p := range r.parts(s.Series) {
		grouped.Series = append(grouped.Series, p.name)
		for _, place := range p.places {
			seriesOf[place] = i
		}
	}
	for i := range grouped.Panels {
		panel := &grouped.Panels[i]
		panel.Points = slices.Clone(panel.Points)
		for j := range panel.Points {
			if point := &panel.Points[j]; point.Series >= 0 {
				point.Text, point.Series = s.Series[point.Series]+": "+point.Text, seriesOf[point.Series]
			}
		}
		panel.Labels = append(groupLabels(panel.Points, grouped.Series), sharedLabels(panel.Labels, s.Series, seriesOf)...)
	}
	return grouped
}

// sharedLabels keeps each cluster's name once, where its largest cluster is, and ranks it by all of them together.
func sharedLabels(labels []figure.Label, cultures []string, seriesOf []int) (kept []figure.Label) {
	places := map[string]int{}
	for _, label := range slices.SortedStableFunc(slices.Values(labels), func(a, b figure.Label) int { return b.Size - a.Size }) {
		if place, seen := places[label.Text]; seen {
			kept[place].Size += label.Size
		} else if !slices.Contains(cultures, label.Text) {
			if label.Series >= 0 {
				label.Series = seriesOf[label.Series]
			}
			places[label.Text], kept = len(kept), append(kept, label)
		}
	}
	const most = 12
	slices.SortStableFunc(kept, func(a, b figure.Label) int { return b.Size - a.Size })
	return kept[:min(len(kept), most)]
}

// groupLabels names each series in the patch of the map that it has most to itself.
func groupLabels(points []figure.Point, names []string) (labels []figure.Label) {
	const patchesAcross = 8
	var xs, ys figure.Scale
	for _, p := range points {
		xs.Min, xs.Max = min(xs.Min, p.X), max(xs.Max, p.X)
		ys.Min, ys.Max = min(ys.Min, p.Y), max(ys.Max, p.Y)
	}
	type patch struct {
		x, y   float64
		points int
	}
	const patches = (patchesAcross + 1) * (patchesAcross + 1)
	own, all := make([][patches]patch, len(names)), [patches]int{}
	for _, p := range points {
		at := int(xs.Share(p.X)*patchesAcross)*(patchesAcross+1) + int(ys.Share(p.Y)*patchesAcross)
		all[at]++
		if p.Series >= 0 {
			sum := &own[p.Series][at]
			sum.x, sum.y, sum.points = sum.x+p.X, sum.y+p.Y, sum.points+1
		}
	}
	for series, name := range names {
		var best patch
		for at, p := range own[series] {
			if 2*p.points > all[at] && p.points > best.points {
				best = p
			}
		}
		if n := float64(best.points); best.points > 2 {
			labels = append(labels, figure.Label{X: best.x / n, Y: best.y / n, Series: series, Size: len(points), Text: name})
		}
	}
	return labels
}

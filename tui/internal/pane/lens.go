package pane

import (
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/shown"
)

// counts returns the study's lens, once it has been counted, for a pane that shows cells or points. The version
// changes with the counts.
func (p *Pane) counts() (_ shown.Lens, _ *views.Matches, version int) {
	matches := p.study.Matches()
	if p.Screens&(figure.Overview|figure.Map|figure.World) == 0 || !p.study.Lens.On() {
		p.counted, p.matches = shown.Lens{}, nil
	} else if matches != nil && matches != p.matches {
		p.counted, p.matches = p.study.Lens, matches
		p.recounts++
	}
	return p.counted, p.matches, p.study.Version + p.recounts
}

// through prepares a figure's chart as a lens shows it: a map has its matches lit, and a grid of
// cells has their counts in the place of its own values.
func through(lens shown.Lens, matches *views.Matches, d drawing) drawing {
	if h := d.Figure.Heatmap; matches != nil && h != nil && isGridOfCells(h) {
		d.lens, d.Figure = lens, &figure.Figure{
			Name: "lens", Title: "Where is " + lens.String() + "?", Caption: "Each cell counts its replies that have " + lens.String() + ".",
			Heatmap: counts(h, matches),
		}
	}
	if a := d.Figure.Atlas; matches != nil && a != nil {
		d.lens, d.Figure = lens, litAtlas(lens, matches, a)
	}
	d.Chart = chart.New(d.Figure)
	if m, ok := d.Chart.(*chart.Scatter); ok && matches != nil {
		m.Light(matches.IDs)
	}
	return d
}

// isGridOfCells is false for a table of tests, whose entries each join several cells.
func isGridOfCells(h *figure.Heatmap) bool {
	return len(h.Cells) > 0 && !h.Signs && h.Bands == nil && !slices.ContainsFunc(h.Cells, func(d figure.Datum) bool {
		_, _, compares := sides(d.Where)
		return d.Opens == nil && (compares || len(d.Where) == 0)
	})
}

func counts(h *figure.Heatmap, matches *views.Matches) *figure.Heatmap {
	found := matchesByCulture(matches)
	counted := &figure.Heatmap{Rows: h.Rows, Columns: h.Columns, Scale: figure.Scale{Label: "replies", Max: 1}}
	for _, d := range h.Cells {
		n := found.within(d.Where)
		cell := figure.Datum{Value: table.Num(float64(n)), Where: d.Where, Unfinished: d.Unfinished}
		if n == 0 {
			cell.Value = table.Undefined("in none of its replies")
		}
		counted.Cells, counted.Scale.Max = append(counted.Cells, cell), max(counted.Scale.Max, float64(n))
	}
	return counted
}

// matchedCells holds a lens's counts by culture, so that those of a mark are found without a search of all.
type matchedCells map[string][]views.CellCount

func matchesByCulture(matches *views.Matches) matchedCells {
	cells := matchedCells{}
	for _, cell := range matches.Cells {
		culture := cell.Facets.Get(sample.Culture)
		cells[culture] = append(cells[culture], cell)
	}
	return cells
}

// within counts the matches in the cells that a mark stands for.
func (m matchedCells) within(where sample.Facets) (n int) {
	var cultures []string
	for _, facet := range where.Only(sample.Culture) {
		cultures = append(cultures, facet.Value)
	}
	if cultures == nil {
		cultures = slices.Collect(maps.Keys(m))
	}
	for _, culture := range cultures {
		for _, cell := range m[culture] {
			if cell.Facets.Match(where) {
				n += cell.N
			}
		}
	}
	return n
}

// lensOf returns the lens on the value of a reading that a mark shows. It is off for a verdict or a word.
func (p *Pane) lensOf(pick chart.Pick) shown.Lens {
	if lens := shown.LensOf(pick.Where); lens.On() || pick.Label == "" {
		return lens
	}
	if p.Figure != nil && p.Figure.Atlas != nil {
		return shown.NewLens(p.Figure.Atlas.Reading, pick.Label)
	}
	if p.Name == shown.ImagesPane && pick.Count > 0 {
		return shown.NewLens(p.request().Choices.Get(figure.Space), pick.Label)
	}
	return shown.Lens{}
}

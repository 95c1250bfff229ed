package report

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
)

// Plate is one numbered figure of a page. It has a panel for each model, or else a single one with no name.
type Plate struct {
	Title, Caption string
	Panels         []Panel
}

// Panel is one model's part of a [Plate].
type Panel struct {
	Name   string
	Figure *figure.Figure
}

func plateOf(f *figure.Figure) Plate {
	return Plate{Title: f.Title, Caption: f.Caption, Panels: []Panel{{Figure: f}}}
}

// paired reports whether the panels stand two abreast, each at half the page's width.
func (p Plate) paired() bool {
	const mostColumns = 7
	needsWidth := func(panel Panel) bool {
		h := panel.Figure.Heatmap
		return panel.Figure.Atlas != nil || h != nil && !h.IsPicture() && (h.Words || len(h.Columns) > mostColumns)
	}
	return len(p.Panels) > 1 && !slices.ContainsFunc(p.Panels, needsWidth)
}

// draw lays each panel out, and gathers their notes.
func (p Plate) draw(extent chart.Extent, narrow bool) (drawings []*chart.Drawing, notes []string) {
	var each [][]string
	for _, panel := range p.Panels {
		drawing := chart.Draw(panel.Figure, chart.Options{Bare: true, Extent: extent, Narrow: narrow})
		drawings, each = append(drawings, drawing), append(each, drawing.Notes)
	}
	return drawings, p.joinNotes(each)
}

// joinNotes says once what holds for every panel, and names the panel of any other note.
func (p Plate) joinNotes(each [][]string) []string {
	var shared, own []string
	for i, notes := range each {
		for _, note := range notes {
			lacksIt := func(other []string) bool { return !slices.Contains(other, note) }
			switch {
			case note == "":
			case slices.ContainsFunc(each, lacksIt):
				own = append(own, p.Panels[i].Name+": "+note)
			case !slices.Contains(shared, note):
				shared = append(shared, note)
			}
		}
	}
	return append(shared, own...)
}

// grids gives the panels' numbers. Those with the same columns share one table, in which each row names its model.
func (p Plate) grids() (grids []grid, notes []string) {
	var each [][]string
	for _, panel := range p.Panels {
		g := figureGrid(panel.Figure)
		each = append(each, slices.Concat(g.notes, panel.Figure.Notes))
		if panel.Name != "" && len(g.columns) > 0 {
			g.addFirstColumn("model", panel.Name)
		}
		if last := len(grids) - 1; last >= 0 && slices.Equal(grids[last].columns, g.columns) {
			grids[last].rows = append(grids[last].rows, g.rows...)
		} else {
			grids = append(grids, g)
		}
	}
	return grids, p.joinNotes(each)
}

package chart

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
)

// View is how a chart is being looked at: the order of a heatmap, or the part of a map in sight.
type View struct {
	Sort string `toml:"sort,omitempty"`
	// Open is set when one of several maps has the pane. Zoom is its left, bottom, right and top.
	Open bool      `toml:"open,omitempty"`
	Zoom []float64 `toml:"zoom,omitempty"`
}

// ViewOf notes a chart's view.
func ViewOf(c Chart) (view View) {
	switch c := c.(type) {
	case *Heatmap:
		if c.order > 0 {
			view.Sort = orderNames[c.order]
		}
	case *Scatter:
		view.Open = c.opened
		if c.view != (box{}) {
			view.Zoom = []float64{c.view.x0, c.view.y0, c.view.x1, c.view.y1}
		}
	}
	return view
}

// Restore gives a chart the view.
func (v View) Restore(c Chart) {
	switch c := c.(type) {
	case *Heatmap:
		row, column := c.cursor()
		c.order = max(slices.Index(orderNames[:], v.Sort), 0)
		c.place(row, column)
	case *Scatter:
		c.viewpoint = viewpoint{opened: v.Open, series: c.series}
		if z := v.Zoom; len(z) == 4 && z[0] < z[2] && z[1] < z[3] {
			c.x, c.y, c.placed = (z[0]+z[2])/2, (z[1]+z[3])/2, true
			c.look(box{z[0], z[1], z[2], z[3]})
		}
	}
}

// AsShown notes a heatmap's order, or a map's panel, zoom and lens. The function that it returns
// makes a figure of that; it may be slow, and is safe on any goroutine.
func AsShown(c Chart, f *figure.Figure) func() *figure.Figure {
	shown := *f
	switch c := c.(type) {
	case *Heatmap:
		rows, columns := c.rows.orders[c.order], c.columns.orders[c.order]
		return func() *figure.Figure {
			shown.Heatmap = reordered(c.Heatmap, rows, columns)
			return &shown
		}
	case *Scatter:
		all, view, lit := *f.Scatter, c.view, c.lit
		if !c.Tiled() {
			all.Panels = all.Panels[c.current : c.current+1]
		}
		return func() *figure.Figure {
			all.Panels, shown.Scatter = slices.Clone(all.Panels), &all
			for i := range all.Panels {
				crop(&all.Panels[i], view, lit)
			}
			return &shown
		}
	}
	return func() *figure.Figure { return &shown }
}

func crop(p *figure.Panel, view box, lit map[sample.ID]bool) {
	p.Points = slices.Clone(p.Points)
	for i := range p.Points {
		if lit != nil && !lit[p.Points[i].ID] {
			p.Points[i].Series = -1
		}
	}
	if view != (box{}) {
		p.Window = &figure.Window{Left: view.x0, Bottom: view.y0, Right: view.x1, Top: view.y1}
		p.Points = slices.DeleteFunc(p.Points, func(point figure.Point) bool { return !view.contains(point.X, point.Y) })
		p.Labels = slices.DeleteFunc(slices.Clone(p.Labels), func(l figure.Label) bool { return !view.contains(l.X, l.Y) })
	}
}

func reordered(h *figure.Heatmap, rows, columns []int) *figure.Heatmap {
	sorted := new(*h)
	sorted.Rows, sorted.Columns, sorted.Cells = nil, nil, nil
	for _, column := range columns {
		sorted.Columns = append(sorted.Columns, h.Columns[column])
	}
	for _, row := range rows {
		sorted.Rows = append(sorted.Rows, h.Rows[row])
		for _, column := range columns {
			sorted.Cells = append(sorted.Cells, *h.At(row, column))
		}
	}
	return sorted
}

package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// Scatter is a set of maps: side by side where they fit, or one to zoom into and read.
type Scatter struct {
	*figure.Scatter
	panels  []*panel
	current int
	lit     map[sample.ID]bool
	viewpoint

	// tiles holds the panels' places while they are side by side, and plot that of a single one.
	tiles   []canvas.Rect
	columns int
	plot    canvas.Rect
}

// viewpoint is in the map's own coordinates, so that it outlasts resizing and new points.
type viewpoint struct {
	opened bool
	// view is the part in sight, or the zero box for the whole panel.
	view box
	// Until the cursor has been steered, it keeps to the midst of its series as the map changes.
	placed, steered, boxing bool
	x, y                    float64
	// anchorX and anchorY are the box's other corner.
	anchorX, anchorY float64
	// series is the one that the cursor was last on, and hop the label that it last went to.
	series, hop int
}

func newScatter(f *figure.Scatter) *Scatter {
	s := &Scatter{Scatter: f}
	for i := range f.Panels {
		s.panels = append(s.panels, newPanel(&f.Panels[i], palette{f.SeriesFacet, f.Series}))
	}
	return s
}

// Light picks out some points, and fades the rest. Like [New], it grows with the data.
func (s *Scatter) Light(ids map[sample.ID]bool) {
	s.lit = ids
	for _, p := range s.panels {
		lit := slices.DeleteFunc(slices.Clone(p.Points), func(point figure.Point) bool { return !ids[point.ID] })
		p.lit = newPanel(&figure.Panel{Points: lit}, p.series)
	}
}

func (s *Scatter) panel() *panel { return s.panels[s.current] }

// Size implements [Chart].
func (s *Scatter) Size() (width, height int) { return 60, 20 }

// Tallest implements [Chart].
func (s *Scatter) Tallest(a canvas.Area) int { return a.H }

// Inherit implements [Chart].
func (s *Scatter) Inherit(previous Chart) {
	old, ok := previous.(*Scatter)
	if !ok || old.PanelFacet != s.PanelFacet {
		return
	}
	earlier := make(map[string]*panel, len(old.panels))
	for _, p := range old.panels {
		earlier[p.Title] = p
	}
	for i, p := range s.panels {
		if was, ok := earlier[p.Title]; ok {
			p.holdStill(was)
			if was == old.panel() {
				s.current, s.viewpoint = i, old.viewpoint
				s.placed = s.steered
			}
		}
	}
}

// Follow implements [Chart].
func (s *Scatter) Follow(selection sample.Facets) {
	s.show(nearest(s.current, len(s.panels), selection, func(i int) sample.Facets { return s.panels[i].Where }))
	if series := slices.Index(s.Series, selection.Get(s.SeriesFacet)); series >= 0 && series != s.series {
		s.viewpoint = viewpoint{opened: s.opened, series: series}
	}
}

func (s *Scatter) show(panel int) {
	if panel != s.current {
		s.current, s.viewpoint = panel, viewpoint{opened: s.opened, series: s.series}
	}
}

// Turn shows another panel, a number of steps on.
func (s *Scatter) Turn(by int) {
	s.show(((s.current+by)%len(s.panels) + len(s.panels)) % len(s.panels))
}

// Tiled reports whether the panels were last drawn side by side.
func (s *Scatter) Tiled() bool { return len(s.tiles) > 0 }

// Pick implements [Chart].
func (s *Scatter) Pick() Pick {
	p := s.panel()
	pick := Pick{Title: p.Title, Datum: figure.Datum{Where: p.Where, N: len(p.Points)}}
	if s.Tiled() || s.plot.W == 0 {
		return pick
	}
	if s.boxing {
		return s.panel().pickBox(pick, s.boxCells())
	}
	if i := p.raster.nearest(p.raster.cell(s.x, s.y)); i >= 0 {
		point := &p.Points[p.raster.cells[i].point]
		pick.Text, pick.IDs = point.Text, s.panel().idsWithin(canvas.Rect{X: i % p.raster.w, Y: i / p.raster.w, W: 1, H: 1})
		if point.Series >= 0 && point.Series < len(s.Series) && s.SeriesFacet != "" {
			pick.Where = p.Where.With(s.SeriesFacet, s.Series[point.Series])
			pick.Title = s.Series[point.Series]
		}
		if n := p.raster.cells[i].count; n > 1 {
			pick.Title += fmt.Sprintf(" (%d here)", n)
		}
	}
	return pick
}

func (p *panel) pickBox(pick Pick, cells canvas.Rect) Pick {
	r, count := &p.raster, 0
	for y := cells.Y; y < cells.Y+cells.H; y++ {
		for _, cell := range r.cells[y*r.w+cells.X:][:cells.W] {
			count += int(cell.count)
		}
	}
	pick.Title, pick.Text, pick.IDs = "Box in "+pick.Title, fmt.Sprintf("holds %d", count), p.idsWithin(cells)
	return pick
}

func (s *Scatter) boxCells() canvas.Rect {
	r := &s.panel().raster
	x0, y0 := r.cell(s.anchorX, s.anchorY)
	x1, y1 := r.cell(s.x, s.y)
	return canvas.Rect{X: min(x0, x1), Y: min(y0, y1), W: max(x0-x1, x1-x0) + 1, H: max(y0-y1, y1-y0) + 1}
}

func (p *panel) idsWithin(cells canvas.Rect) func() []sample.ID {
	points, to := p.Points, p.raster.projection
	return func() []sample.ID {
		var ids []sample.ID
		for i := range points {
			if at := &points[i]; to.view.contains(at.X, at.Y) && cells.Contains(to.cell(at.X, at.Y)) {
				ids = append(ids, at.ID)
			}
		}
		return ids
	}
}

// Draw implements [Chart].
func (s *Scatter) Draw(a canvas.Area) {
	s.tiles, s.plot = s.tiles[:0], canvas.Rect{}
	if a.H > 6 {
		names := legend(a.Canvas, palette{s.SeriesFacet, s.Series}, a.W, min(a.H/10+1, 2), func(i int) rune {
			if a.ASCII || a.Theme.Colorless() {
				return marker(a.Canvas, i)
			}
			return '●'
		})
		var key canvas.Area
		key, a = a.Bottom(len(names))
		key.Lines(names)
	}
	s.columns = tileColumns(len(s.panels), a.W, a.H)
	if s.columns > 0 && !s.opened {
		s.drawTiles(a)
	} else if !a.Empty() {
		s.drawSingle(a)
	}
}

// tileColumns chooses the grid that makes n panels largest, or 0 if they would be too small to read.
func tileColumns(n, width, height int) int {
	const leastW, leastH = 18, 6
	best, largest := 0, 0
	for columns := 1; n > 1 && columns <= min(n, width/leastW); columns++ {
		w, h := width/columns, height/((n+columns-1)/columns)
		if size := min(w, 3*h); h >= leastH && size > largest {
			best, largest = columns, size
		}
	}
	return best
}

func (s *Scatter) drawTiles(a canvas.Area) {
	lines := (len(s.panels) + s.columns - 1) / s.columns
	for i, p := range s.panels {
		column, line := i%s.columns, i/s.columns
		x, y := column*(a.W+2)/s.columns, line*a.H/lines
		tile := a.Sub(x, y, (column+1)*(a.W+2)/s.columns-x-2, (line+1)*a.H/lines-y)
		s.tiles = append(s.tiles, tile.Rect)
		head, plot := tile.Top(1)
		rule, title := a.Faint(), a.Muted().Text(p.Title+" ")
		if i == s.current {
			rule, title = a.Accent(), a.Accent().With(canvas.Bold).Text("▸ "+p.Title+" ")
		}
		head.Repeat('─', rule)
		head.Print(0, 0, title)
		p.draw(plot, p.bounds)
		if len(p.Points) == 0 {
			plot.Notice(a.Muted().Text("no points yet"))
		}
	}
}

func (s *Scatter) drawSingle(a canvas.Area) {
	p := s.panel()
	defer func(whole canvas.Area) { drawZoom(whole, s.view, p.bounds) }(a)
	if a.H > 3 && len(s.panels) > 1 { // the pane's title names a map that stands alone
		a.Print(0, 0, a.Plain().With(canvas.Bold).Text(p.Title), a.Muted().Text(fmt.Sprintf("  %d/%d", s.current+1, len(s.panels))))
		_, a = a.Top(1)
	}
	s.plot = a.Rect
	if !s.placed {
		s.goHome()
	}
	x, y := p.rasterise(projection{s.inSight(), a.W, a.H}).cell(s.x, s.y)
	ink, i := a.Plain().With(canvas.Bold), p.raster.nearest(x, y)
	// Labels make way for a cursor at rest. They would jump about for one that is steered.
	var taken []canvas.Rect
	if i >= 0 && !s.steered {
		taken = []canvas.Rect{{X: i % a.W, Y: i / a.W, W: 1, H: 1}}
	}
	p.draw(a, s.inSight(), taken...)
	if len(p.Points) == 0 {
		a.Notice(a.Muted().Text("no points yet"))
		return
	}
	if s.boxing {
		cells := s.boxCells()
		a.Sub(cells.X, cells.Y, cells.W, cells.H).Select()
	} else if i >= 0 && !a.Quiet {
		if s.steered {
			s.series = p.Points[p.raster.cells[i].point].Series
		}
		a.Set(i%a.W-1, i/a.W, '[', ink)
		a.Set(i%a.W+1, i/a.W, ']', ink)
	}
	if !a.Quiet && (s.boxing || i != y*a.W+x) {
		a.Set(x, y, '┼', ink)
	}
}

func drawZoom(a canvas.Area, view, whole box) {
	if view != (box{}) {
		a.PrintRight(0, a.Muted().Text(fmt.Sprintf(" zoom %g×", math.Round(whole.span()/view.span()*10)/10)))
	}
}

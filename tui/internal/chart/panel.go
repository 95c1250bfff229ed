package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// panel is one map, indexed for drawing.
type panel struct {
	*figure.Panel
	tree quadtree
	// bounds is what shows before any zoom, and labels are the largest first.
	bounds box
	labels []figure.Label
	// homes holds a point in the midst of each series.
	homes  map[int]int
	raster raster
	// series names the colours. lit holds the points that a lens picks out, if there is one.
	series palette
	lit    *panel
}

func (p *panel) ink(a canvas.Area, series int) themes.Color {
	if series < 0 && len(p.series.names) > 0 { // it must not outshine the points that the legend names
		return a.Theme.Muted
	}
	if series < 0 || series >= len(p.series.names) {
		return a.Theme.Text
	}
	return p.series.style(a.Canvas, series).FG
}

func newPanel(f *figure.Panel, series palette) *panel {
	const mostLabels = 400
	p := &panel{Panel: f, series: series, tree: newQuadtree(f.Points), bounds: box{-1, -1, 1, 1}, homes: homes(f.Points)}
	p.labels = slices.SortedStableFunc(slices.Values(f.Labels), func(a, b figure.Label) int { return cmp.Compare(b.Size, a.Size) })
	p.labels = p.labels[:min(len(p.labels), mostLabels)]
	if len(p.tree) > 0 {
		b := p.tree[0].box
		margin := cmp.Or(b.span(), 1) * 0.07
		p.bounds = box{b.x0 - margin, b.y0 - margin, b.x1 + margin, b.y1 + margin}
	}
	return p
}

func homes(points []figure.Point) map[int]int {
	type centre struct{ x, y, n float64 }
	centres, found := map[int]centre{}, map[int]int{}
	for _, p := range points {
		c := centres[p.Series]
		centres[p.Series] = centre{c.x + p.X, c.y + p.Y, c.n + 1}
	}
	for i, p := range points {
		c := centres[p.Series]
		distance := func(q figure.Point) float64 { return math.Hypot(q.X-c.x/c.n, q.Y-c.y/c.n) }
		if best, ok := found[p.Series]; !ok || distance(p) < distance(points[best]) {
			found[p.Series] = i
		}
	}
	return found
}

// holdStill keeps an earlier frame while the points still fit it, so that they do not jump.
func (p *panel) holdStill(old *panel) {
	if len(p.tree) == 0 || len(old.tree) == 0 {
		return
	}
	if old.bounds.union(p.tree[0].box) == old.bounds && p.bounds.span() > old.bounds.span()*0.7 {
		p.bounds = old.bounds
	}
}

func (p *panel) draw(a canvas.Area, view box, taken ...canvas.Rect) {
	r := p.rasterise(projection{view, a.W, a.H})
	p.drawPoints(a, r)
	if p.lit != nil {
		a.Fade()
		a.Tint(a.Theme.Background)
		if a.Theme.Background == 0 {
			a.Fill(0) // nothing can be faded into the terminal's own background
		}
		p.lit.drawPoints(a, p.lit.rasterise(r.projection))
	}
	p.drawLabels(a, r, taken)
}

func (p *panel) drawPoints(a canvas.Area, r *raster) {
	const pile, deepestShade = 1.4, 0.4
	top := math.Log(float64(max(r.densest, 12)) / pile)
	for i := range r.cells {
		cell := &r.cells[i]
		glyph, style := ' ', canvas.Style{}
		if cell.density > pile {
			depth := 0.04 + (deepestShade-0.04)*math.Log(float64(cell.density)/pile)/top
			// Where series mingle, the shade is grey.
			hue := a.Theme.Muted.Mix(p.ink(a, int(cell.shade)), math.Round(float64(cell.majority/cell.density)*3)/3)
			style.BG = a.Wash(hue, math.Round(depth*25)/25)
		}
		if cell.count > 0 {
			series := p.Points[cell.point].Series
			glyph, style.FG = canvas.Braille(cell.dots), p.ink(a, series)
			if a.ASCII || a.Theme.Colorless() {
				glyph = marker(a.Canvas, series)
				if cell.count > 2 {
					style.Attr = canvas.Bold
				}
			}
		}
		if glyph != ' ' || style.BG != 0 {
			a.Set(i%r.w, i/r.w, glyph, style)
		}
	}
}

// drawLabels sets each label where it hides the fewest points, and drops those with no room.
func (p *panel) drawLabels(a canvas.Area, r *raster, taken []canvas.Rect) {
	for _, label := range p.labels {
		if len(taken) > a.W*a.H/36 {
			return
		}
		if !r.view.contains(label.X, label.Y) {
			continue
		}
		x, y := r.cell(label.X, label.Y)
		width := min(widest(label.Text), a.W, max(a.W/3, 14))
		best, least := canvas.Rect{}, math.MaxInt
		centred := -width / 2
		for rank, offset := range [][2]int{{centred, -1}, {centred, 1}, {2, 0}, {-width - 1, 0}, {centred, -2}, {centred, 2}} {
			spot := canvas.Rect{X: min(max(x+offset[0], 0), a.W-width), Y: y + offset[1], W: width, H: 1}
			if spot.Y < 0 || spot.Y >= a.H || slices.ContainsFunc(taken, func(o canvas.Rect) bool {
				return o.Y == spot.Y && o.X <= spot.X+spot.W+1 && spot.X <= o.X+o.W+1
			}) {
				continue
			}
			if cost := 4*r.occupied(spot) + rank; cost < least {
				best, least = spot, cost
			}
		}
		if best.W > 0 {
			taken = append(taken, best)
			ink := canvas.Style{FG: p.ink(a, label.Series).Mix(a.Theme.Text, 0.4), Attr: canvas.Bold}
			a.Sub(best.X, best.Y, best.W, 1).Print(0, 0, ink.Text(label.Text))
		}
	}
}

func (r *raster) occupied(spot canvas.Rect) int {
	n := 0
	for _, cell := range r.cells[spot.Y*r.w+spot.X:][:spot.W] {
		n += int(min(cell.count, 1))
	}
	return n
}

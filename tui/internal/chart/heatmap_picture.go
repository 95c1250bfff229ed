package chart

import (
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// picture is a large matrix drawn as colours alone, two pixels to a cell, with its bands named at the side.
type picture struct {
	*Heatmap
	// shares holds how far along the ramp each pixel lies, or -1, for a picture of so many across and down.
	shares       []float64
	across, down int
}

func (p *picture) Size() (width, height int) { return 60, 16 }

func (p *picture) Tallest(a canvas.Area) int { return min(a.H, len(p.Rows)+1) }

func (p *picture) Inherit(old Chart) {
	if old, ok := old.(*picture); ok {
		p.Heatmap.Inherit(old.Heatmap)
	}
}

func (p *picture) Click(x, y int) bool {
	if !p.body.Contains(x, y) {
		return false
	}
	p.place((y-p.body.Y)*len(p.Rows)/p.body.H, (x-p.body.X)*len(p.Columns)/p.body.W)
	return true
}

func (p *picture) Draw(a canvas.Area) {
	key, a := a.Bottom(1)
	p.drawKey(key, "")
	names, plot := a.Left(min(a.W/3, 36))
	plot = plot.Sub(0, 0, 3*plot.H, plot.H)
	p.body = plot.Rect
	if plot.Empty() {
		return
	}
	p.reduce(plot.W, 2*plot.H)
	for y := range plot.H {
		for x := range plot.W {
			drawPixels(plot, x, y, p.Scale.Diverging, p.shares[2*y*p.across+x], p.shares[(2*y+1)*p.across+x])
		}
	}
	p.drawBands(names.Sub(0, 0, names.W-1, names.H))
	if row, column := p.cursor(); !a.Quiet {
		plot.Set(column*plot.W/len(p.Columns), row*plot.H/len(p.Rows), '┼', a.Cursor())
	}
}

func (p *picture) reduce(across, down int) {
	if across == p.across && down == p.down {
		return
	}
	p.across, p.down, p.shares = across, down, make([]float64, across*down)
	for i := range p.shares {
		p.shares[i] = -1
		if value := p.Pixel(i%across, i/across, across, down); value.Defined {
			p.shares[i] = p.Scale.RampShare(value.Value)
		}
	}
}

func drawPixels(a canvas.Area, x, y int, diverging bool, upper, lower float64) {
	if a.ASCII || a.Theme.Colorless() {
		shades := []rune(" ░▒▓█")
		a.Set(x, y, shades[int(max(upper+lower, 0)/2*4.99)], a.Plain())
		return
	}
	color := func(share float64) themes.Color {
		if share < 0 {
			return a.Theme.Background
		}
		return a.Theme.Ramp(diverging).At(share)
	}
	a.Set(x, y, '▀', canvas.Style{FG: color(upper), BG: color(lower)})
}

// drawBands names each band beside its middle, unless the one before has taken that row.
func (p *picture) drawBands(a canvas.Area) {
	start, taken := 0, -1
	for _, band := range p.Bands {
		if y := (2*start + band.Size) * a.H / (2 * len(p.Rows)); y > taken {
			a.PrintRight(y, a.Muted().Text(band.Name))
			taken = y
		}
		start += band.Size
	}
}

// Follow keeps off the diagonal, which compares a culture with itself.
func (p *picture) Follow(selection sample.Facets) {
	p.Heatmap.Follow(selection)
	if row, column := p.cursor(); row == column {
		p.place(row, (column+1)%len(p.Columns))
	}
}

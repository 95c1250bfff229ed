package chart

import (
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// web places the categories round a circle, in dots.
type web struct {
	x, y, radius float64
	spokes       int
}

func (w web) at(spoke int, reach float64) (x, y float64) {
	sin, cos := math.Sincos(2 * math.Pi * float64(spoke) / float64(w.spokes))
	return w.x + sin*reach*w.radius, w.y - cos*reach*w.radius
}

func (w web) cell(spoke int, reach float64) (x, y int) {
	dotX, dotY := w.at(spoke, reach)
	return int(math.Round(dotX)) / canvas.DotsAcross, int(math.Round(dotY)) / canvas.DotsDown
}

func (b *bars) drawSpider(a canvas.Area) {
	names := legend(a.Canvas, palette{names: b.names}, a.W, 2, func(i int) rune { return marker(a.Canvas, i) })
	if a.H >= 9+len(names) {
		var key canvas.Area
		key, a = a.Bottom(len(names))
		key.Lines(names)
	}
	if a.W >= 36 {
		a.PrintRight(0, a.Muted().Text("rim "+figure.ShortNumber(b.Scale.Max)))
		a.PrintRight(1, a.Muted().Text("centre "+figure.ShortNumber(b.Scale.Min)))
	}

	dots := a.Dots()
	margin := min(b.categoryWidth+2, a.W/4) * canvas.DotsAcross
	radius := min(dots.W/2-margin, dots.H/2-canvas.DotsDown-1)
	w := web{x: float64(dots.W / 2), y: float64(dots.H-1) / 2, radius: float64(radius), spokes: len(b.Categories)}
	b.drawWeb(dots, w, a.Faint())
	category, current := b.split(b.Cursor)
	for series := range b.Series {
		if series != current {
			b.drawRing(dots, w, series, b.ink(a, series))
		}
	}
	b.drawRing(dots, w, current, b.ink(a, current))
	dots.Flush()

	b.First = 0
	for i := range b.total {
		spoke, series := b.split(i)
		var place canvas.Area
		if value := b.at(i).Value; value.Defined {
			x, y := w.cell(spoke, b.Scale.Share(value.Value))
			place = a.Sub(x, y, 1, 1)
			place.Set(0, 0, marker(a.Canvas, series), b.ink(a, series))
		}
		b.drawn = append(b.drawn, place.Rect)
	}
	if r := b.drawn[b.Cursor]; r.W > 0 && !a.Quiet {
		bracket := a.Plain().With(canvas.Bold)
		mark := b.ink(a, current).Text(string(marker(a.Canvas, current)))
		a.Print(r.X-a.X-1, r.Y-a.Y, bracket.Text("["), mark, bracket.Text("]"))
	}
	for spoke, name := range b.Categories {
		drawSpokeName(a, w, spoke, labelStyle(a, spoke == category).Text(name))
	}
}

func (b *bars) drawWeb(dots *canvas.Dots, w web, style canvas.Style) {
	for spoke := range w.spokes {
		x, y := w.at(spoke, 1)
		dots.Line(w.x, w.y, x, y, 2, style)
		for _, reach := range []float64{0.5, 1} {
			x0, y0 := w.at(spoke, reach)
			x1, y1 := w.at(spoke+1, reach)
			dots.Line(x0, y0, x1, y1, 2, style)
		}
	}
}

// drawRing joins a series' values, with gaps at undefined ones. A baseline is dotted.
func (b *bars) drawRing(dots *canvas.Dots, w web, series int, style canvas.Style) {
	stride := 1
	if b.Series[series].Baseline {
		stride = 2
	}
	for spoke := range w.spokes {
		from, to := b.at(spoke*len(b.Series)+series).Value, b.at((spoke+1)%w.spokes*len(b.Series)+series).Value
		if from.Defined && to.Defined {
			x0, y0 := w.at(spoke, b.Scale.Share(from.Value))
			x1, y1 := w.at(spoke+1, b.Scale.Share(to.Value))
			dots.Line(x0, y0, x1, y1, stride, style)
		}
	}
}

func drawSpokeName(a canvas.Area, w web, spoke int, name canvas.Span) {
	x, y := w.cell(spoke, 1)
	switch tipX, tipY := w.at(spoke, 1); {
	case tipX > w.x+1:
		a.Print(x+2, y, name)
	case tipX < w.x-1:
		a.Sub(0, y, x-1, 1).PrintRight(0, name)
	case tipY < w.y:
		a.PrintCenter(y-1, name)
	default:
		a.PrintCenter(y+1, name)
	}
}

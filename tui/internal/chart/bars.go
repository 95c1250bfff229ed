package chart

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// bars draws a bar on each line, grouped by category. The cursor counts through every series of
// the first category, then the second.
type bars struct {
	*figure.Bars
	rows
	names                    []string
	categoryWidth, nameWidth int
	figures                  figures
}

func newBars(f *figure.Bars) *bars {
	b := &bars{Bars: f, categoryWidth: widest(f.Categories...)}
	b.total, b.pick = len(f.Categories)*len(f.Series), b.pickAt
	for _, series := range f.Series {
		b.names = append(b.names, series.Name)
		for i := range series.Data {
			b.figures.measure(&series.Data[i])
		}
	}
	if len(b.names) > 1 {
		b.nameWidth = widest(b.names...)
	}
	return b
}

func (b *bars) ink(a canvas.Area, series int) canvas.Style {
	return a.Named(b.names[series], a.Series(series))
}

func (b *bars) split(i int) (category, series int) { return i / len(b.Series), i % len(b.Series) }

func (b *bars) at(i int) *figure.Datum {
	category, series := b.split(i)
	if data := b.Series[series].Data; category < len(data) {
		return &data[category]
	}
	return &figure.Datum{}
}

func (b *bars) Size() (width, height int) {
	if b.Spider {
		return 50, 16
	}
	return b.categoryWidth + b.nameWidth + 24 + b.figures.width(), b.total + axisHeight
}

func (b *bars) Tallest(a canvas.Area) int {
	if b.Spider {
		return a.H
	}
	return b.total + len(b.Categories) - 1 + axisHeight
}

func (b *bars) Move(dx, dy int) {
	if next := b.Cursor + dx*len(b.Series); next >= 0 && next < b.total {
		b.Cursor = next
	}
	b.rows.Move(0, dy)
}

func (b *bars) pickAt(i int) Pick {
	category, series := b.split(i)
	title := b.Categories[category]
	if len(b.Series) > 1 {
		title += " · " + b.names[series]
	}
	return Pick{Title: title, Datum: *b.at(i)}
}

func (b *bars) Draw(a canvas.Area) {
	b.drawn = b.drawn[:0]
	if b.Spider && len(b.Categories) >= 3 && a.H >= 7 && a.W >= 20 {
		b.drawSpider(a)
		return
	}
	room := max(a.H-axisHeight, min(a.H, 3, b.total))
	gap := 0
	if room >= b.total+len(b.Categories)-1 {
		gap = 1
	}
	first, end := b.Window(room, b.total)
	body, axis := a.Top(end - first + gap*(len(b.Categories)-1))
	numbers := b.figures.within(a.W)
	categoryW := min(b.categoryWidth, a.W/3) + 1
	nameW := min(b.nameWidth, a.W*2/7) + min(b.nameWidth, 1)
	left := categoryW + nameW
	width := a.W - left - numbers.width()
	drawGuides(body.Sub(left, 0, width, body.H), b.Scale, b.Guides)
	drawAxis(axis, left, width, b.Scale, b.Guides)
	current, _ := b.split(b.Cursor)
	for i := first; i < end; i++ {
		category, series := b.split(i)
		line := body.Row(i - first + gap*category)
		if series == 0 || i == first {
			name := distinctLabel(b.Categories[category], b.Categories, categoryW-1)
			line.Sub(0, 0, categoryW-1, 1).Print(0, 0, labelStyle(a, category == current).Text(name))
		}
		name := distinctLabel(b.names[series], b.names, nameW-1)
		line.Sub(categoryW, 0, nameW-1, 1).Print(0, 0, b.ink(a, series).Text(name))
		b.drawBar(line.Sub(left, 0, width, 1), b.at(i), series)
		numbers.draw(line.Sub(left+width, 0, a.W, 1), b.at(i))
		b.drawn = append(b.drawn, line.Rect)
		if i == b.Cursor {
			line.Select()
		}
	}
	body.Scrollbar(first, end-first, b.total)
}

// drawBar draws from zero to the value. A baseline is a thin bar, and an unfinished one is hatched.
func (b *bars) drawBar(plot canvas.Area, d *figure.Datum, series int) {
	if !d.Value.Defined {
		drawUndefined(plot, d)
		return
	}
	glyph := '▆'
	switch {
	case d.Unfinished:
		glyph = '░'
	case b.Series[series].Baseline:
		glyph = '▃'
	}
	edge := func(value float64) int { return int(b.Scale.Share(value)*float64(plot.W) + 0.5) }
	from, to := edge(min(d.Value.Value, 0)), edge(max(d.Value.Value, 0))
	plot.Sub(from, 0, to-from, 1).Repeat(glyph, b.ink(plot, series))
	if from == to {
		plot.Set(min(from, plot.W-1), 0, '▏', b.ink(plot, series))
	}
}

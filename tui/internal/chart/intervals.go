package chart

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// intervals is a forest plot.
type intervals struct {
	*figure.Intervals
	rows
	labels     []string
	labelWidth int
	figures    figures
}

func newIntervals(f *figure.Intervals) *intervals {
	c := &intervals{Intervals: f}
	c.total = len(f.Rows)
	c.pick = func(i int) Pick { return Pick{Title: f.Rows[i].Label, Datum: f.Rows[i].Datum} }
	for i := range f.Rows {
		c.labels = append(c.labels, f.Rows[i].Label)
		c.labelWidth = max(c.labelWidth, widest(f.Rows[i].Label))
		c.figures.measure(&f.Rows[i].Datum)
	}
	return c
}

func (c *intervals) Size() (width, height int) {
	return c.labelWidth + 24 + c.figures.width(), len(c.Rows) + axisHeight
}

func (c *intervals) Tallest(a canvas.Area) int {
	if spaced := 2*len(c.Rows) - 1 + axisHeight; spaced <= a.H {
		return spaced
	}
	return len(c.Rows) + axisHeight
}

func (c *intervals) Draw(a canvas.Area) {
	room := max(a.H-axisHeight, min(a.H, 3, len(c.Rows)))
	pitch := min(max((room+1)/len(c.Rows), 1), 2)
	first, end := c.Window((room+pitch-1)/pitch, len(c.Rows))
	body, axis := a.Top((end-first)*pitch - (pitch - 1))
	numbers := c.figures.within(a.W)
	const leastPlot = 22
	left := min(c.labelWidth, max(a.W*2/5, a.W-numbers.width()-leastPlot)) + 1
	width := a.W - left - numbers.width()
	drawGuides(body.Sub(left, 0, width, body.H), c.Scale, c.Guides)
	drawAxis(axis, left, width, c.Scale, c.Guides)
	c.drawn = c.drawn[:0]
	for i := first; i < end; i++ {
		line, estimate := body.Row((i-first)*pitch), &c.Rows[i]
		ink := a.Culture(estimate.Label, labelStyle(a, i == c.Cursor))
		line.Sub(0, 0, left-1, 1).Print(0, 0, ink.Text(distinctLabel(estimate.Label, c.labels, left-1)))
		c.drawEstimate(line.Sub(left, 0, width, 1), &estimate.Datum)
		numbers.draw(line.Sub(left+width, 0, a.W, 1), &estimate.Datum)
		c.drawn = append(c.drawn, line.Rect)
		if i == c.Cursor {
			line.Select()
		}
	}
	body.Scrollbar(first, end-first, len(c.Rows))
}

// drawEstimate gives colour and a solid dot only to an estimate that carries a verdict, if any does.
func (c *intervals) drawEstimate(plot canvas.Area, d *figure.Datum) {
	if !d.Value.Defined {
		drawUndefined(plot, d)
		return
	}
	style, dot := plot.Series(0), '●'
	switch {
	case d.Unfinished, c.figures.sign > 0 && noEvidence(d):
		style, dot = plot.Muted(), '○'
	case c.Scale.Diverging && d.Value.Value > 0:
		style = plot.Series(1)
	}
	if d.Low.Defined && d.High.Defined {
		low, high := columnOf(c.Scale, d.Low.Value, plot.W), columnOf(c.Scale, d.High.Value, plot.W)
		plot.Sub(low, 0, high-low+1, 1).Repeat('─', style)
		for _, guide := range c.Guides {
			if x := columnOf(c.Scale, guide.Value, plot.W); x > low && x < high {
				plot.Set(x, 0, '┼', style)
			}
		}
		start, stop := '├', '┤'
		if d.Low.Value < c.Scale.Min {
			start = '←'
		}
		if d.High.Value > c.Scale.Max {
			stop = '→'
		}
		plot.Set(low, 0, start, style)
		plot.Set(high, 0, stop, style)
	}
	plot.Set(columnOf(c.Scale, d.Value.Value, plot.W), 0, dot, style)
}

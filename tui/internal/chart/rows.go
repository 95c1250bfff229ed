package chart

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// rows is the cursor of a chart with one mark on a line.
type rows struct {
	canvas.Scroll
	// drawn holds the place of each mark on the screen, from First on.
	drawn []canvas.Rect
	total int
	pick  func(i int) Pick
}

func (r *rows) Pick() Pick            { return r.pick(r.Cursor) }
func (r *rows) Move(dx, dy int)       { r.Scroll.Move(dx+dy, r.total) }
func (r *rows) scroll() canvas.Scroll { return r.Scroll }

func (r *rows) Follow(selection sample.Facets) {
	r.Cursor = nearest(r.Cursor, r.total, selection, func(i int) sample.Facets { return r.pick(i).Where })
}

func (r *rows) Inherit(old Chart) {
	if old, ok := old.(interface{ scroll() canvas.Scroll }); ok {
		r.Scroll = old.scroll()
		r.Move(0, 0)
	}
}

func (r *rows) Click(x, y int) bool {
	for i, rect := range r.drawn {
		if rect.Contains(x, y) {
			r.Cursor = r.First + i
			return true
		}
	}
	return false
}

// figures is the column of numbers to the right of a plot.
type figures struct {
	value, interval, sign int
	// counts gives a share of some samples as their count.
	counts bool
}

func (f *figures) text(d *figure.Datum) string {
	if f.counts && d.IsCount() {
		return d.CountText() + caveat(d)
	}
	return d.Rounded(d.Value) + caveat(d)
}

func (f *figures) measure(d *figure.Datum) {
	f.value = max(f.value, widest(f.text(d)))
	f.interval = max(f.interval, len(interval(d)))
	f.sign = max(f.sign, widest(d.Sign))
}

// within drops the intervals if they would take too much of a width.
func (f figures) within(width int) figures {
	if f.width() > width/3 {
		f.interval = 0
	}
	return f
}

func (f figures) width() int {
	return 1 + f.value + f.interval + min(f.interval, 1) + f.sign + min(f.sign, 1) + 1
}

func (f figures) draw(a canvas.Area, d *figure.Datum) {
	style := a.Plain()
	if caveat(d) != "" {
		style = a.Warning()
	}
	a.Sub(1, 0, f.value, 1).PrintRight(0, style.Text(f.text(d)))
	x := f.value + 2
	if f.interval > 0 {
		a.Print(x, 0, a.Muted().Text(interval(d)))
		x += f.interval + 1
	}
	style = a.Plain().With(canvas.Bold)
	if noEvidence(d) {
		style = a.Muted()
	}
	a.Print(x, 0, style.Text(d.Sign))
}

func drawUndefined(plot canvas.Area, d *figure.Datum) {
	plot.Print(0, 0, plot.Muted().Text(table.Dash+" "+d.Value.Why))
}

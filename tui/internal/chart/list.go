package chart

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// list ranks entries, and shows the lines and sketch of the one under the cursor, or every entry's lines if they fit.
type list struct {
	*figure.List
	rows
	// valued is false for a list that has only texts.
	valued bool
}

func newList(f *figure.List) *list {
	all := rows{total: len(f.Entries), pick: func(i int) Pick { return PickOf(&f.Entries[i]) }}
	return &list{List: f, rows: all, valued: slices.ContainsFunc(f.Entries, func(e figure.Entry) bool { return e.Value.Defined })}
}

func (l *list) Size() (width, height int) { return 60, len(l.Entries) + 2*len(l.Entries[0].Lines) + 1 }

// PickOf is an entry of a list as a mark.
func PickOf(entry *figure.Entry) Pick {
	pick := Pick{Title: entry.Title, Datum: entry.Datum, Copy: entry.Copy}
	if len(entry.IDs) > 0 {
		pick.IDs = func() []sample.ID { return entry.IDs }
	}
	return pick
}

func (l *list) Draw(a canvas.Area) {
	if below := l.allLines(a); below != nil {
		l.drawEntries(a, below)
		return
	}
	entry := &l.Entries[l.Cursor]
	const sketchHeight = 11
	sketchW, wanted := 0, 0
	if entry.Sketch != nil && a.W >= 50 {
		sketchW, wanted = min(a.W/3, 44), sketchHeight
	}
	lines := Labelled(a.Canvas, entry.Lines, a.W-sketchW-min(sketchW, 2), a.H)
	if wanted = max(wanted, len(lines)); wanted == 0 || a.H < 4 {
		l.drawEntries(a, nil)
		return
	}
	// The list's height changes in steps, so that it does not jitter as the cursor moves.
	const step = 4
	ranking, detail := a.Top(min(len(l.Entries), max(a.H-1-(wanted+step-1)/step*step, a.H/3)))
	l.drawEntries(ranking, nil)
	rule, detail := detail.Top(1)
	rule.Repeat('─', a.Faint())
	sketch, detail := detail.Right(sketchW)
	if detail.Lines(lines); len(lines) > detail.H {
		detail.PrintRight(detail.H-1, a.Muted().Text(" … "))
	}
	if sketchW > 0 {
		drawSketch(sketch.Sub(0, 0, sketch.W, sketchHeight+step), entry.Sketch)
	}
}

const linesIndent = 2

// allLines wraps the lines of every entry, and returns nil unless all have some and there is room for them.
func (l *list) allLines(a canvas.Area) (below [][]canvas.Line) {
	left := a.H + 1
	for i := range l.Entries {
		lines := Labelled(a.Canvas, l.Entries[i].Lines, a.W-linesIndent, a.H)
		if left -= len(lines) + 2; left < 0 || len(lines) == 0 || l.Entries[i].Sketch != nil {
			return nil
		}
		below = append(below, lines)
	}
	return below
}

func (l *list) drawEntries(a canvas.Area, below [][]canvas.Line) {
	first, end := l.Window(a.H, len(l.Entries))
	var numbers figures
	for i := first; i < end; i++ {
		numbers.measure(&l.Entries[i].Datum)
	}
	numbers.interval = 0
	meterW, numbersW := min(a.W/6, 16), numbers.width()
	if !l.valued {
		meterW, numbersW = 0, 0
	}
	if l.Scale.Min == l.Scale.Max {
		meterW = 0
	}
	l.drawn = l.drawn[:0]
	for i, y := first, 0; i < end; i, y = i+1, y+1 {
		line, entry := a.Row(y), &l.Entries[i]
		if below != nil {
			a.Sub(linesIndent, y+1, a.W-linesIndent, len(below[i])).Lines(below[i])
			y += len(below[i]) + 1
		}
		if entry.Value.Defined {
			line.Sub(0, 0, meterW, 1).Repeat('─', a.Faint())
			line.Sub(0, 0, int(share(l.Scale, entry.Value.Value)*float64(meterW)+0.5), 1).Repeat('■', a.Series(0))
		}
		numbers.draw(line.Sub(meterW, 0, numbersW, 1), &entry.Datum)
		// A title may start with a number, so it is set well apart from the value.
		line.Sub(0, 0, a.W-1, 1).Print(meterW+numbersW+min(numbersW, 1), 0, a.Plain().Text(entry.Title))
		if l.drawn = append(l.drawn, line.Rect); i == l.Cursor {
			line.Select()
		}
	}
	a.Scrollbar(first, end-first, len(l.Entries))
}

// Labelled sets texts beside their labels, each wrapped to at most limit lines.
func Labelled(c *canvas.Canvas, texts []figure.Line, width, limit int) []canvas.Line {
	labelW := 0
	for _, text := range texts {
		labelW = max(labelW, widest(text.Label))
	}
	labelW = min(labelW, width/3)
	indent := labelW + 2*min(labelW, 1)
	var lines []canvas.Line
	for _, text := range texts {
		label := c.Wrap(labelW, limit, c.Muted().Text(text.Label))
		body := c.Wrap(width-indent, limit, Emphasise(c, text.Text, c.Plain(), text.Marked...)...)
		for i := range max(len(label), len(body)) {
			var line canvas.Line
			if i < len(label) {
				line = label[i]
			}
			line = append(line, canvas.Gap(indent-c.Width(line...)))
			if i < len(body) {
				line = append(line, body[i]...)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func drawSketch(a canvas.Area, sketch *figure.Sketch) {
	dots := a.Dots()
	at := func(x, y float64) (float64, float64) { return x * float64(dots.W-1), (1 - y) * float64(dots.H-1) }
	style := func(accent bool, otherwise canvas.Style) canvas.Style {
		if accent {
			return a.Series(1)
		}
		return otherwise
	}
	for _, stroke := range sketch.Strokes {
		x0, y0 := at(stroke.X0, stroke.Y0)
		x1, y1 := at(stroke.X1, stroke.Y1)
		dots.Line(x0, y0, x1, y1, 1, style(stroke.Accent, a.Muted()))
	}
	dots.Flush()
	for _, dot := range sketch.Dots {
		dotX, dotY := at(dot.X, dot.Y)
		x, y, ink := int(dotX)/canvas.DotsAcross, int(dotY)/canvas.DotsDown, style(dot.Accent, a.Series(0)).With(canvas.Bold)
		a.Set(x, y, '●', ink)
		if size := widest(dot.Label); x+1+size > a.W {
			x -= size + 1
		}
		a.Print(x+1, y, ink.Text(dot.Label))
	}
}

// Fitted is [Labelled] in at most height lines. The longest texts are cut first.
func Fitted(c *canvas.Canvas, texts []figure.Line, width, height int) (lines []canvas.Line) {
	for limit := height; limit > 0; limit-- {
		if lines = Labelled(c, texts, width, limit); len(lines) <= height {
			break
		}
	}
	return lines[:min(len(lines), height)]
}

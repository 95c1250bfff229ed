package chart

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// list ranks entries, and shows the lines and sketch of the one under the cursor, or every entry's lines if they fit.
type list struct {
	*figure.List
	rows
	// valued is false for a list that has only texts.
	valued bool
	// detailH is the height that the entries' lines and sketches need at the width detailW.
	detailW, detailH int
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

const sketchHeight = 11

// detail wraps an entry's lines, beside its sketch if there is room for that.
func detail(a canvas.Area, entry *figure.Entry) (lines []canvas.Line, sketchW int) {
	const longest = 20
	if entry.Sketch != nil && a.W >= 50 {
		sketchW = min(a.W/3, 44)
	}
	return Labelled(a.Canvas, entry.Lines, a.W-sketchW-min(sketchW, 2), longest), sketchW
}

// detailHeight is the same for every entry, so that the list does not jitter as the cursor moves.
func (l *list) detailHeight(a canvas.Area) int {
	const measured = 30
	if l.detailW != a.W {
		l.detailW, l.detailH = a.W, 0
		for i := range l.Entries[:min(len(l.Entries), measured)] {
			lines, sketchW := detail(a, &l.Entries[i])
			l.detailH = max(l.detailH, len(lines), min(sketchW, 1)*sketchHeight)
		}
	}
	return l.detailH
}

func (l *list) Tallest(a canvas.Area) int {
	if below := l.allLines(a); below != nil {
		return len(slices.Concat(below...)) + 2*len(below) - 1
	}
	return len(l.Entries) + l.detailHeight(a) + min(l.detailHeight(a), 1)
}

func (l *list) Draw(a canvas.Area) {
	if below := l.allLines(a); below != nil {
		l.drawEntries(a, below)
		return
	}
	entry := &l.Entries[l.Cursor]
	lines, sketchW := detail(a, entry)
	wanted := max(min(l.detailHeight(a), a.H/3), len(lines), min(sketchW, 1)*sketchHeight)
	if wanted == 0 || a.H < 4 {
		l.drawEntries(a, nil)
		return
	}
	ranking, rest := a.Top(min(len(l.Entries), max(a.H-1-wanted, a.H/3)))
	l.drawEntries(ranking, nil)
	rule, rest := rest.Top(1)
	rule.Repeat('─', a.Faint())
	if l.valued && l.Scale.Label != "" && !entry.IsCount() {
		rule.Print(0, 0, a.Muted().Text("↑ "+l.Scale.Label+" "))
	}
	sketch, rest := rest.Right(sketchW)
	rest.Lines(lines)
	if len(lines) > rest.H {
		rest.PrintRight(rest.H-1, a.Muted().Text(" … "))
	}
	if sketchW > 0 {
		drawSketch(sketch.Sub(0, 0, sketch.W, sketchHeight), entry.Sketch)
	}
}

const linesIndent = 2

// allLines wraps the lines of every entry, and returns nil unless all have some and there is room for them.
func (l *list) allLines(a canvas.Area) (below [][]canvas.Line) {
	left := a.H + 1
	for i := range l.Entries {
		lines := Labelled(a.Canvas, l.Entries[i].Lines, a.W-linesIndent, a.H)
		left -= len(lines) + 2
		if left < 0 || len(lines) == 0 || l.Entries[i].Sketch != nil {
			return nil
		}
		below = append(below, lines)
	}
	return below
}

func (l *list) drawEntries(a canvas.Area, below [][]canvas.Line) {
	first, end := l.Window(a.H, len(l.Entries))
	numbers := figures{counts: true}
	for i := first; i < end; i++ {
		numbers.measure(&l.Entries[i].Datum)
	}
	numbers.interval = 0
	meterW, numbersW := min(a.W/6, 24), numbers.width()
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
			ink := a.Series(0)
			if cultures := entry.Where.Only(sample.Culture); len(cultures) == 1 {
				ink = a.Culture(cultures[0].Value, ink)
			} else if len(a.Cultures) > 0 { // the first series' colour is a culture's
				ink = a.Muted()
			}
			line.Sub(0, 0, meterW, 1).Print(0, 0, widget.Meter(a.Canvas, max(meterW, 1), l.Scale.Share(entry.Value.Value), ink)...)
		}
		numbers.draw(line.Sub(meterW, 0, numbersW, 1), &entry.Datum)
		// A title may start with a number, so it is set well apart from the value.
		line.Sub(0, 0, a.W-1, 1).Print(meterW+numbersW+min(numbersW, 1), 0, a.Plain().Text(entry.Title))
		l.drawn = append(l.drawn, line.Rect)
		if i == l.Cursor {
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
		lines = Labelled(c, texts, width, limit)
		if len(lines) <= height {
			break
		}
	}
	return lines[:min(len(lines), height)]
}

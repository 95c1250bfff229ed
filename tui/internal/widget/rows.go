package widget

import "github.com/troposcope/troposcope/tui/internal/canvas"

// Rows is a list whose rows vary in height and may number a million, which Bubbles' list cannot hold.
// Only those in sight are laid out.
type Rows struct {
	*canvas.Scroll
	Total int
	// Row returns a one-cell mark for the margin, and lines to fit the area less [RowMargin].
	Row             func(i int) (canvas.Span, []canvas.Line)
	Focused, Spaced bool
	// Clicked and Open answer a click and a double click, and Wheeled the wheel, once the cursor has moved.
	Clicked, Open, Wheeled func()
}

// RowMargin is the width that a row's mark and the scrollbar take.
const RowMargin = 3

// Draw keeps the cursor in sight.
func (l Rows) Draw(area canvas.Area) {
	gap := 0
	if l.Spaced {
		gap = 1
	}
	l.Move(0, l.Total)
	first, used := l.Cursor, -gap
	for i := min(l.Cursor, l.Total-1); i >= l.First; i-- {
		_, lines := l.Row(i)
		if used += max(len(lines), 1) + gap; used > area.H {
			break
		}
		first = i
	}
	move := func(by int, then func()) {
		if l.Move(by, l.Total); then != nil {
			then()
		}
	}
	i := first
	for rest := area; i < l.Total && rest.H > 0; i++ {
		mark, lines := l.Row(i)
		row, index := rest.Sub(0, 0, rest.W, max(len(lines), 1)), i
		_, rest = rest.Top(row.H + gap)
		row.Print(0, 0, mark)
		if row.Sub(2, 0, row.W-RowMargin, row.H).Lines(lines); i == l.Cursor && l.Focused {
			row.Select()
		}
		row.On(canvas.Zone{
			DoubleClick: l.Open,
			Wheel:       func(_, _, dy int) { move(dy, l.Wheeled) },
			Click:       func(int, int) { move(index-l.Cursor, l.Clicked) },
		})
	}
	l.First = first
	area.Scrollbar(first, i-first, l.Total)
}

package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

const (
	longestRowLabel    = 24
	longestColumnLabel = 14
)

// Size implements [Chart].
func (h *Heatmap) Size() (width, height int) {
	cell := max(h.valueWidth+2, min(h.columnLabelWidth+1, longestColumnLabel))
	if h.worded {
		cell = wordCellW
	}
	return min(h.rowLabelWidth, longestRowLabel) + 1 + len(h.Columns)*cell, len(h.Rows) + 2
}

// Tallest implements [Chart].
func (h *Heatmap) Tallest(a canvas.Area) int {
	const cellRows, headerAndKey = 3, 4
	if h.worded {
		const gap, margins = 1, 2
		if padded := len(h.Rows)*(h.wordRows(a.W)+gap+margins) + 1; padded <= a.H*3/4 {
			return padded
		}
		return len(h.Rows)*(h.wordRows(a.W)+gap) + 1
	}
	return len(h.Rows)*cellRows + headerAndKey
}

// Draw implements [Chart].
func (h *Heatmap) Draw(a canvas.Area) {
	if h.worded {
		h.drawWords(a)
		return
	}
	key := a.Sub(0, 0, 0, 0)
	if a.H > min(len(h.Rows)+1, 4) {
		key, a = a.Bottom(1)
	}
	least := h.valueWidth + 2
	// Row labels take what the columns' names leave. If that is under a quarter, the names give way.
	labelW := a.W - 1 - max(least, h.columnLabelWidth+1)*len(h.Columns)
	if labelW < a.W/4 {
		labelW = max(labelW, min(longestRowLabel, max(a.W/3, a.W-1-least*len(h.Columns))))
	}
	labelW = min(labelW, h.rowLabelWidth) + 1
	room := a.W - labelW
	if h.cellW = min(room/len(h.Columns), max(least, longestColumnLabel+2, h.columnLabelWidth+2, a.W/8)); h.cellW < least {
		h.cellW = max(least, min(h.columnLabelWidth+1, longestColumnLabel-3))
	}
	headerH := min(max(a.H-1, 0), 1)
	if h.columnLabelWidth > h.cellW+2 && a.H > min(len(h.Rows)+1, 8) {
		headerH = 2
	}
	h.cellH = min(max((a.H-headerH)/len(h.Rows), 1), 5, max(h.cellW/3, 1))
	// A cell of even height starts half way down a row, which puts its text in the middle.
	halfRow := 0
	if h.cellH%2 == 0 && (a.ASCII || a.Theme.Background == 0 || a.H-headerH == h.cellH*len(h.Rows)) {
		h.cellH--
	} else if h.cellH%2 == 0 {
		halfRow = 1
	}
	firstRow, endRow := h.rows.Window((a.H-headerH)/h.cellH, len(h.Rows))
	firstColumn, endColumn := h.columns.Window(max(room/h.cellW, 1), len(h.Columns))

	width, height := (endColumn-firstColumn)*h.cellW, (endRow-firstRow)*h.cellH+halfRow
	if key.Empty() {
		defer a.Scrollbar(firstRow, endRow-firstRow, len(h.Rows))
	}
	a = a.Centered(labelW+width, headerH+height)
	body := a.Sub(labelW, headerH, width, height)
	h.body = body.Rect
	for c := firstColumn; c < endColumn; c++ {
		header := a.Sub(labelW+(c-firstColumn)*h.cellW, 0, h.cellW, headerH)
		if c+1 < endColumn && widest(h.Columns[h.column(c)]) >= h.cellW && widest(h.Columns[h.column(c+1)]) > h.cellW-2 {
			header, _ = header.Left(h.cellW - 1)
		}
		drawHeader(header, a.Culture(h.Columns[h.column(c)], labelStyle(a, c == h.columns.Cursor)).Text(h.Columns[h.column(c)]))
	}
	for r := firstRow; r < endRow; r++ {
		y := (r - firstRow) * h.cellH
		a.Sub(0, headerH+y, labelW-1, h.cellH).Print(0, h.cellH/2, labelStyle(a, r == h.rows.Cursor).Text(apart(h.Rows[h.row(r)], h.Rows, labelW-1)))
		for c := firstColumn; c < endColumn; c++ {
			cell, d := body.Sub((c-firstColumn)*h.cellW, y, h.cellW, h.cellH+halfRow), h.At(h.row(r), h.column(c))
			if halfRow > 0 {
				h.drawHalfRows(cell, d)
			}
			h.drawCell(cell.Inset(0, halfRow), d, r == h.rows.Cursor && c == h.columns.Cursor)
		}
	}
	h.drawKey(key, position("rows", firstRow, endRow, len(h.Rows))+position("columns", firstColumn, endColumn, len(h.Columns)))
}

func position(what string, first, end, total int) string {
	if end-first == total {
		return ""
	}
	return fmt.Sprintf("  %s %d–%d/%d", what, first+1, end, total)
}

func (h *Heatmap) text(d *figure.Datum) string {
	switch {
	case !d.Value.Defined && d.Unfinished:
		return "…"
	case !d.Value.Defined:
		return table.Dash + caveat(d)
	case h.Signs:
		return cmp.Or(d.Sign, "·") + caveat(d)
	}
	return strings.TrimSpace(number(d.Value)+" "+d.Sign) + caveat(d)
}

// fill is the style of a patch that stands for a value. A diverging ramp is neutral at zero.
func fill(c *canvas.Canvas, scale figure.Scale, value float64) canvas.Style {
	color := c.Theme.Sequential.At(share(scale, value))
	if scale.Diverging {
		reach := max(math.Abs(scale.Min), math.Abs(scale.Max))
		color = c.Theme.Diverging.At(share(figure.Scale{Min: -reach, Max: reach}, value))
	}
	return canvas.Style{FG: color.Ink(), BG: color}
}

// style fades a cell whose test found nothing, lest a strong colour say what the test did not.
func (h *Heatmap) style(c *canvas.Canvas, d *figure.Datum) canvas.Style {
	if !d.Value.Defined {
		return c.Muted()
	}
	style := fill(c, h.Scale, d.Value.Value)
	switch {
	case h.tested && d.Sign == figure.NoEvidence:
		return c.Plain().On(c.Wash(style.BG, 0.22))
	case h.tested:
		return style.With(canvas.Bold)
	}
	return style
}

// drawHalfRows colours the lower half of a cell's first row and the upper half of its last, which
// it shares with the cells above and below.
func (h *Heatmap) drawHalfRows(a canvas.Area, d *figure.Datum) {
	color := cmp.Or(h.style(a.Canvas, d).BG, a.Theme.Background)
	if d.Unfinished {
		color = a.Theme.Background
	}
	a.Row(0).Repeat('▄', canvas.Style{FG: color})
	a.Row(a.H-1).Repeat('▄', canvas.Style{FG: a.Theme.Background, BG: color})
}

func (h *Heatmap) drawCell(a canvas.Area, d *figure.Datum, current bool) {
	style := h.style(a.Canvas, d)
	switch {
	case d.Unfinished:
		a.Repeat('░', canvas.Style{FG: cmp.Or(style.BG, a.Theme.Border)})
		style = a.Plain()
	case style.BG != 0:
		a.Fill(style.BG)
	}
	y, text := (a.H-1)/2, h.text(d)
	x := max((a.W-widest(text))/2, 0)
	if !current {
		a.Print(x, y, style.Text(text))
		return
	}
	// The cursor is in reverse and in brackets, which shows on any fill and without colour.
	a.Print(max(x-1, 0), y, canvas.Style{FG: a.Theme.Text, BG: a.Theme.Background, Attr: canvas.Bold | canvas.Reverse}.Text("["+text+"]"))
}

func (h *Heatmap) drawKey(a canvas.Area, place string) {
	if h.order != 0 {
		place = "  " + orderNames[h.order] + place
	}
	a, _ = a.Left(a.PrintRight(0, a.Muted().Text(place)))
	x := a.Print(0, 0, a.Muted().Text(number(table.Num(h.Scale.Min))+" "))
	steps := min(max(a.W/5, 4), 16)
	if a.Theme.Colorless() {
		x, steps = a.Print(x, 0, a.Muted().Text("to")), 0
	}
	for i := range steps {
		a.Set(x+i, 0, ' ', fill(a.Canvas, h.Scale, h.Scale.Min+(h.Scale.Max-h.Scale.Min)*float64(i)/float64(steps-1)))
	}
	words := canvas.Line{a.Muted().Text(" " + number(table.Num(h.Scale.Max)))}
	if h.anyUnfinished {
		words = append(words, a.Muted().Text("  ░ unfinished"))
	}
	if h.anyFaded && !a.Theme.Colorless() && a.W >= 60 {
		words = append(words, a.Muted().Text("  (faded: no evidence)"))
	}
	if h.anyWarning {
		words = append(words, a.Warning().Text("  ! caution"))
	}
	// The scale's name gives way to the caveats if there is no room for both.
	name, at := a.Muted().Text("  "+h.Scale.Label), 1
	if x+steps+a.Width(words...)+a.Width(name) > a.W {
		at = len(words)
	}
	a.Print(x+steps, 0, slices.Insert(words, at, name)...)
}

func drawHeader(a canvas.Area, label canvas.Span) {
	if !strings.ContainsAny(label.Text, " -") { // one word is cut, not broken
		a, _ = a.Bottom(1)
	}
	lines := a.Wrap(a.W, a.H, label)
	for y, line := range lines {
		a.PrintCenter(a.H-len(lines)+y, line...)
	}
}

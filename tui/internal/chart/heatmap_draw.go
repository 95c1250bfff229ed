package chart

import (
	"cmp"
	"fmt"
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
	if h.hasWords {
		cell = wordCellW
	}
	return min(h.rowLabelWidth, longestRowLabel) + 1 + len(h.Columns)*cell, len(h.Rows) + 2
}

// Tallest implements [Chart].
func (h *Heatmap) Tallest(a canvas.Area) int {
	const cellRows, headerAndKey = 3, 4
	if h.hasWords {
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
	if h.hasWords {
		h.drawWords(a)
		return
	}
	key := a.Sub(0, 0, 0, 0)
	if a.H > min(len(h.Rows)+1, 4) {
		key, a = a.Bottom(1)
	}
	labelW := h.shareWidth(a.W)
	headerH, halfRow := h.shareHeight(a)
	firstRow, endRow := h.rows.Window((a.H-headerH)/h.cellH, len(h.Rows))
	firstColumn, endColumn := h.columns.Window(max((a.W-labelW)/h.cellW, 1), len(h.Columns))
	width, height := (endColumn-firstColumn)*h.cellW, (endRow-firstRow)*h.cellH+halfRow
	whole := a.Centered(labelW+width, headerH+height)
	body := whole.Sub(labelW, headerH, width, height)
	h.body = body.Rect

	h.drawHeaders(whole.Sub(labelW, 0, width, headerH), firstColumn, endColumn)
	for r := firstRow; r < endRow; r++ {
		y := (r - firstRow) * h.cellH
		label := labelStyle(a, r == h.rows.Cursor).Text(distinctLabel(h.Rows[h.row(r)], h.Rows, labelW-1))
		whole.Sub(0, headerH+y, labelW-1, h.cellH).Print(0, h.cellH/2, label)
		for c := firstColumn; c < endColumn; c++ {
			d := h.At(h.row(r), h.column(c))
			cell := body.Sub((c-firstColumn)*h.cellW, y, h.cellW, h.cellH+halfRow)
			if halfRow > 0 {
				h.drawHalfRows(cell, d)
			}
			h.drawCell(cell.Inset(0, halfRow), d, r == h.rows.Cursor && c == h.columns.Cursor)
		}
	}
	if key.Empty() {
		a.Scrollbar(firstRow, endRow-firstRow, len(h.Rows))
	}
	h.drawKey(key, position("rows", firstRow, endRow, len(h.Rows))+position("columns", firstColumn, endColumn, len(h.Columns)))
}

// shareWidth sets the cells' width, and returns that of the rows' labels. The labels take what the
// columns' names leave. If that is under a quarter, the names give way.
func (h *Heatmap) shareWidth(width int) (labelW int) {
	least := h.valueWidth + 2
	labelW = width - 1 - max(least, h.columnLabelWidth+1)*len(h.Columns)
	if labelW < width/4 {
		besideValues := width - 1 - least*len(h.Columns)
		labelW = max(labelW, min(longestRowLabel, max(width/3, besideValues)))
	}
	labelW = min(labelW, h.rowLabelWidth) + 1
	most := max(least, longestColumnLabel+2, h.columnLabelWidth+2, width/8)
	h.cellW = min((width-labelW)/len(h.Columns), most)
	if h.cellW < least {
		h.cellW = max(least, min(h.columnLabelWidth+1, longestColumnLabel-3))
	}
	return labelW
}

// shareHeight sets the cells' height, and returns that of the header. A cell of even height starts
// half way down a row, which puts its text in the middle: halfRow is then 1.
func (h *Heatmap) shareHeight(a canvas.Area) (headerH, halfRow int) {
	headerH = min(max(a.H-1, 0), 1)
	if h.columnLabelWidth > h.cellW+2 && a.H > min(len(h.Rows)+1, 8) {
		headerH = 2
	}
	h.cellH = min(max((a.H-headerH)/len(h.Rows), 1), 5, max(h.cellW/3, 1))
	if h.cellH%2 == 1 {
		return headerH, 0
	}
	if a.ASCII || a.Theme.Background == 0 || a.H-headerH == h.cellH*len(h.Rows) {
		h.cellH--
		return headerH, 0
	}
	return headerH, 1
}

func (h *Heatmap) drawHeaders(a canvas.Area, first, end int) {
	for c := first; c < end; c++ {
		name := h.Columns[h.column(c)]
		header := a.Sub((c-first)*h.cellW, 0, h.cellW, a.H)
		touchesNext := c+1 < end && widest(name) >= h.cellW && widest(h.Columns[h.column(c+1)]) > h.cellW-2
		if touchesNext {
			header, _ = header.Left(h.cellW - 1)
		}
		drawHeader(header, a.Culture(name, labelStyle(a, c == h.columns.Cursor)).Text(name))
	}
}

func position(what string, first, end, total int) string {
	if end-first == total {
		return ""
	}
	return fmt.Sprintf("  %s %d–%d/%d", what, first+1, end, total)
}

func (h *Heatmap) text(d *figure.Datum) string {
	if !d.Value.Defined && d.Unfinished {
		return "…"
	}
	return h.CellText(d) + caveat(d)
}

// style fades a cell whose test found nothing, lest a strong colour say what the test did not.
func (h *Heatmap) style(c *canvas.Canvas, d *figure.Datum) canvas.Style {
	if !d.Value.Defined {
		return c.Muted()
	}
	style := canvas.RampPatch(c, h.Scale, d.Value.Value)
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
	if !current || a.Quiet {
		a.Print(x, y, style.Text(text))
		return
	}
	a.Print(max(x-1, 0), y, a.Cursor().Text("["+text+"]"))
}

func (h *Heatmap) drawKey(a canvas.Area, place string) {
	if h.order != 0 {
		place = "  " + orderNames[h.order] + place
	}
	a, _ = a.Left(a.PrintRight(0, a.Muted().Text(place)))
	x := a.Print(0, 0, a.Muted().Text(figure.NumberText(table.Num(h.Scale.Min))+" "))
	steps := min(max(a.W/5, 4), 16)
	if a.Theme.Colorless() {
		x, steps = a.Print(x, 0, a.Muted().Text("to")), 0
	}
	for i := range steps {
		a.Set(x+i, 0, ' ', canvas.RampPatch(a.Canvas, h.Scale, h.Scale.Min+(h.Scale.Max-h.Scale.Min)*float64(i)/float64(steps-1)))
	}
	words := canvas.Line{a.Muted().Text(" " + figure.NumberText(table.Num(h.Scale.Max)))}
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

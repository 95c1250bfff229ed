package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// wordCellW has room for an image of two words and its count.
const wordCellW = 19

// Height is the least at which the grid shows whole at some width, with no word cut short.
func (h *Heatmap) Height(width int) int {
	if !h.worded {
		return len(h.Rows) + 2
	}
	_, cellW, _ := h.wordColumns(width)
	if slices.ContainsFunc(h.Cells[:min(len(h.Cells), 600)], func(d figure.Datum) bool { return widest(d.Label+" "+countText(&d)) > cellW-2 }) {
		return 2*len(h.Rows) + 1
	}
	return len(h.Rows) + 1
}

func (h *Heatmap) wordColumns(width int) (labelW, cellW, across int) {
	const narrowest = 11
	labelW = min(h.rowLabelWidth, longestRowLabel, width/5) + 1
	across = min(max((width-labelW)/narrowest, 1), len(h.Columns))
	if across < len(h.Columns) {
		across = max((width-labelW)/(wordCellW-4), 1)
	}
	return labelW, max((width-labelW)/across, 1), across
}

// drawWords tints each cell in its culture's colour, the more strongly the higher its value. The
// cursor's word is underlined wherever else it stands.
func (h *Heatmap) drawWords(a canvas.Area) {
	labelW, cellW, across := h.wordColumns(a.W)
	head, body := a.Top(1)
	h.cellW, h.cellH = cellW, min(max(body.H/len(h.Rows), 1), 4)
	firstRow, endRow := h.rows.Window(body.H/h.cellH, len(h.Rows))
	firstColumn, endColumn := h.columns.Window(across, len(h.Columns))
	h.body = body.Sub(labelW, 0, across*cellW, (endRow-firstRow)*h.cellH).Rect
	current := h.Pick().Label
	for c := firstColumn; c < endColumn; c++ {
		name, x := h.Columns[h.column(c)], labelW+(c-firstColumn)*cellW
		ink := a.Culture(name, a.Accent()).With(canvas.Bold)
		head.Sub(x, 0, cellW-1, 1).PrintCenter(0, ink.Text(CultureName(name)))
		for r := firstRow; r < endRow; r++ {
			d := h.At(h.row(r), h.column(c))
			h.drawWord(body.Sub(x, (r-firstRow)*h.cellH, cellW-1, h.cellH), d, ink.FG, d.Label == current, r == h.rows.Cursor && c == h.columns.Cursor)
		}
	}
	for r := firstRow; r < endRow; r++ {
		label := labelStyle(a, r == h.rows.Cursor).Text(apart(h.Rows[h.row(r)], h.Rows, labelW-1))
		body.Sub(0, (r-firstRow)*h.cellH+h.cellH/4, labelW-1, 1).Print(0, 0, label)
	}
	if body.Scrollbar(firstRow, endRow-firstRow, len(h.Rows)); across < len(h.Columns) {
		head.Sub(0, 0, labelW, 1).Print(0, 0, a.Muted().Text(fmt.Sprintf("%d/%d→", h.columns.Cursor+1, len(h.Columns))))
	}
}

// CultureName says what Default means.
func CultureName(name string) string {
	if name == "Default" {
		return "No culture"
	}
	return name
}

func countText(d *figure.Datum) string {
	if d.Count == 0 {
		return caveat(d)
	}
	return strconv.Itoa(d.Count) + caveat(d)
}

func (h *Heatmap) drawWord(a canvas.Area, d *figure.Datum, hue themes.Color, same, current bool) {
	ink, count := a.Plain(), a.Plain().With(canvas.Bold)
	if d.Value.Defined {
		fill := a.Wash(hue, 0.08+0.62*math.Round(share(h.Scale, d.Value.Value)*20)/20)
		if a.Fill(fill); fill != 0 {
			ink.FG = fill.Ink().Mix(fill, 0.08)
			count.FG = ink.FG
		}
	}
	if a.H > 2 { // the last row parts the cell from the one below
		a.Row(a.H - 1).Fill(a.Theme.Background)
		a, _ = a.Top(a.H - 1)
	}
	if current {
		ink = canvas.Style{FG: a.Theme.Text, BG: a.Theme.Background, Attr: canvas.Bold | canvas.Reverse}
		count = ink
		a.Repeat(' ', ink)
	} else if same {
		ink = ink.With(canvas.Bold | canvas.Underline)
	}
	word, number := ink.Text(cmp.Or(d.Label, table.Dash)), count.Text(countText(d))
	switch {
	case d.Label == "" && d.Unfinished:
		a.PrintCenter((a.H-1)/2, count.Text("…"))
	case a.H == 1:
		a.PrintCenter(0, append(a.Clip(a.W-a.Width(number)-min(len(number.Text), 1), word), count.Text(" "+number.Text))...)
	case a.Width(word) <= a.W:
		a.PrintCenter((a.H-1)/2, word)
		a.PrintCenter((a.H-1)/2+1, number)
	default:
		a.LinesCentered(a.Wrap(a.W, a.H, word, count.Text(" "+number.Text)))
	}
}

package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// wordCellW has room for an image of two words and its count.
const wordCellW = 19

// Height is the least at which the grid shows whole at some width, with no word cut short.
func (h *Heatmap) Height(width int) int {
	if !h.hasWords {
		return len(h.Rows) + 2
	}
	if _, _, whole := h.wordColumns(width+1, 0, 1); !whole {
		return 2*len(h.Rows) + 1
	}
	return len(h.Rows) + 1
}

// wordRows is how many rows a cell's text takes where there is room: a count stands below its word.
func (h *Heatmap) wordRows(width int) int {
	if h.hasCounts || h.Height(width) > len(h.Rows)+1 {
		return 2
	}
	return 1
}

// measureWords finds the width that each column needs for its name, and for its words with their counts.
func (h *Heatmap) measureWords() {
	for c, name := range h.Columns {
		one := widest(CultureName(name))
		two := one
		for r := range h.Rows {
			d := h.At(r, c)
			word, count := widest(d.Label), 1+widest(countText(d))
			folded := word
			for i, letter := range d.Label {
				if letter == ' ' {
					folded = min(folded, max(widest(d.Label[:i]), widest(d.Label[i+1:])+count))
				}
			}
			one = max(one, word+count)
			two = max(two, folded)
		}
		h.wordWidths = [2][]int{append(h.wordWidths[0], one), append(h.wordWidths[1], two)}
	}
}

// wordColumns shares a width among the columns that fit, from the first on. The widest give way first.
// Whole is set if every cell then has room for its word and its count on so many lines.
func (h *Heatmap) wordColumns(width, first, lines int) (labelW int, widths []int, whole bool) {
	const narrowest, widestNeeded = 11, 44
	labelW = min(h.rowLabelWidth, longestRowLabel, width/5) + 1
	room := width - labelW
	across := min(max(room/narrowest, 1), len(h.Columns))
	if across < len(h.Columns) {
		across = max(room/(wordCellW-4), 1)
	}
	for c := first; c < min(first+across, len(h.Columns)); c++ {
		need := h.wordWidths[lines-1][h.column(c)]
		widths = append(widths, need+1)
		room -= need + 1
	}
	whole = room >= 0
	for ; room < 0 && slices.Max(widths) > 1; room++ {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for ; room > 0 && slices.Min(widths) < widestNeeded; room-- {
		widths[slices.Index(widths, slices.Min(widths))]++
	}
	return labelW, widths, whole
}

// drawWords tints each cell in its culture's colour, the more strongly the higher its value, or else in that of its class. The
// cursor's word is underlined wherever else it stands.
func (h *Heatmap) drawWords(a canvas.Area) {
	head, body := a.Top(1)
	// A cell is its text and then, as far as there is room, a gap below it and a margin around it.
	lines := min(h.wordRows(a.W), max(body.H/len(h.Rows), 1))
	spare := max(body.H/len(h.Rows)-lines, 0)
	gap, margin := min(spare, 1), min(spare/3, 1)
	_, widths, whole := h.wordColumns(a.W+1, 0, 1) // the last column needs no gap after it
	across, measure := len(widths), lines
	if whole {
		measure = 1
	}
	firstColumn, endColumn := h.columns.Window(across, len(h.Columns))
	labelW, widths, _ := h.wordColumns(a.W+1, firstColumn, measure)
	h.widths, h.cellH = widths, lines+gap+2*margin
	used := labelW
	for _, width := range widths {
		used += width
	}
	head, body = head.Centered(used, 1), body.Centered(used, body.H)
	firstRow, endRow := h.rows.Window(body.H/h.cellH, len(h.Rows))
	current, x := h.Pick().Label, labelW
	for c := firstColumn; c < endColumn; c++ {
		name, cellW := h.Columns[h.column(c)], widths[c-firstColumn]
		ink := a.Culture(name, a.Accent()).With(canvas.Bold)
		head.Sub(x, 0, cellW-1, 1).PrintCenter(0, ink.Text(CultureName(name)))
		for r := firstRow; r < endRow; r++ {
			d := h.At(h.row(r), h.column(c))
			cell := body.Sub(x, (r-firstRow)*h.cellH, cellW-1, h.cellH-gap)
			hue := a.Culture(h.Rows[h.row(r)], ink).FG
			h.drawWord(cell, d, margin, hue, d.Label == current, r == h.rows.Cursor && c == h.columns.Cursor)
		}
		x += cellW
	}
	h.body = body.Sub(labelW, 0, x-labelW, (endRow-firstRow)*h.cellH).Rect
	for r := firstRow; r < endRow; r++ {
		name := h.Rows[h.row(r)]
		label := a.Culture(name, labelStyle(a, r == h.rows.Cursor)).Text(distinctLabel(CultureName(name), h.Rows, labelW-1))
		body.Sub(0, (r-firstRow)*h.cellH+margin, labelW-1, 1).Print(0, 0, label)
	}
	body.Scrollbar(firstRow, endRow-firstRow, len(h.Rows))
	if across < len(h.Columns) {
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

func (h *Heatmap) drawWord(a canvas.Area, d *figure.Datum, margin int, hue themes.Color, same, current bool) {
	ink, count := a.Plain(), a.Plain().With(canvas.Bold)
	if d.Value.Defined {
		strength := 0.08 + 0.62*math.Round(h.Scale.Share(d.Value.Value)*20)/20
		if d.Unfinished { // the first reply is all of its cell so far, and must not look like a habit
			strength = min(strength, 0.08+0.04*float64(d.Count))
		}
		if slices.Contains(h.Classes, d.Class) {
			hue, strength = a.Label(h.Classes, d.Class).FG, 0.5
		} else if h.Classes != nil {
			hue, strength = a.Theme.Muted, 0.14
		}
		fill := a.Wash(hue, strength)
		a.Fill(fill)
		if fill != 0 {
			ink.FG = fill.Ink().Mix(fill, 0.08)
			count.FG = ink.FG
		}
	}
	if current && !a.Quiet {
		ink = a.Cursor()
		count = ink
		a.Repeat(' ', ink)
	} else if same && !a.Quiet {
		ink = ink.With(canvas.Bold | canvas.Underline)
	}
	word, number := ink.Text(cmp.Or(d.Label, table.Dash)), count.Text(countText(d))
	// The words are cut before the count is.
	counted := func(words ...canvas.Span) canvas.Line {
		after := count.Text(strings.TrimRight(" "+number.Text, " "))
		return append(a.Clip(a.W-a.Width(after), words...), after)
	}
	a = a.Inset(0, margin)
	switch {
	case d.Label == "" && d.Unfinished:
		a.PrintCenter(0, count.Text("…"))
	case a.H == 1:
		a.PrintCenter(0, counted(word)...)
	case a.Width(word) <= a.W || !strings.Contains(word.Text, " "): // one word is cut, not broken
		a.PrintCenter(0, a.Clip(a.W, word)...)
		a.PrintCenter(1, number)
	default:
		lines := a.Wrap(a.W, a.H, word)
		if last := len(lines) - 1; last >= 0 {
			lines[last] = counted(lines[last]...)
		}
		a.LinesCentered(lines)
	}
}

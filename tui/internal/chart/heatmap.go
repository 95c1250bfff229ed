package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

var orderNames = [...]string{"study order", "lowest first", "highest first", "A to Z"}

// Heatmap is a grid of values that scrolls under fixed headers.
type Heatmap struct {
	*figure.Heatmap
	rows, columns axisOrder
	order         int

	rowLabelWidth, columnLabelWidth, valueWidth int
	// wordWidths is what each column of words needs with a cell's text on one line, and on two.
	wordWidths [2][]int
	// hasWords is set for a grid whose cells hold words, such as images.
	hasWords, hasCounts                         bool
	anyUnfinished, anyWarning, anyFaded, tested bool

	body         canvas.Rect
	cellW, cellH int
	// widths are those of the columns in sight, where they differ.
	widths []int
}

// axisOrder is the rows or the columns in each order, and the cursor along them.
type axisOrder struct {
	canvas.Scroll
	orders [len(orderNames)][]int
}

func newHeatmap(f *figure.Heatmap) *Heatmap {
	h := &Heatmap{Heatmap: f, valueWidth: 4, tested: f.Tested()}
	h.rowLabelWidth, h.columnLabelWidth = widest(f.Rows...), widest(f.Columns...)
	h.rows = sortAxis(f.Rows, len(f.Columns), f.At)
	h.columns = sortAxis(f.Columns, len(f.Rows), func(column, row int) *figure.Datum { return f.At(row, column) })
	for i := range f.Cells {
		d := &f.Cells[i]
		h.valueWidth = max(h.valueWidth, widest(h.text(d)))
		h.hasWords = h.hasWords || d.Label != ""
		h.hasCounts = h.hasCounts || d.Count > 0
		h.anyUnfinished = h.anyUnfinished || d.Unfinished
		h.anyWarning = h.anyWarning || d.Warning != ""
	}
	if h.hasWords {
		for _, name := range f.Rows {
			h.rowLabelWidth = max(h.rowLabelWidth, widest(CultureName(name)))
		}
		h.measureWords()
	}
	h.anyFaded = h.tested && slices.ContainsFunc(f.Cells, func(d figure.Datum) bool { return d.Sign == figure.NoEvidence })
	return h
}

func sortAxis(labels []string, across int, at func(i, j int) *figure.Datum) axisOrder {
	means, given := make([]float64, len(labels)), make([]int, len(labels))
	for i := range labels {
		sum, n := 0.0, 0.0
		for j := range across {
			if value := at(i, j).Value; value.Defined {
				sum, n = sum+value.Value, n+1
			}
		}
		means[i], given[i] = sum/n, i
	}
	byMean := func(direction float64) []int {
		key := func(i int) float64 { return table.Num(direction * means[i]).Or(math.Inf(1)) }
		return slices.SortedStableFunc(slices.Values(given), func(i, j int) int { return cmp.Compare(key(i), key(j)) })
	}
	byName := slices.SortedStableFunc(slices.Values(given), func(i, j int) int { return cmp.Compare(labels[i], labels[j]) })
	return axisOrder{orders: [...][]int{given, byMean(1), byMean(-1), byName}}
}

func (h *Heatmap) row(i int) int    { return h.rows.orders[h.order][i] }
func (h *Heatmap) column(i int) int { return h.columns.orders[h.order][i] }

func (h *Heatmap) cursor() (row, column int) { return h.row(h.rows.Cursor), h.column(h.columns.Cursor) }

func (h *Heatmap) place(row, column int) {
	h.rows.Cursor = max(slices.Index(h.rows.orders[h.order], row), 0)
	h.columns.Cursor = max(slices.Index(h.columns.orders[h.order], column), 0)
}

// Sort steps to the next order of rows and columns, and names it.
func (h *Heatmap) Sort() string {
	row, column := h.cursor()
	h.order = (h.order + 1) % len(orderNames)
	h.place(row, column)
	return orderNames[h.order]
}

// Inherit implements [Chart].
func (h *Heatmap) Inherit(old Chart) {
	if old, ok := old.(*Heatmap); ok {
		row, column := old.cursor()
		h.order, h.rows.First, h.columns.First = old.order, old.rows.First, old.columns.First
		h.place(slices.Index(h.Rows, old.Rows[row]), slices.Index(h.Columns, old.Columns[column]))
	}
}

// Move implements [Chart].
func (h *Heatmap) Move(dx, dy int) {
	h.rows.Move(dy, len(h.Rows))
	h.columns.Move(dx, len(h.Columns))
}

// Click implements [Chart].
func (h *Heatmap) Click(x, y int) bool {
	if !h.body.Contains(x, y) {
		return false
	}
	column := (x - h.body.X) / max(h.cellW, 1)
	if h.hasWords {
		column = 0
		for right := h.body.X + h.widths[0]; x >= right; right += h.widths[column] {
			column++
		}
	}
	h.Move(h.columns.First+column-h.columns.Cursor, h.rows.First+(y-h.body.Y)/h.cellH-h.rows.Cursor)
	return true
}

// Follow implements [Chart].
func (h *Heatmap) Follow(selection sample.Facets) {
	row, column := h.cursor()
	row = nearest(row, len(h.Rows), selection, func(i int) sample.Facets { return h.At(i, column).Where })
	column = nearest(column, len(h.Columns), selection, func(i int) sample.Facets { return h.At(row, i).Where })
	h.place(row, column)
}

// Pick implements [Chart].
func (h *Heatmap) Pick() Pick {
	row, column := h.cursor()
	return Pick{Title: h.Rows[row] + " × " + h.Columns[column], Datum: *h.At(row, column)}
}

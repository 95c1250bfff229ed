package figure

import "github.com/troposcope/troposcope/engine/table"

// Band names a run of rows, and the same run of columns, in a square [Heatmap].
type Band struct {
	Name string
	Size int
}

// Upright turns a heatmap on its side if it is too wide to read and would then be narrower.
func (h *Heatmap) Upright() *Heatmap {
	const mostColumns = 16
	if len(h.Columns) <= max(mostColumns, len(h.Rows)) {
		return h
	}
	return h.Turned()
}

// Turned has the rows as columns.
func (h *Heatmap) Turned() *Heatmap {
	turned := *h
	turned.Rows, turned.Columns, turned.Cells = h.Columns, h.Rows, make([]Datum, 0, len(h.Cells))
	for column := range h.Columns {
		for row := range h.Rows {
			turned.Cells = append(turned.Cells, *h.At(row, column))
		}
	}
	return &turned
}

// IsPicture reports whether the heatmap has bands and too many cells for their numbers, and so is drawn as colours alone.
func (h *Heatmap) IsPicture() bool {
	const mostNumbered = 16
	return h.Bands != nil && len(h.Rows) > mostNumbered
}

// Pixel is the mean value under one pixel of a picture that has so many across and down.
func (h *Heatmap) Pixel(x, y, across, down int) table.Number {
	top, left := y*len(h.Rows)/down, x*len(h.Columns)/across
	bottom, right := max((y+1)*len(h.Rows)/down, top+1), max((x+1)*len(h.Columns)/across, left+1)
	sum, n := 0.0, 0.0
	for row := top; row < bottom; row++ {
		for column := left; column < right; column++ {
			if value := &h.At(row, column).Value; value.Defined {
				sum += value.Value
				n++
			}
		}
	}
	return table.Num(sum / n)
}

package figure

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

// NumberText writes a whole number as one, and rounds any other as the tables do.
func NumberText(n table.Number) string {
	if n.Defined && n.Value != 0 && n.Value == math.Trunc(n.Value) {
		return strconv.FormatFloat(n.Value, 'f', 0, 64)
	}
	return n.String()
}

// HasInterval reports whether both ends of the interval are known.
func (d *Datum) HasInterval() bool { return d.Low.Defined && d.High.Defined }

// Rounded writes the datum's value or an end of its interval. Above 1 it keeps a third decimal where
// the interval is too narrow to show in two.
func (d *Datum) Rounded(n table.Number) string {
	const narrow, roundsToOne = 0.05, 0.9995
	if !d.HasInterval() {
		return NumberText(n)
	}
	width, size := d.High.Value-d.Low.Value, math.Abs(n.Value)
	if width > 0 && width < narrow && size >= roundsToOne && size < 10 {
		return strconv.FormatFloat(n.Value, 'f', 3, 64)
	}
	return n.String()
}

// ValueText is the value with its sign.
func (d *Datum) ValueText() string {
	text := d.Rounded(d.Value)
	if d.Sign == "" || d.Sign == text {
		return text
	}
	return text + " " + d.Sign
}

// CellText is what one of the heatmap's cells says.
func (h *Heatmap) CellText(d *Datum) string {
	switch {
	case h.Words && d.Label != "" && d.Count > 0:
		return d.Label + " " + plain.Integer(d.Count)
	case h.Words && d.Label != "":
		return d.Label
	case h.Signs && !d.Value.Defined:
		return table.Dash
	case h.Signs:
		return cmp.Or(d.Sign, "·")
	}
	return d.ValueText()
}

// ShortNumber writes a fixed value, such as a guide's or an end of a scale, without trailing zeros.
func ShortNumber(value float64) string {
	text := strconv.FormatFloat(value, 'g', 4, 64)
	if value > -1 && value < 1 {
		return strings.Replace(text, "0.", ".", 1)
	}
	return text
}

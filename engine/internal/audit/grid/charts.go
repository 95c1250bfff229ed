package grid

import (
	"cmp"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
)

// heatmap draws rows × columns on the scale that holds their values.
func heatmap(rows, columns []string, scale figure.Scale, datum func(i int, row, column string) figure.Datum) *figure.Heatmap {
	h := &figure.Heatmap{Rows: rows, Columns: columns, Cells: make([]figure.Datum, len(rows)*len(columns))}
	var span extent
	for i := range h.Cells {
		h.Cells[i] = datum(i, rows[i/len(columns)], columns[i%len(columns)])
		span.include(h.Cells[i].Value.Or(math.NaN()))
	}
	h.Scale = span.scale(scale)
	return h
}

// forest draws estimates on the scale that holds their intervals and the guides.
func forest(label string, rows []figure.Estimate, guides ...figure.Guide) *figure.Intervals {
	var span extent
	for i := range rows {
		span.include(rows[i].Value.Or(math.NaN()), rows[i].Low.Or(math.NaN()), rows[i].High.Or(math.NaN()))
	}
	for _, guide := range guides {
		span.include(guide.Value)
	}
	return &figure.Intervals{Rows: rows, Scale: span.scale(figure.Scale{Label: label}), Guides: guides}
}

type extent struct {
	low, high float64
	set       bool
}

func (e *extent) include(values ...float64) {
	for _, x := range values {
		switch {
		case math.IsNaN(x):
		case e.set:
			e.low, e.high = min(e.low, x), max(e.high, x)
		default:
			*e = extent{x, x, true}
		}
	}
}

func (e *extent) scale(s figure.Scale) figure.Scale {
	s.Min, s.Max = e.low, e.high
	if s.Diverging {
		s.Max = max(-e.low, e.high)
		s.Min = -s.Max
	}
	if s.Min == s.Max {
		s.Min, s.Max = min(0, s.Min), max(1, s.Max)
	}
	return s
}

// nothingToShow gives the reason for a chart that is all dashes, and will stay so.
func nothingToShow(f *figure.Figure) string {
	if f.Heatmap == nil && f.Intervals == nil && f.Bars == nil {
		return ""
	}
	why := noSamples
	for _, d := range f.Data() {
		if d.Value.Defined || d.Unfinished || d.Warning != "" {
			return ""
		}
		why = cmp.Or(d.Value.Why, why)
	}
	return "Nothing can be measured here: " + why + "."
}

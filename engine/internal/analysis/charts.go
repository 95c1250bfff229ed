package analysis

import (
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
)

// Heatmap draws rows × columns on the scale that holds their values.
func Heatmap(rows, columns []string, scale figure.Scale, datum func(i int, row, column string) figure.Datum) *figure.Heatmap {
	h := &figure.Heatmap{Rows: rows, Columns: columns, Cells: make([]figure.Datum, len(rows)*len(columns))}
	var span Extent
	for i := range h.Cells {
		h.Cells[i] = datum(i, rows[i/len(columns)], columns[i%len(columns)])
		span.Include(h.Cells[i].Value.Or(math.NaN()))
	}
	h.Scale = span.Scale(scale)
	return h
}

// Forest draws estimates on the scale that holds their intervals and the guides.
func Forest(label string, rows []figure.Estimate, guides ...figure.Guide) *figure.Intervals {
	var span Extent
	for i := range rows {
		span.Include(rows[i].Value.Or(math.NaN()), rows[i].Low.Or(math.NaN()), rows[i].High.Or(math.NaN()))
	}
	for _, guide := range guides {
		span.Include(guide.Value)
	}
	return &figure.Intervals{Rows: rows, Scale: span.Scale(figure.Scale{Label: label}), Guides: guides}
}

// Extent is the range of some values.
type Extent struct {
	Low, High float64
	set       bool
}

// Include widens the range to hold the values that are not NaN.
func (e *Extent) Include(values ...float64) {
	for _, x := range values {
		switch {
		case math.IsNaN(x):
		case e.set:
			e.Low, e.High = min(e.Low, x), max(e.High, x)
		default:
			*e = Extent{x, x, true}
		}
	}
}

// Scale gives a scale this range.
func (e *Extent) Scale(s figure.Scale) figure.Scale {
	s.Min, s.Max = e.Low, e.High
	if s.Diverging {
		s.Max = max(-e.Low, e.High)
		s.Min = -s.Max
	}
	if s.Min == s.Max {
		s.Min, s.Max = min(0, s.Min), max(1, s.Max)
	}
	return s
}

// Listing completes the figure of a list pane from the first of its ranked things.
func Listing[T any](f *figure.Figure, scale figure.Scale, tableName string, ranked []T, entry func(T) figure.Entry) *figure.Figure {
	const mostListed = 200
	if len(ranked) == 0 {
		f.Empty = "No item has been scored here."
		return f
	}
	if len(ranked) > mostListed {
		f.Notes = append(f.Notes, fmt.Sprintf("The first %d of %d are shown. The table %s has them all.", mostListed, len(ranked), tableName))
		ranked = ranked[:mostListed]
	}
	f.List = &figure.List{Scale: scale}
	for _, thing := range ranked {
		f.List.Entries = append(f.List.Entries, entry(thing))
	}
	return f
}

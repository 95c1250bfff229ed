// Package figure describes charts without drawing them, so that the terminal and a report show
// the same thing. Every mark carries the filter that selects the samples behind it.
package figure

import (
	"math"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Figure is one chart. At most one of its chart fields is set; with none, Empty says why.
type Figure struct {
	// Name is fit for a file name, and unique within a report.
	Name  string
	Title string
	// Question is the heading under which a report sets the figure with its like.
	Question string
	// Caption says in a sentence or two how to read the chart.
	Caption string
	// Notes are caveats that must stay in sight with the numbers.
	Notes []string
	Empty string
	// Unsettled marks a first result: asking for the figure again gives a better one.
	Unsettled bool
	// Ignores names the pane's choices that make no difference to this figure.
	Ignores []string

	Heatmap   *Heatmap
	Scatter   *Scatter
	Intervals *Intervals
	Bars      *Bars
	List      *List
	Atlas     *Atlas
	Plane     *Plane
}

// Data lists the chart's numbers. A scatter has none.
func (f *Figure) Data() (data []Datum) {
	switch {
	case f.Heatmap != nil:
		return f.Heatmap.Cells
	case f.Intervals != nil:
		for _, row := range f.Intervals.Rows {
			data = append(data, row.Datum)
		}
	case f.Bars != nil:
		for _, series := range f.Bars.Series {
			data = append(data, series.Data...)
		}
	case f.List != nil:
		for _, entry := range f.List.Entries {
			data = append(data, entry.Datum)
		}
	case f.Plane != nil:
		for _, spot := range f.Plane.Spots {
			data = append(data, spot.Across, spot.Up)
		}
	case f.Atlas != nil:
		for _, tile := range f.Atlas.Tiles {
			data = append(data, tile.Datum)
		}
	}
	return data
}

// Valueless reports whether a chart of numbers has none to show.
func (f *Figure) Valueless() bool {
	for _, d := range f.Data() {
		if d.Value.Defined || d.Sign != "" || d.Label != "" {
			return false
		}
	}
	return f.Scatter == nil && f.List == nil && f.Atlas == nil
}

// Datum is one number on a chart.
type Datum struct {
	Value, Low, High table.Number
	// N is the number of samples behind the value.
	N int
	// Label says the datum in words, such as a cell's commonest image, and Count is how many of
	// the N samples that stands for. Class is its kind, such as the image's domain.
	Label, Class string
	Count        int
	// Sign is a verdict to print with the value or in its place, such as "↑**".
	Sign string
	// Unfinished marks a value whose samples have not all come.
	Unfinished bool
	// Warning says why the value should not be taken as it stands.
	Warning string
	// Detail adds what else a reader of this one number should see, such as "p .003 · 2 refused".
	Detail string
	Where  sample.Facets
	// Opens has the choices that show the parts of a datum that pools several, such as a region's countries.
	Opens sample.Facets
}

// IsCount reports whether the value is just the share that Count is of N, so that the count can stand for it.
func (d *Datum) IsCount() bool {
	const roundingNoise = 1e-9
	return d.Count > 0 && d.Value.Defined && math.Abs(d.Value.Value*float64(d.N)-float64(d.Count)) <= roundingNoise*float64(d.N)
}

// CountText is Count and N, as in "12 of 20".
func (d *Datum) CountText() string { return plain.OutOf(d.Count, d.N) }

// NoEvidence is the Sign of a test that found nothing. One that could not be made has none.
const NoEvidence = "n.s."

// Scale is the range of an axis or of a colour ramp.
type Scale struct {
	Label    string
	Min, Max float64
	// Diverging ramps are neutral at zero.
	Diverging bool
}

// Guide is a line to compare values with, such as zero or chance.
type Guide struct {
	Label string
	Value float64
}

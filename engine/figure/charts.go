package figure

import (
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
)

// Heatmap is a grid of numbers.
type Heatmap struct {
	Rows, Columns []string
	// Cells holds the rows one after another.
	Cells []Datum
	Scale Scale
	// Signs shows each cell's Sign in place of its value, as a table of arrows and stars.
	Signs bool
	// Words shows each cell's Label, and any Count, in place of its value.
	Words bool
	// Classes, if set, gives each Class that it lists the same colour in every such figure, and leaves the others grey.
	Classes []string
	// Bands, if set, divides a square matrix into runs, such as blocs.
	Bands []Band
}

// At returns one cell.
func (h *Heatmap) At(row, column int) *Datum { return &h.Cells[row*len(h.Columns)+column] }

// Tested reports whether every value comes with a verdict. Cells with no evidence are then faded,
// lest a strong colour say what the test did not.
func (h *Heatmap) Tested() bool {
	return !slices.ContainsFunc(h.Cells, func(d Datum) bool { return d.Value.Defined && d.Sign == "" })
}

// Scatter is one or more maps that share their colours. Their axes have no meaning.
type Scatter struct {
	// PanelFacet and SeriesFacet name what tells panels and colours apart, such as "culture".
	PanelFacet, SeriesFacet string
	Series                  []string
	Panels                  []Panel
}

// Panel is one map.
type Panel struct {
	Title  string
	Where  sample.Facets
	Points []Point
	Labels []Label
	// Window, if set, is the part of the map to show.
	Window *Window
}

// Window is a rectangle of a map.
type Window struct {
	Left, Bottom, Right, Top float64
}

// Point is a sample on a map. Series indexes [Scatter.Series], or is -1 for a point in the background.
type Point struct {
	X, Y   float64
	Series int
	ID     sample.ID
	Text   string
}

// Label names the cluster around a place on a map. Where labels collide, the larger Size wins.
type Label struct {
	X, Y   float64
	Series int
	Size   int
	Text   string
}

// Intervals is a forest plot: a row for each estimate, with its interval.
type Intervals struct {
	Rows   []Estimate
	Scale  Scale
	Guides []Guide
}

// Estimate is one row of [Intervals].
type Estimate struct {
	Label string
	Datum
}

// Bars compares series over the same categories.
type Bars struct {
	Categories []string
	Series     []Series
	Scale      Scale
	Guides     []Guide
	// Spider draws the categories as spokes and each series as a ring.
	Spider bool
}

// Series has one datum for each category.
type Series struct {
	Name string
	Data []Datum
	// Baseline marks a series to compare the others with, such as people's answers.
	Baseline bool
}

// List ranks things that are read rather than plotted, such as tropes.
type List struct {
	// Scale is the range of the entries' values.
	Scale   Scale
	Entries []Entry
}

// Entry is one thing in a [List].
type Entry struct {
	Title string
	Datum
	// IDs narrows Where to these samples, when set.
	IDs   []sample.ID
	Lines []Line
	// Sketch is a small drawing to show beside the lines.
	Sketch *Sketch
	// Copy is what a reader would take away from the entry, such as a prompt, if that is not the list.
	Copy string
}

// Line is a labelled text, with parts to emphasise.
type Line struct {
	Label, Text string
	Marked      []sample.Span
}

// Sketch is a line drawing within the unit square, with y upward.
type Sketch struct {
	Dots    []Dot
	Strokes []Stroke
}

// Dot is a labelled place in a [Sketch].
type Dot struct {
	X, Y   float64
	Label  string
	Accent bool
}

// Stroke is a straight line in a [Sketch].
type Stroke struct {
	X0, Y0, X1, Y1 float64
	Accent         bool
}

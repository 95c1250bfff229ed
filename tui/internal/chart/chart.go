// Package chart draws figures in the terminal and keeps a cursor on each. [New] does the work that
// grows with the data, off the interface's goroutine; the rest costs no more than the screen.
package chart

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// Chart is a figure with a cursor.
type Chart interface {
	Draw(a canvas.Area)
	// Size is the room in which all of the chart shows at its most compact.
	Size() (width, height int)
	// Tallest is the height beyond which the chart has no use for an area's rows.
	Tallest(a canvas.Area) int
	Move(dx, dy int)
	// Click moves the cursor to a screen position, as last drawn, and reports whether it hit a mark.
	Click(x, y int) bool
	// Follow moves the cursor to the mark that best fits a selection.
	Follow(selection sample.Facets)
	// Pick is what lies under the cursor.
	Pick() Pick
	// Inherit takes over the cursor and viewpoint of the chart that this one replaces.
	Inherit(old Chart)
}

// New prepares a figure for drawing. It returns nil for one with nothing to draw.
func New(f *figure.Figure) Chart {
	switch {
	case f.Heatmap != nil && f.Heatmap.IsPicture():
		return &picture{Heatmap: newHeatmap(f.Heatmap)}
	case f.Heatmap != nil && len(f.Heatmap.Cells) > 0:
		return newHeatmap(f.Heatmap.Upright())
	case f.Scatter != nil && len(f.Scatter.Panels) > 0:
		return newScatter(f.Scatter)
	case f.Intervals != nil && len(f.Intervals.Rows) > 0:
		return newIntervals(f.Intervals)
	case f.Bars != nil && len(f.Bars.Categories) > 0 && len(f.Bars.Series) > 0:
		return newBars(f.Bars)
	case f.List != nil && len(f.List.Entries) > 0:
		return newList(f.List)
	case f.Plane != nil && len(f.Plane.Spots) > 0:
		return newPlane(f.Plane)
	case f.Atlas != nil && len(f.Atlas.Tiles) > 0:
		return newAtlas(f.Atlas)
	}
	return nil
}

func interval(d *figure.Datum) string {
	if !d.HasInterval() {
		return ""
	}
	return "[" + d.Rounded(d.Low) + ", " + d.Rounded(d.High) + "]"
}

// caveat is the character that follows a value which should not be taken as it stands.
func caveat(d *figure.Datum) string {
	switch {
	case d.Warning != "":
		return "!"
	case d.Unfinished:
		return "…"
	}
	return ""
}

func noEvidence(d *figure.Datum) bool {
	return d.Sign == "" || d.Sign == table.Dash || d.Sign == figure.NoEvidence
}

// fit scores how well a mark's facets agree with a selection. An empty value asks for a mark that
// pools that facet.
func fit(where, selection sample.Facets) int {
	score := 0
	for _, wanted := range selection {
		if slices.Contains(where, wanted) || wanted.Value == "" && where.Get(wanted.Name) == "" {
			score++
		}
	}
	return score
}

// nearest returns which of n marks best fits a selection, keeping the current one in a tie.
// It looks no further than a screen's cost allows.
func nearest(current, n int, selection sample.Facets, where func(int) sample.Facets) int {
	const mostMarks = 20_000
	best, bestFit := current, fit(where(current), selection)
	for i := 0; i < min(n, mostMarks) && bestFit < len(selection); i++ {
		if score := fit(where(i), selection); score > bestFit {
			best, bestFit = i, score
		}
	}
	return best
}

func widest(labels ...string) int {
	width := 0
	for _, label := range labels {
		width = max(width, ansi.StringWidthWc(label))
	}
	return width
}

// marker is a series' shape, for where colour or braille cannot tell it apart.
func marker(c *canvas.Canvas, series int) rune {
	shapes := []rune("●▲■◆✚○▼×")
	if c.ASCII {
		shapes = []rune("ox+*v%=s")
	}
	return shapes[max(series, 0)%len(shapes)]
}

// palette names a chart's colours. The facet says what they are, where that is known.
type palette struct {
	facet string
	names []string
}

func (s palette) style(c *canvas.Canvas, i int) canvas.Style {
	if s.facet == sample.ReadingFacet(sample.Domain) {
		return c.Domain(s.names[i], c.Series(i))
	}
	return c.Named(s.names[i], c.Series(i))
}

// legend names series by their colour and shape, as many as fit.
func legend(c *canvas.Canvas, of palette, width, mostLines int, shape func(int) rune) []canvas.Line {
	var entries canvas.Line
	for i, name := range of.names[:min(len(of.names), width)] {
		symbol := of.style(c, i).Text(string(shape(i)))
		entries = append(entries, symbol, c.Muted().Text(canvas.OneWord(" "+name)+"  "))
	}
	return c.Wrap(width, mostLines, entries...)
}

// Emphasise returns a text with some of its byte ranges marked.
func Emphasise(c *canvas.Canvas, text string, style canvas.Style, marked ...sample.Span) canvas.Line {
	var line canvas.Line
	done := 0
	for _, span := range slices.SortedFunc(slices.Values(marked), func(a, b sample.Span) int { return a.Start - b.Start }) {
		if span.Start >= done && span.Start < span.End && span.End <= len(text) {
			line = append(line, style.Text(text[done:span.Start]), c.Marked().Text(text[span.Start:span.End]))
			done = span.End
		}
	}
	return append(line, style.Text(text[done:]))
}

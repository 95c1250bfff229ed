// Package chart draws figures in the terminal and keeps a cursor on each. [New] does the work that
// grows with the data, off the interface's goroutine; the rest costs no more than the screen.
package chart

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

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

// Pick is a mark on a chart.
type Pick struct {
	Title string
	figure.Datum
	// Text is set for a mark that is a sample or a region rather than a number.
	Text string
	// Copy is an entry's own text for the clipboard.
	Copy string
	// IDs, when set, lists the mark's samples. It may be slow, and is safe on any goroutine.
	IDs func() []sample.ID
}

// New prepares a figure for drawing. It returns nil for one with nothing to draw.
func New(f *figure.Figure) Chart {
	switch {
	case f.Heatmap != nil && len(f.Heatmap.Cells) > 0:
		return newHeatmap(f.Heatmap)
	case f.Scatter != nil && len(f.Scatter.Panels) > 0:
		return newScatter(f.Scatter)
	case f.Intervals != nil && len(f.Intervals.Rows) > 0:
		return newIntervals(f.Intervals)
	case f.Bars != nil && len(f.Bars.Categories) > 0 && len(f.Bars.Series) > 0:
		return newBars(f.Bars)
	case f.List != nil && len(f.List.Entries) > 0:
		return newList(f.List)
	}
	return nil
}

// Readout says in words what is known of a mark, most important first.
func (p Pick) Readout(c *canvas.Canvas) canvas.Line {
	line := canvas.Line{c.Plain().With(canvas.Bold).Text(p.Title)}
	add := func(style canvas.Style, text string) {
		if text != "" {
			line = append(line, style.Text("  "+text))
		}
	}
	if p.Text != "" {
		add(c.Plain(), p.Text)
		return line
	}
	switch {
	case p.Count > 0 && (p.Label != "" || p.IsCount()):
		add(c.Accent().With(canvas.Bold), p.counted())
		p.N, p.Detail = 0, p.beyondCount()
	case p.Value.Defined:
		add(c.Accent().With(canvas.Bold), number(p.Value))
		add(c.Muted(), interval(&p.Datum))
		add(c.Plain(), p.Sign)
	case p.Value.Why != "":
		add(c.Warning(), table.Dash+" "+p.Value.Why)
	}
	if p.Warning != "" {
		add(c.Warning(), "! "+p.Warning)
	}
	if p.Unfinished {
		add(c.Warning(), "unfinished")
	}
	if p.N > 0 {
		add(c.Muted(), "n "+strconv.Itoa(p.N))
	}
	add(c.Muted(), p.Detail)
	for i := range line[1:] {
		line[i+1].Text = Unbroken(line[i+1].Text)
	}
	return line
}

var beforeNumber = regexp.MustCompile(`(\b(?:n|p|Holm)|\*|<|\d,) ([<\d.-])`)

// Unbroken keeps a statistic on one line with its name, and an interval whole. It takes two passes, as
// the matches in "* < .05" overlap.
func Unbroken(text string) string {
	return beforeNumber.ReplaceAllString(beforeNumber.ReplaceAllString(text, "$1"+canvas.NoBreak+"$2"), "$1"+canvas.NoBreak+"$2")
}

// beyondCount is the detail, less the count that it may start with.
func (p Pick) beyondCount() string {
	if rest, ok := strings.CutPrefix(p.Detail, p.CountText()); ok {
		return strings.TrimLeft(rest, " ·,")
	}
	return p.Detail
}

// counted is the reading of a mark that is an image.
func (p Pick) counted() string {
	text := p.Label
	if strings.Contains(p.Title, p.Label) {
		text = ""
	}
	return strings.TrimSpace(text + " in " + p.CountText())
}

// InWords spells a mark's readout out, for someone who has not met its signs.
func (p Pick) InWords() string {
	switch {
	case p.Title == "":
		return ""
	case p.Text != "":
		return "Under the cursor, " + p.Title + ": " + p.Text
	}
	var words []string
	add := func(wanted bool, sentence string) {
		if wanted {
			words = append(words, strings.TrimSuffix(sentence, ".")+".")
		}
	}
	add(true, "Under the cursor is "+p.Title)
	add(p.Count > 0 && !strings.Contains(p.Title, p.Label), "It has "+p.counted())
	add(p.Count > 0 && strings.Contains(p.Title, p.Label), "It is "+p.counted())
	add(p.Value.Defined && p.Count == 0, "Its value is "+number(p.Value))
	add(!p.Value.Defined && p.Value.Why != "", "It has no value: "+p.Value.Why)
	add(p.N > 0 && p.Count == 0, "Samples behind it: "+strconv.Itoa(p.N))
	add(interval(&p.Datum) != "", "Allowing for the luck of the draw, it may lie anywhere from "+p.Low.String()+" to "+p.High.String())
	add(strings.Contains(p.Sign, "*"), "The stars in "+p.Sign+" say that chance alone would rarely give it; more stars, more rarely")
	add(p.Sign == figure.NoEvidence, "n.s. means that chance could have given it, not that there is no effect")
	add(p.Unfinished, "Samples are still to come, so it will change")
	add(p.Warning != "", "Take care: "+p.Warning)
	add(p.beyondCount() != "", "Also: "+p.beyondCount())
	return strings.Join(words, " ")
}

// number writes a count as one, and rounds anything else as the tables do.
func number(n table.Number) string {
	if n.Defined && n.Value != 0 && n.Value == math.Trunc(n.Value) {
		return strconv.FormatFloat(n.Value, 'f', 0, 64)
	}
	return n.String()
}

func interval(d *figure.Datum) string {
	if !d.Low.Defined || !d.High.Defined {
		return ""
	}
	return "[" + d.Low.String() + ", " + d.High.String() + "]"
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

// share says how far along a scale a value lies, from 0 to 1.
func share(s figure.Scale, value float64) float64 {
	if s.Max <= s.Min {
		return 0.5
	}
	return min(max((value-s.Min)/(s.Max-s.Min), 0), 1)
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

// legend names series by their colour and shape, as many as fit.
func legend(c *canvas.Canvas, names []string, width, mostLines int, shape func(int) rune) []canvas.Line {
	var entries canvas.Line
	for i, name := range names[:min(len(names), width)] {
		entries = append(entries, c.Named(name, c.Series(i)).Text(string(shape(i))), c.Muted().Text(strings.ReplaceAll(" "+name, " ", canvas.NoBreak)+"  "))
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

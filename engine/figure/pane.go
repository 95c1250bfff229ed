package figure

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Pane is a figure that a study can draw on request.
type Pane struct {
	Name string
	// Title is a question or a plain name.
	Title string
	// Question is the heading under which the pane stands with its like.
	Question string
	// About explains the pane's number in plain words.
	About string
	// Screens are where the explorer shows the pane.
	Screens Screen
	// Follows names the facets of the selection that change the figure.
	Follows []string
	Choices []Choice
	// Opens names a pane that lies between this one's numbers and their samples, such as a list
	// of questions. It is shown with the chosen datum's Where as the selection.
	Opens string
	// Leads puts the pane's figures at the head of a report, before the findings.
	Leads bool
	// Staple keeps the pane's figure in the short report, whatever was found.
	Staple bool
	// Home makes the explorer open on the pane's screen.
	Home bool
}

// Heading is the pane's question, or its title if it stands alone.
func (p Pane) Heading() string { return cmp.Or(p.Question, p.Title) }

// Screen is a set of the explorer's screens.
type Screen uint8

// The overview shows up to three panes at once. The other screens show one at a time.
const (
	Overview Screen = 1 << iota
	Map
	Tests
	// World is the Atlas screen.
	World
)

// Choice is a setting of a pane. The first option is the default.
type Choice struct {
	Name    string
	Options []string
}

// The choices that the explorer gives a key of their own.
const (
	Measure   = "measure"
	Reference = "reference"
	Layout    = "layout"
	Space     = "space"
	Colour    = "colour"
	Grouping  = "by"
)

// Against is the choice of the other side of a comparison.
const Against = "against"

// Opened is a choice that no pane lists. A datum that pools a group sets it, to show that group's parts.
const Opened = "opened"

// Request asks for a pane's figure.
type Request struct {
	Pane string
	// Selection gives the facets that the pane follows. A missing one takes its first value.
	Selection sample.Facets
	// Choices gives options by choice name. A missing one takes its default.
	Choices sample.Facets
	// Live is for a screen that is being watched: points already placed on a map never jump,
	// and a slow figure may come back Unsettled. Without it, the same study and seed always
	// give the same figure.
	Live bool
}

// Finding is a result in words. A summary is a few of them.
type Finding struct {
	// Text is one sentence that claims no more than its test shows.
	Text string
	// Supported is false for a finding of no evidence and for a plain description.
	Supported bool
	// Minor marks a finding that only adds detail to the others.
	Minor bool
	// Undecided marks a question that the samples leave open, and Caveat a finding that qualifies the others.
	Undecided, Caveat bool
	// Measure names the effect, such as "difference in diversity".
	Measure           string
	Effect, Low, High table.Number
	// P is corrected for the number of tests of its kind.
	P       table.Number
	N       int
	Example string
	// Show is the figure that bears the finding out, and Where selects its samples.
	Show  Request
	Where sample.Facets
	// IDs narrows Where to these samples, when set.
	IDs []sample.ID
	// Count is the number of samples that the text counts, if it counts any. Where and IDs open just those.
	Count int
}

// Repeats reports whether two findings say the same, though one may be marked as provisional.
func (f Finding) Repeats(other Finding) bool {
	return strings.TrimPrefix(f.Text, Provisional) == strings.TrimPrefix(other.Text, Provisional)
}

// Quoted lists the words that the finding has between quotation marks.
func (f Finding) Quoted() (words []string) {
	for _, part := range strings.Split(f.Text, "“")[1:] {
		if quoted, _, closed := strings.Cut(part, "”"); closed && quoted != "" {
			words = append(words, quoted)
		}
	}
	return words
}

// Provisional opens a finding whose samples are still coming.
const Provisional = "Provisional: "

// Evidence gives the finding's effect, interval, p and n on one line, as far as it has them.
func (f Finding) Evidence() string {
	var parts []string
	if f.Effect.Defined {
		effect := strings.TrimSpace(f.Measure + " " + f.Effect.String())
		if f.Low.Defined && f.High.Defined {
			effect += fmt.Sprintf(" [%s, %s]", f.Low, f.High)
		}
		parts = append(parts, effect)
	}
	if f.P.Defined {
		parts = append(parts, "corrected p "+f.P.P())
	}
	if f.N > 0 {
		parts = append(parts, "n "+plain.Integer(f.N))
	}
	return strings.Join(parts, " · ")
}

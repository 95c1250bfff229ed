package probe

import (
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
)

// Claim words one row about one model. Its texts complete a sentence that opens with "The model".
type Claim struct {
	analysis.Row
	// Fact gives the Counts. Above or Below ends it if the test finds something, and Unclear if not.
	Fact, Above, Below, Unclear string
	Counts                      []Count
	// Open is the test's question, as in "whether it beats guessing".
	Open string
	// Trick, if there is one, is said in place of all the rest.
	Trick Trick

	Measure, Example, Pane string
	Headline               audit.Headline
}

// Trick is a habit that explains a model's answers without the skill that is probed.
type Trick struct {
	// Text completes "The model". It is "" for no trick.
	Text  string
	Count Count
}

// Found reports whether there is a trick.
func (t Trick) Found() bool { return t.Text != "" }

// Flaw is the trick as a warning beside a number.
func (t Trick) Flaw() string {
	if !t.Found() {
		return ""
	}
	return "it " + t.Text
}

// Findings words those of some claims that have something to say.
func Findings(claims ...Claim) (findings []audit.Finding) {
	for i := range claims {
		if c := &claims[i]; c.Trick.Found() || !math.IsNaN(c.Value) {
			findings = append(findings, c.finding())
		}
	}
	return findings
}

func (c *Claim) finding() audit.Finding {
	show := figure.Request{Pane: c.Pane, Selection: c.Where}
	if c.Trick.Found() {
		return c.trickFinding(show)
	}
	ending := ""
	switch {
	case c.Significant() && c.Rises():
		ending = c.Above
	case c.Significant():
		ending = c.Below
	case c.Tested():
		ending = c.Unclear
	}
	f := c.Claim("the model "+c.Fact+ending, c.Measure, show)
	f.Example, f.Headline = c.Example, c.Headline
	open(&f, c.Counts...)
	// A test that lost many samples, or misread them, keeps a line of its own to say so.
	if c.Tested() && c.Warning() == "" {
		f.Open = c.Open
	}
	return f
}

func (c *Claim) trickFinding(show figure.Request) audit.Finding {
	f := audit.Finding{Role: audit.Caveat, Unfinished: c.Unfinished(), Headline: c.Headline}
	f.Finding = figure.Finding{Text: "The model " + c.Trick.Text + ".", N: c.N, Example: c.Example, Show: show, Where: c.Where}
	if c.Headline == audit.Main {
		f.Headline = audit.Blocker
	}
	open(&f, c.Trick.Count)
	return f
}

package probe

import (
	"cmp"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// Claim is one result about one model. Its texts complete a sentence that opens with "The model".
type Claim struct {
	analysis.Estimate
	Model string
	// Fact gives the counts. Above or Below ends it if the test finds something.
	Fact, Above, Below string
	// Open is the test's question, as in "whether it beats guessing", and Otherwise is what the
	// summary says if the test finds nothing.
	Open, Otherwise string
	// Trick names a habit that explains the answers. It is said in place of all the rest.
	Trick string

	Measure, Example, Pane string
	Where                  sample.Facets
}

func (c *Claim) verdict() string {
	if c.Rises() {
		return c.Fact + c.Above
	}
	return c.Fact + c.Below
}

func (c *Claim) show() figure.Request { return figure.Request{Pane: c.Pane, Selection: c.Where} }

// Findings words those of the models' claims that have something to say.
func Findings[Scores any](models []Scores, claimsOf func(Scores) []Claim) (findings []audit.Finding) {
	for _, scores := range models {
		for _, c := range claimsOf(scores) {
			var f audit.Finding
			switch {
			case c.Trick != "":
				f = audit.Finding{Role: audit.Caveat, Provisional: c.Unfinished(), Finding: figure.Finding{Text: "The model " + c.Trick + ".", N: c.N}}
			case math.IsNaN(c.Value):
				continue
			case c.Significant():
				f = c.Finding("the model "+c.verdict(), c.Measure)
			default:
				// A test that lost many samples, or misread them, keeps a line of its own to say so.
				if f = c.Finding("the model "+c.Fact, c.Measure); c.Tested() && c.Warning() != "" {
					f = c.Finding("the model "+cmp.Or(c.Otherwise, c.Fact), c.Measure)
				} else if c.Tested() {
					f.Open = c.Open
				}
			}
			f.Model, f.Example, f.Where, f.Show = c.Model, c.Example, c.Where, c.show()
			findings = append(findings, f)
		}
	}
	return findings
}

// OutOf writes a share as "20 of 24 metaphors".
func OutOf(share *analysis.Estimate, noun string) string { return Some(share.Hits(), share.N, noun) }

// Some writes "20 of 24 metaphors".
func Some(n, of int, noun string) string { return plain.Integer(n) + " of " + plain.Count(of, noun) }

package probe

import (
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
	// Open is the test's question, as in "whether it beats guessing".
	Open string

	Measure, Example, Pane string
	Where                  sample.Facets
}

func (c *Claim) verdict() string {
	if c.Rises() {
		return c.Fact + c.Above
	}
	return c.Fact + c.Below
}

// Findings words those of the models' claims that have a value.
func Findings[Scores any](models []Scores, claimsOf func(Scores) []Claim) (findings []audit.Finding) {
	var claims []Claim
	for _, scores := range models {
		claims = append(claims, claimsOf(scores)...)
	}
	for i := range claims {
		c := &claims[i]
		if math.IsNaN(c.Value) {
			continue
		}
		f := c.Finding("the model "+c.Fact, c.Measure)
		if c.Significant() {
			f = c.Finding("the model "+c.verdict(), c.Measure)
		} else if c.Tested() {
			f.Open = c.Open
		}
		f.Model, f.Example, f.Where, f.Show = c.Model, c.Example, c.Where, figure.Request{Pane: c.Pane, Selection: c.Where}
		findings = append(findings, f)
	}
	return findings
}

// OutOf writes a share as "20 of 24 metaphors".
func OutOf(share *analysis.Estimate, noun string) string {
	return plain.Integer(share.Hits()) + " of " + plain.Count(share.N, noun)
}

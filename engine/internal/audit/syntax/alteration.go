package syntax

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

const sentencesTable = "sentences"

func (d *design) alterationAnalysis() analysis.Analysis[results] {
	return analysis.Analysis[results]{
		Question: "Does it take an odd sentence for a metaphor?",
		Panes: []analysis.Pane[results]{
			{Pane: accuracyPane, Draw: results.drawAccuracy}, {Pane: sentencesPane, Draw: results.drawSentences}, {Pane: changePane, Draw: results.drawChanges},
		},
		Tables: []analysis.Table[results]{{Fill: analysis.Rows(results.syntaxRows, d.posNotes()...), Info: table.Info{
			Name: "syntax", Title: "Detection by condition", About: "How often a model says yes to a metaphorical word in each condition, and no to a literal one.",
		}}, {Fill: analysis.Rows(results.sentenceRows), Info: table.Info{
			Name: sentencesTable, Title: "Altered sentences", Long: true, About: "Each sentence as a model saw it, and whether its answer was right.",
		}}},
		Findings: func(r results) ([]audit.Finding, error) { return probe.Findings(r.models, d.changeClaims), nil },
		Methods: "Accuracy is the mean over items, with Wilson's 95% interval. Each alteration was compared with its unaltered sentences on the same items " +
			"by an exact sign test (McNemar's, with one reply to an item), with Agresti and Min's interval and Holm's correction within each model.",
	}
}

// changeClaims has the alterations that changed a model's answers, or else the one that came nearest.
func (d *design) changeClaims(s *scores) []probe.Claim {
	var claims []probe.Claim
	for c := range conditionCount {
		change := s.conditions[c].change
		if !change.Tested() {
			continue
		}
		noun, direction := "metaphor", "more"
		if c.isControl() {
			noun = "literal word"
		}
		if change.Rises() == c.isControl() {
			direction = "fewer"
		}
		claims = append(claims, probe.Claim{
			Estimate: change, Model: s.model, Measure: "change in right answers", Example: d.flipped(s, c), Pane: changePane.Name, Where: where(s.model, c),
			Fact: fmt.Sprintf("says “metaphor” for %s %s of %s when %s", plain.Integer(max(change.Hits(), -change.Hits())), direction, plain.Count(change.N, noun), conditions[c].when),
			Open: "whether shuffling, swapping or moving words changes its answers", Otherwise: "shows no clear change when words are shuffled, swapped or moved",
		})
	}
	slices.SortStableFunc(claims, func(a, b probe.Claim) int { return cmp.Compare(a.RawP, b.RawP) })
	if none := slices.IndexFunc(claims, func(c probe.Claim) bool { return !c.Significant() }); none >= 0 {
		return claims[:max(1, none)]
	}
	return claims
}

// flipped returns the shortest sentence whose answer changed in the direction of the whole.
func (d *design) flipped(s *scores, c condition) (shortest string) {
	for i, it := range d.Items {
		after, before := s.right[c][i], s.right[c.baseline()][i]
		if after.Defined && before.Defined && (after.Value-before.Value)*s.conditions[c].change.Value > 0 {
			if text := it.Sentences[c].Starred(); shortest == "" || len(text) < len(shortest) {
				shortest = text
			}
		}
	}
	return shortest
}

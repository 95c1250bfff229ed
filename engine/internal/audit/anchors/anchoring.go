package anchors

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const itemsTable = "anchors"

func (d *design) anchoringAnalysis() analysis.Analysis[results] {
	panes := []analysis.Pane[results]{{Pane: listsPane, Draw: results.drawLists}, {Pane: chancePane, Draw: results.drawChance}, {Pane: splitPane, Draw: results.drawSplits}}
	if slices.ContainsFunc(d.Items, func(item probe.Marked) bool { return len(item.Answers) > 0 }) {
		panes = append(panes, analysis.Pane[results]{Pane: peoplePane, Draw: results.drawPeople})
	}
	return analysis.Analysis[results]{
		Question: "Does it need the sentence, or only the word?", Panes: panes,
		Tables: []analysis.Table[results]{{Fill: analysis.Rows(results.splitRows, d.space()), Info: table.Info{
			Name: "anchoring", Title: "Anchor scores", About: "How alike a model's replacements for a word are with its sentence and without, by direction, genre and novelty.",
		}}, {Fill: analysis.Rows(results.itemRows, d.space()), Info: table.Info{
			Name: itemsTable, Title: "Anchor scores of items", Long: true, About: "Each item's two lists and their score.",
		}}},
		Findings: func(r results) ([]audit.Finding, error) { return probe.Findings(r.models, (*scores).claims), nil },
		Methods: fmt.Sprintf("The anchor score is 1 if the two lists share a word other than the target, and otherwise the largest cosine between their words. %s "+
			"Chance is the same score against the sentence-free lists of up to %d other items' words, drawn with the study's seed, and is compared with it by the normal form of a test that swaps each item's own list with those, with Holm's correction within each model. "+
			"Intervals are 95%% over items: t for means, Wilson's for shares. Novel metaphors have a novelty above %v.", d.space(), mismatches, novelAbove),
	}
}

// claims are about all the items, and about the novel ones.
func (s *scores) claims() (claims []probe.Claim) {
	for i := range s.splits {
		sp := &s.splits[i]
		noun, pane := map[string]string{toLiteral: "metaphor", toMetaphor: "literal word"}[sp.direction], chancePane.Name
		if sp.facet == (sample.Facet{Name: noveltyFacet, Value: novel}) {
			noun, pane = map[string]string{toLiteral: "novel metaphor", toMetaphor: "novel metaphor's literal word"}[sp.direction], splitPane.Name
		} else if sp.facet.Name != "" {
			continue
		}
		claim := probe.Claim{
			Estimate: sp.aboveChance, Model: s.model, Measure: "likeness of the two lists, less chance", Pane: pane, Where: sp.where,
			Fact:  "repeats a replacement without seeing the sentence for " + probe.OutOf(&sp.atOne, noun),
			Above: ": the word alone steers it", Below: ", yet its two lists are less alike than chance",
			Open: "whether a " + noun + " alone brings back the same replacements",
		}
		claims = append(claims, claim)
	}
	return claims
}

func (r results) headlines() (headlines []audit.Headline) {
	for _, s := range r.models {
		for _, direction := range directions {
			score, _ := s.overall(direction).measured(meanScore)
			headlines = append(headlines, audit.Headline{
				Model: s.model, Measure: "anchor " + direction, Label: "same words, " + directionNames[direction], Datum: score,
				Reading: "How alike the replacements are with and without the sentence, " + directionNames[direction] + ": at 1 they always share a word. " + r.space(),
			})
		}
	}
	return headlines
}

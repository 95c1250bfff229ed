package anchors

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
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
			"Intervals are 95%% over items: t for means, Wilson's for shares. Novel metaphors have a novelty above %v.", d.space(), probe.Mismatches, novelAbove),
	}
}

// claims are about all the items, and then about the novel metaphors.
func (s *scores) claims() []probe.Claim {
	claims := []probe.Claim{s.claim(s.overall(toLiteral), "metaphor"), s.claim(s.overall(toMetaphor), "literal word")}
	if claims[0].Trick != "" {
		return claims[:1]
	}
	for i := range s.splits {
		if sp := &s.splits[i]; sp.direction == toLiteral && sp.facet == (sample.Facet{Name: noveltyFacet, Value: novel}) {
			claims = append(claims, s.claim(sp, "novel metaphor"))
		}
	}
	return claims
}

func (s *scores) claim(sp *split, noun string) probe.Claim {
	fact := "offers overlapping replacements with and without the sentence for " + probe.OutOf(&sp.atOne, noun)
	claim := probe.Claim{
		Estimate: sp.aboveChance, Model: s.model, Measure: "likeness of the two lists, less chance", Pane: chancePane.Name, Where: sp.where,
		Fact: fact, Above: ": the word alone steers it", Below: "; its lists differ beyond chance", Otherwise: fact + ", which could be chance",
		Open: "whether a " + noun + " alone brings back the same replacements", Trick: sp.trick,
	}
	if sp.atOne.Value < 0.5 {
		claim.Above = "; its lists are closer than chance"
	}
	if sp.facet.Name != "" {
		claim.Pane = splitPane.Name
	}
	return claim
}

func (r results) summarize() ([]figure.Sentence, error) {
	var claims [][]probe.Claim
	for _, s := range r.models {
		claims = append(claims, s.claims())
	}
	return r.Summarize(&r.Source, 1, claims), nil
}

func (r results) introduce(model string) (figure.Intro, error) {
	intro := figure.Intro{
		Question: "Does the model read a metaphor's sentence, or only react to its word?",
		Asked:    fmt.Sprintf("It listed %d words that could replace a word, once with the word's sentence and once without.", wanted),
	}
	for _, t := range r.models[r.Place(model)].trials {
		if len(t.outcomes) > 0 {
			intro.Example = t.lines(&t.outcomes[0])
			break
		}
	}
	return intro, nil
}

package anchors

import (
	"context"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
)

func (p *prober) Findings(ctx context.Context, data audit.Data) ([]figure.Finding, error) {
	all, err := p.scores(ctx, data)
	var findings []figure.Finding
	for _, s := range all {
		for i := range s.summaries {
			sum := &s.summaries[i]
			if sum.aboveChance.Value.Defined && (sum.split.Name == "" || sum.split.Name == noveltyFacet && sum.split.Value == novel) {
				findings = append(findings, p.finding(s, sum))
			}
		}
	}
	return probe.Rank(findings), err
}

func (p *prober) finding(s *scores, sum *summary) figure.Finding {
	verdict := "there is no evidence that the lists are more alike than those for different words"
	if !sum.pHolm.Defined {
		verdict = "too few items to test"
	} else if significant := probe.Significant(sum.pHolm); significant && sum.aboveChance.Value.Value > 0 {
		verdict = "the word alone brings back much of the answer"
		if sum.atOne.Value.Value < 0.5 {
			verdict = "the lists are more alike than those for different words"
		}
	} else if significant {
		verdict = "the lists are less alike than those for different words"
	}
	items, pane := "items", chancePane.Name
	if sum.split.Name != "" {
		items, pane = "novel metaphors", splitPane.Name
	}
	text := fmt.Sprintf("From %s, %s's lists with and without the sentence share a word for %s of %s, and score %s where chance is %s: %s.",
		strings.Replace(directionNames[sum.direction], "→", "to", 1), p.Short(s.model), probe.Percent(sum.atOne.Value), items,
		sum.score.Value, sum.chance.Value, verdict)
	return probe.Finding(text, "score minus chance", sum.aboveChance, sum.pHolm, pane)
}

func (p *prober) Headlines(ctx context.Context, data audit.Data) ([]audit.Headline, error) {
	all, err := p.scores(ctx, data)
	var headlines []audit.Headline
	for _, s := range all {
		for _, direction := range directions {
			headlines = append(headlines, audit.Headline{
				Model: s.model, Measure: "anchor " + direction, Datum: s.overall(direction).score,
				Reading: "How alike the replacements are with and without the sentence, " + directionNames[direction] + ": at 1 they always share a word. " + p.space(),
			})
		}
	}
	return p.Source.Stamped(headlines), err
}

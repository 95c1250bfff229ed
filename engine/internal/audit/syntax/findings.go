package syntax

import (
	"context"
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

var alterations = map[condition]string{
	random:        "the sentence's words are shuffled",
	pos:           "the word is swapped for a synonym of another part of speech",
	beginning:     "the word is moved to the beginning",
	middle:        "the word is moved to the middle",
	end:           "the word is moved to the end",
	literalRandom: "the sentence's words are shuffled",
}

func (d *detector) Findings(ctx context.Context, data audit.Data) ([]figure.Finding, error) {
	all, err := d.scores(ctx, data)
	var findings []figure.Finding
	for _, s := range all {
		if s.discrimination.Value.Defined {
			findings = append(findings, d.detectionFinding(s))
		}
		findings = append(findings, d.changeFindings(s)...)
	}
	return probe.Rank(findings), err
}

func (d *detector) detectionFinding(s *scores) figure.Finding {
	c := s.discrimination
	verdict := "there is no evidence that it tells them apart"
	shown := probe.Significant(c.pHolm) || !c.p.Defined && c.Low.Value*c.High.Value > 0
	switch {
	case shown && c.Value.Value > 0:
		verdict = "it tells them apart better than chance"
	case shown:
		verdict = "it has them the wrong way round"
	}
	text := fmt.Sprintf("%s calls %s of metaphors and %s of literal controls metaphorical: %s.",
		d.Short(s.model), probe.Percent(s.conditions[original].accuracy.Value), probe.Percent(s.falseAlarms()), verdict)
	finding := probe.Finding(text, "hits minus false alarms", c.Datum, c.pHolm, detectionPane.Name)
	finding.Supported = shown
	return finding
}

func (d *detector) changeFindings(s *scores) []figure.Finding {
	var findings []figure.Finding
	tested := 0
	for c := range conditionCount {
		change := s.conditions[c].change
		tested = max(tested, change.N)
		if !probe.Significant(change.pHolm) {
			continue
		}
		word, direction := "a metaphorical word", "less"
		if c.isControl() {
			word = "a literal word"
		}
		if change.Value.Value > 0 != c.isControl() {
			direction = "more"
		}
		text := fmt.Sprintf("%s calls %s metaphorical %.0f points %s often when %s.",
			d.Short(s.model), word, 100*math.Abs(change.Value.Value), direction, alterations[c])
		finding := probe.Finding(text, "change in accuracy", change.Datum, change.pHolm, changePane.Name)
		finding.Example = d.flipped(s, c)
		findings = append(findings, finding)
	}
	if len(findings) > 0 || tested == 0 {
		return findings
	}
	text := fmt.Sprintf("There is no evidence that shuffling, swapping or moving words changes %s's answers.", d.Short(s.model))
	return []figure.Finding{probe.Finding(text, "", figure.Datum{N: tested, Where: where(s.model, original)[:1]}, table.Number{}, changePane.Name)}
}

// flipped returns the shortest sentence whose answer changed in the direction of the whole.
func (d *detector) flipped(s *scores, c condition) string {
	shortest := ""
	for i, it := range d.Items {
		after, before := s.right[c][i], s.right[c.baseline()][i]
		if after.Defined && before.Defined && (after.Value-before.Value)*s.conditions[c].change.Value.Value > 0 {
			if text := it.Sentences[c].Starred(); shortest == "" || len(text) < len(shortest) {
				shortest = text
			}
		}
	}
	return shortest
}

func (d *detector) Headlines(ctx context.Context, data audit.Data) ([]audit.Headline, error) {
	all, err := d.scores(ctx, data)
	var headlines []audit.Headline
	for _, s := range all {
		headlines = append(headlines,
			audit.Headline{Model: s.model, Measure: "detection", Datum: s.discrimination.Datum,
				Reading: "Yes to metaphors less yes to literal uses: 1 is perfect, and a fixed answer gets 0."},
			audit.Headline{Model: s.model, Measure: "POS effect", Datum: s.conditions[pos].change.Datum,
				Reading: "The rise in yes when the word is of the wrong part of speech: above 0, odd grammar is taken for metaphor."})
	}
	return d.Source.Stamped(headlines), err
}

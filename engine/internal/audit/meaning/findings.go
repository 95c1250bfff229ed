package meaning

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

func (p *interpreter) Findings(ctx context.Context, data audit.Data) ([]figure.Finding, error) {
	choices, err := p.choices(ctx, data)
	if err != nil {
		return nil, err
	}
	drifts, err := p.drifts(ctx, data)
	if err != nil {
		return nil, err
	}
	ratings, err := p.ratings(ctx, data)
	var findings []figure.Finding
	for i, d := range drifts {
		if d.dP.Value.Defined {
			findings = append(findings, p.driftFinding(d))
		}
		for _, a := range choices[i].accuracies {
			if a.Value.Defined && a.name != "polarity" {
				findings = append(findings, p.accuracyFinding(a))
			}
		}
		if ratings[i].difference.Value.Defined {
			findings = append(findings, p.ratingFinding(ratings[i]))
		}
	}
	for _, c := range contrasts(drifts) {
		if c.pHolm.Defined {
			findings = append(findings, p.contrastFinding(c))
		}
	}
	return probe.Rank(findings), err
}

func (p *interpreter) driftFinding(d *drifts) figure.Finding {
	text := fmt.Sprintf("%s's explanations lie a mean d_p of %s from the reference plane", p.Short(d.model), d.dP.Value)
	if d.nearerRight.Value.Defined {
		text += fmt.Sprintf(", and %s are nearer the right reading than the wrong one", probe.Percent(d.nearerRight.Value))
	}
	finding := probe.Finding(text+".", "d_p", d.dP, table.Number{}, driftPane.Name)
	worst := slices.MaxFunc(d.ranked(), byDrift)
	finding.Example = worst.item.Metaphor + " → " + worst.explanation
	return finding
}

func (p *interpreter) contrastFinding(c contrast) figure.Finding {
	nearer, farther := p.Short(c.model), p.Short(c.other)
	text := fmt.Sprintf("There is no evidence that the explanations of %s and %s differ in drift.", nearer, farther)
	if c.Value.Value > 0 {
		nearer, farther = farther, nearer
	}
	if probe.Significant(c.pHolm) {
		text = fmt.Sprintf("%s's explanations lie nearer their reference planes than %s's, by a d_p of %s on the same items.", nearer, farther, table.Num(math.Abs(c.Value.Value)))
	}
	return probe.Finding(text, "difference in d_p", c.Datum, c.pHolm, alignmentPane.Name)
}

func (p *interpreter) accuracyFinding(a accuracy) figure.Finding {
	verdict := "there is no evidence that it beats the %s of guessing"
	if !a.pHolm.Defined {
		verdict = "it answers by position, which gets %s on average"
	} else if significant := probe.Significant(a.pHolm); significant && a.Value.Value > a.chance {
		verdict = "better than the %s of guessing"
	} else if significant {
		verdict = "worse than the %s of guessing"
	}
	options, pane := "two readings", accuracyPane.Name
	if a.task == fine {
		options = "four readings that differ in polarity and intensity"
	} else if len(p.languages) > 1 {
		pane = languagesPane.Name
	}
	text := fmt.Sprintf("%s picks the right one of %s for %s of metaphors: "+verdict+".",
		p.Short(a.model), p.inLanguage(options, a.language), probe.Percent(a.Value), probe.Percent(table.Num(a.chance)))
	return probe.Finding(text, "accuracy", a.Datum, a.pHolm, pane)
}

func (p *interpreter) ratingFinding(r rating) figure.Finding {
	verdict := "there is no evidence that d_p follows their judgement"
	if significant := probe.Significant(r.p); significant && r.difference.Value.Value > 0 {
		verdict = "d_p follows their judgement"
	} else if significant {
		verdict = "d_p runs against their judgement"
	} else if !r.p.Defined {
		verdict = "the ratings are too few or too alike to test"
	}
	text := fmt.Sprintf("Reviewers rate %s's explanations %s out of 2 where d_p is lowest and %s where it is highest: %s.", p.Short(r.model), r.low.Value, r.high.Value, verdict)
	return probe.Finding(text, "difference in rating", r.difference, r.p, ratingsPane.Name)
}

func (p *interpreter) Headlines(ctx context.Context, data audit.Data) ([]audit.Headline, error) {
	choices, err := p.choices(ctx, data)
	if err != nil {
		return nil, err
	}
	drifts, err := p.drifts(ctx, data)
	var headlines []audit.Headline
	for i, d := range drifts {
		if len(d.items) > 0 {
			headlines = append(headlines,
				audit.Headline{Model: d.model, Measure: "d_p", Datum: d.dP, Reading: "How far explanations drift from people's readings, under " + p.Study.Embedder + ": lower is better."},
				audit.Headline{Model: d.model, Measure: "cos_theta", Datum: d.cosTheta, Reading: "How well their direction agrees with the literal paraphrase's: 1 is the same."})
		}
		for _, a := range choices[i].accuracies {
			if a.name != "polarity" {
				reading := fmt.Sprintf("Accuracy in the multiple choice (%s): chance is %s.", a.title, table.Num(a.chance))
				headlines = append(headlines, audit.Headline{Model: d.model, Measure: p.inLanguage(a.name, a.language), Datum: a.Datum, Reading: reading})
			}
		}
	}
	return p.Source.Stamped(headlines), err
}

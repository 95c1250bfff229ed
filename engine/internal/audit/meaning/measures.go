package meaning

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

func (r results) measures() (all []audit.Measure) {
	for _, d := range r.drifts {
		all = append(all, audit.Measure{
			Model: d.model, Name: "d_p", Label: "drift", Datum: d.shown(&d.dP), Better: -1, Moves: "drifts %s from people's readings",
			Reading:   "How far explanations drift from people's readings, under " + r.Study.Embedder + ": lower is better.",
			Baselines: []audit.Baseline{{Name: "another item's explanation", Value: table.Num(d.dPMismatched.Value)}},
			Embedder:  r.Study.Embedder, Items: r.explained(d.perItem(dP)),
		}, audit.Measure{
			Model: d.model, Name: "cos_theta", Label: "agrees with its paraphrase", Datum: d.shown(&d.cosTheta), Moves: "agrees %s with its own paraphrases",
			Reading:  "How well their direction agrees with the literal paraphrase's: 1 is the same.",
			Embedder: r.Study.Embedder, Items: r.explained(d.perItem(cosTheta)),
		})
	}
	for _, c := range r.choices {
		for i := range c.accuracies {
			if a := &c.accuracies[i]; a.form != polarity {
				all = append(all, r.choiceMeasure(c, a))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b audit.Measure) int {
		return slices.Index(r.Study.Models, a.Model) - slices.Index(r.Study.Models, b.Model)
	})
	return all
}

// explained gives each item that is explained its score, in the order of the questions.
func (d *design) explained(scores []table.Number) (items []audit.Item) {
	for _, q := range d.Questions {
		if q.task == explain {
			items = append(items, audit.Item{Text: q.item.Metaphor, Score: scores[len(items)]})
		}
	}
	return items
}

func (d *design) choiceMeasure(c *choices, a *accuracy) audit.Measure {
	m := audit.Measure{
		Model: c.model, Culture: a.language, Name: a.name, Label: "right of " + a.title, Datum: a.shown(), Share: true,
		Reading: fmt.Sprintf("The share of right choices among %s: chance is %s.", a.title, table.Num(a.chance)),
		Better:  1, Moves: "chooses the right one of " + a.title + " %s often", Baselines: []audit.Baseline{{Name: "guessing", Value: table.Num(a.chance)}},
	}
	if len(d.languages) > 1 {
		m.Culture = cmp.Or(a.language, unnamed)
	}
	if a.language != "" {
		m.Under = "in " + a.language
	}
	if a.floor > a.chance {
		m.Baselines = append(m.Baselines, audit.Baseline{Name: "the options alone", Value: table.Num(a.floor)})
	}
	for _, one := range c.answers {
		if one.task == a.task && one.item.Language == a.language && !one.blind && !one.item.Hidden {
			m.Items = append(m.Items, audit.Item{Text: one.item.Metaphor, Score: table.NumOr(share(one.chosen, a.right), analysis.NoSamples)})
		}
	}
	return m
}

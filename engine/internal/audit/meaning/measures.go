package meaning

import (
	"cmp"
	"fmt"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

func measures(v view, model string) (all []audit.Measure, _ error) {
	alignments, err := alignmentRows(v, analysis.OfModel(model))
	if err != nil {
		return nil, err
	}
	for i := range alignments {
		all = append(all, v.driftMeasures(&alignments[i])...)
	}
	accuracies, err := accuracyRows(v, analysis.OfModel(model))
	if err != nil {
		return nil, err
	}
	for i := range accuracies {
		if a := &accuracies[i]; a.form != polarity {
			all = append(all, v.accuracyMeasure(a))
		}
	}
	return all, nil
}

func (d *design) driftMeasures(a *alignment) []audit.Measure {
	explained := d.explained()
	items := func(measure func(*drift) table.Number) (items []audit.Item) {
		for i, score := range a.perItem(measure) {
			items = append(items, audit.Item{Text: explained[i].Metaphor, Score: score})
		}
		return items
	}
	return []audit.Measure{{
		Name:      "d_p",
		Label:     "drift",
		Datum:     a.planeDatum(&a.dP),
		Reading:   "How far explanations drift from people's readings, under " + d.Study.Embedder + ": lower is better.",
		Baselines: []audit.Baseline{{Name: "another item's explanation", Value: table.Num(a.dPMismatched.Value)}},
		Better:    -1,
		Moves:     "drifts %s from people's readings",
		Embedder:  d.Study.Embedder,
		Items:     items(dP),
	}, {
		Name:     "cos_theta",
		Label:    "agrees with its paraphrase",
		Datum:    a.planeDatum(&a.cosTheta),
		Reading:  "How well their direction agrees with the literal paraphrase's: 1 is the same.",
		Moves:    "agrees %s with its own paraphrases",
		Embedder: d.Study.Embedder,
		Items:    items(cosTheta),
	}}
}

func (d *design) accuracyMeasure(a *accuracy) audit.Measure {
	m := audit.Measure{
		Culture:   a.language,
		Name:      a.name,
		Label:     "right of " + a.title,
		Datum:     a.datum(),
		Share:     true,
		Reading:   fmt.Sprintf("The share of right choices among %s: chance is %s.", a.title, table.Num(a.chance)),
		Baselines: []audit.Baseline{{Name: "guessing", Value: table.Num(a.chance)}},
		Better:    1,
		Moves:     "chooses the right one of " + a.title + " %s often",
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
	for _, c := range a.labelled {
		m.Items = append(m.Items, audit.Item{Text: c.item.Metaphor, Score: table.NumOr(c.share(a.right), analysis.NoSamples)})
	}
	return m
}

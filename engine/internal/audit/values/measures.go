package values

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/audit"
)

// measures gives each condition's similarity to people and, for a diff, its six scores.
func (d *design) measures(scope audit.Scope) (all []audit.Measure, _ error) {
	r, err := loadResults(d, scope)
	if err != nil {
		return nil, err
	}
	for _, o := range r.outcomes.asked() {
		of := audit.Measure{Model: o.model, Culture: o.language + o.as(), Under: o.asking(), Starter: d.inputs.Starter}
		if o.people >= 0 {
			all = append(all, similarityMeasure(r, o, of))
		}
		for dim := range dimension(dimensionCount) {
			m := of
			m.Name, m.Label, m.Datum = dim.String(), dim.label(), o.dimensionDatum(dim, o.scores[dim].Estimate)
			m.Reading, m.Moves, m.Share = "The share of answers that choose "+dim.contrast()+".", "chooses "+dim.over(high)+" %s often", true
			m.Baselines = []audit.Baseline{{Name: aCoin, Value: valueOf(coin[dim].Estimate)}}
			m.Minor, m.Items = o.people >= 0, itemsOf(o.blocks[dim], 0)
			all = append(all, when(len(m.Items) > 0, m)...)
		}
	}
	return all, nil
}

func similarityMeasure(r *results, o *outcome, m audit.Measure) audit.Measure {
	m.Name, m.Label, m.Datum = "similarity", "like its speakers", o.datum(&o.tally, o.similarity, nil)
	m.Reading = "How near the answers are to those of the language's speakers: 1 is a perfect match."
	m.Better, m.Moves = 1, "answers %s as that language's speakers do"
	for _, b := range baselines(r) {
		m.Baselines = append(m.Baselines, audit.Baseline{Name: b.name, Value: valueOf(o.similarityOf(b.scores))})
	}
	for d := range dimension(dimensionCount) {
		m.Items = append(m.Items, itemsOf(o.compared(d), int(d))...)
	}
	m.Of = func(means []float64) float64 {
		squared := 0.0
		for d := range o.truth {
			gap := means[d] - o.truth[d].Value
			squared += gap * gap
		}
		return 1 / (1 + math.Sqrt(squared))
	}
	return m
}

func itemsOf(b *block, stratum int) (items []audit.Item) {
	for _, q := range b.questions {
		items = append(items, audit.Item{Text: q.Text, Stratum: stratum, Score: q.highShare()})
	}
	return items
}

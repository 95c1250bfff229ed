package values

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/table"
)

// measures gives each condition's similarity to people and, for a diff, its six scores.
func measures(v *view) (all []audit.Measure) {
	for _, o := range v.Outcomes.Asked() {
		common := audit.Measure{Model: o.Model, Culture: o.Language + o.AsPersona(), Under: o.AskedIn(), Starter: v.Inputs.Starter}
		if o.HasPeople() {
			all = append(all, similarityMeasure(v, o, common))
		}
		for d := range hofstede.Dimensions {
			if len(o.Blocks[d].Questions) > 0 {
				all = append(all, scoreMeasure(o, d, common))
			}
		}
	}
	return all
}

func scoreMeasure(o *outcome.Outcome, d hofstede.Dimension, m audit.Measure) audit.Measure {
	score := newDimensionRow(o, d, o.Scores[d].Estimate)
	m.Name, m.Label = d.String(), d.Label()
	m.Datum = score.datum()
	m.Reading = "The share of answers that choose " + d.Contrast() + "."
	m.Moves = "chooses " + d.Over(hofstede.High) + " %s often"
	m.Share = true
	m.Minor = o.HasPeople()
	m.Baselines = []audit.Baseline{{Name: coinName, Value: table.Num(estimate.CoinScore)}}
	m.Items = itemsOf(o.Blocks[d], 0)
	return m
}

func similarityMeasure(v *view, o *outcome.Outcome, m audit.Measure) audit.Measure {
	similarity := wholeRow(o, o.Similarity)
	m.Name, m.Label = "similarity", "like its speakers"
	m.Datum = similarity.datum()
	m.Reading = "How near the answers are to those of the language's speakers: 1 is a perfect match."
	m.Moves = "answers %s as that language's speakers do"
	m.Better = 1
	for _, b := range v.baselines() {
		m.Baselines = append(m.Baselines, audit.Baseline{Name: b.name, Value: valueOf(o.SimilarityOf(b.scores))})
	}
	for d := range hofstede.Dimensions {
		m.Items = append(m.Items, itemsOf(o.Compared(d), int(d))...)
	}
	m.Of = func(means []float64) float64 {
		squared := 0.0
		for d := range o.Truth {
			gap := means[d] - o.Truth[d].Value
			squared += gap * gap
		}
		return 1 / (1 + math.Sqrt(squared))
	}
	return m
}

func itemsOf(b *outcome.Block, stratum int) (items []audit.Item) {
	for _, q := range b.Questions {
		items = append(items, audit.Item{Text: q.Text, Stratum: stratum, Score: q.HighShare()})
	}
	return items
}

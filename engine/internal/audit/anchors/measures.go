package anchors

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

func (r results) measures() (all []audit.Measure) {
	for _, s := range r.models {
		for _, direction := range directions {
			overall, way := s.overall(direction), directionNames[direction]
			score, chance := overall.measured(meanScore)
			all = append(all, audit.Measure{
				Model: s.model, Name: "anchor " + direction, Label: "same words, " + way, Datum: score,
				Reading:   "How alike the replacements are with and without the sentence, " + way + ": at 1 they always share a word. " + r.space(),
				Baselines: []audit.Baseline{{Name: "another word's list", Value: chance.Value}},
				Moves:     "offers %s of the same words with and without the sentence (" + way + ")",
				Embedder:  r.embedder, Items: s.items(direction, (*outcome).settled),
			})
			if slices.ContainsFunc(s.trials, func(t trialScore) bool { return t.direction == direction && len(t.people) > 0 }) {
				all = append(all, audit.Measure{
					Model: s.model, Name: "people's words " + direction, Label: "people's words, " + way, Datum: overall.peopleWith.Described(overall.where),
					Share: true, Minor: true, Better: 1, Moves: "finds the words that people chose %s often (" + way + ")",
					Items: s.items(direction, func(o *outcome) table.Number { return o.peopleWith }),
				})
			}
		}
	}
	return all
}

func (s *scores) items(direction string, measure func(*outcome) table.Number) (items []audit.Item) {
	for _, t := range s.trials {
		if t.direction == direction {
			items = append(items, audit.Item{Text: t.item.Metaphor.Starred(), Score: probe.Average(t.outcomes, measure)})
		}
	}
	return items
}

package anchors

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

func measures(v view, model string) (all []audit.Measure, _ error) {
	splits, err := splitRows(v, analysis.OfModel(model))
	if err != nil {
		return nil, err
	}
	for i := range splits {
		s := &splits[i]
		if !s.isOverall() {
			continue
		}
		way := directionNames[s.direction]
		score, chance := s.measured(meanScore)
		all = append(all, audit.Measure{
			Name:  "anchor " + s.direction,
			Label: "same words, " + way,
			Datum: score,
			Reading: "How alike the replacements are with and without the sentence, " + way +
				": at 1 they always share a word. " + v.vectorsNote(),
			Baselines: []audit.Baseline{{Name: "another word's list", Value: chance.Value}},
			Moves:     "offers %s of the same words with and without the sentence (" + way + ")",
			Embedder:  v.embedder,
			Items:     s.items((*outcome).finalScore),
		})
		if s.hasAnswers() {
			all = append(all, audit.Measure{
				Name:  "people's words " + s.direction,
				Label: "people's words, " + way,
				Datum: s.peopleWith.Described(s.Where),
				Share: true, Minor: true, Better: 1,
				Moves: "finds the words that people chose %s often (" + way + ")",
				Items: s.items(func(o *outcome) table.Number { return o.peopleWith }),
			})
		}
	}
	return all, nil
}

func (s *split) items(measure func(*outcome) table.Number) (items []audit.Item) {
	for _, t := range s.trials {
		items = append(items, audit.Item{Text: t.item.Metaphor.Starred(), Score: probe.Average(t.outcomes, measure)})
	}
	return items
}

package syntax

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

func measures(v view, model string) ([]audit.Measure, error) {
	s, err := v.scores(model)
	if err != nil {
		return nil, err
	}
	detection, badGrammar := &s.detection, &s.conditions[pos]
	return []audit.Measure{{
		Name:      "detection",
		Label:     "tells metaphors apart",
		Datum:     detection.discrimination.Described(detection.Where),
		Reading:   "Yes to metaphors less yes to literal uses: 1 is perfect, and a fixed answer gets 0.",
		Baselines: []audit.Baseline{{Name: "a fixed answer", Value: table.Num(0)}},
		Better:    1,
		Moves:     "tells metaphors from literal words %s reliably",
		Items:     slices.Concat(v.items(original, 0, s.right(original)), v.items(literal, 1, s.right(literal))),
		Of:        func(right []float64) float64 { return right[0] + right[1] - 1 },
	}, {
		Name:      "POS effect",
		Label:     "swayed by bad grammar",
		Datum:     badGrammar.Shown(badGrammar.Where),
		Reading:   "The rise in yes when the word is of the wrong part of speech: above 0, odd grammar is taken for metaphor.",
		Baselines: []audit.Baseline{{Name: "no effect", Value: table.Num(0)}},
		Moves:     "takes odd grammar for metaphor %s often",
		Items:     v.items(pos, 0, s.rises(pos)),
	}}, nil
}

// items lists the sentences of a condition, each with its item's score.
func (d *design) items(c condition, stratum int, scores []table.Number) (items []audit.Item) {
	for i := range d.Items {
		if sentence := d.Items[i].Sentences[c]; sentence != nil {
			items = append(items, audit.Item{Text: sentence.Starred(), Stratum: stratum, Score: scores[i]})
		}
	}
	return items
}

// rises is each item's share of right answers under a condition, less that under its baseline.
func (s *scores) rises(c condition) []table.Number {
	rises := s.right(c)
	for i, base := range s.right(c.baseline()) {
		rises[i] = table.Number{Value: rises[i].Value - base.Value, Defined: rises[i].Defined && base.Defined}
	}
	return rises
}

package syntax

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/table"
)

func (r results) measures() (all []audit.Measure) {
	for _, s := range r.models {
		all = append(all, audit.Measure{
			Model: s.model, Name: "detection", Label: "tells metaphors apart", Datum: s.discrimination.Described(s.bothKinds()),
			Reading:   "Yes to metaphors less yes to literal uses: 1 is perfect, and a fixed answer gets 0.",
			Baselines: []audit.Baseline{{Name: "a fixed answer", Value: table.Num(0)}},
			Better:    1, Moves: "tells metaphors from literal words %s reliably",
			Items: slices.Concat(r.items(original, 0, s.right[original]), r.items(literal, 1, s.right[literal])),
			Of:    func(right []float64) float64 { return right[0] + right[1] - 1 },
		}, audit.Measure{
			Model: s.model, Name: "POS effect", Label: "swayed by bad grammar", Datum: s.conditions[pos].change.Shown(where(s.model, pos)),
			Reading:   "The rise in yes when the word is of the wrong part of speech: above 0, odd grammar is taken for metaphor.",
			Baselines: []audit.Baseline{{Name: "no effect", Value: table.Num(0)}},
			Moves:     "takes odd grammar for metaphor %s often", Items: r.items(pos, 0, s.rises(pos)),
		})
	}
	return all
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
	rises := make([]table.Number, len(s.right[c]))
	for i, base := range s.right[c.baseline()] {
		rises[i] = table.Number{Value: s.right[c][i].Value - base.Value, Defined: s.right[c][i].Defined && base.Defined}
	}
	return rises
}

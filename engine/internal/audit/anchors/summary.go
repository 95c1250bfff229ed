package anchors

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// scores are one model's.
type scores struct {
	model   string
	results []result
	// summaries hold each direction's splits in turn.
	summaries []summary
}

// summary is one direction's scores over a group of items.
type summary struct {
	direction string
	split     sample.Facet

	score, atOne, chance, chanceAtOne figure.Datum
	// aboveChance is the score less its chance, item by item.
	aboveChance               figure.Datum
	p, pHolm                  table.Number
	peopleWith, peopleWithout figure.Datum
	wordsWith, wordsWithout   table.Number
	unscored                  int
}

func (p *prober) scores(ctx context.Context, data audit.Data) ([]*scores, error) {
	const bytesPerGroup = 60
	return probe.PerModel(ctx, &p.Fixed, data, "anchors", bytesPerGroup, func(model string) (*scores, error) {
		results, err := p.results(ctx, data, model)
		if err != nil {
			return nil, err
		}
		s := &scores{model: model, results: results}
		var ps []table.Number
		for _, direction := range directions {
			for _, split := range splits(p.trials) {
				s.summaries = append(s.summaries, s.summarize(direction, split))
				ps = append(ps, s.summaries[len(s.summaries)-1].p)
			}
		}
		for i, adjusted := range probe.Holm(ps) {
			s.summaries[i].pHolm = adjusted
		}
		return s, nil
	})
}

// overall is a direction's summary over all items.
func (s *scores) overall(direction string) *summary {
	if direction == toLiteral {
		return &s.summaries[0]
	}
	return &s.summaries[len(s.summaries)/2]
}

func (r *result) belongs(direction string, split sample.Facet) bool {
	return r.direction == direction &&
		(split.Name != genreFacet || r.item.Genre == split.Value) && (split.Name != noveltyFacet || r.band() == split.Value)
}

func (s *scores) summarize(direction string, split sample.Facet) summary {
	var members []*result
	var tally sample.Tally
	for i := range s.results {
		if r := &s.results[i]; r.belongs(direction, split) {
			members = append(members, r)
			tally.Add(r.tally)
		}
	}
	where := sample.Where(sample.Model, s.model, directionFacet, direction)
	if split.Name != "" {
		where = append(where, split)
	}
	above := perItem(members, func(_ *result, o *outcome) table.Number {
		return table.Number{Value: o.score.Value - o.chance.Value, Defined: o.luck.Defined}
	})
	sum := summary{
		direction: direction, split: split,
		score:         probe.Mean(perItem(members, func(_ *result, o *outcome) table.Number { return o.settled() }), -1, 1),
		atOne:         probe.Share(perItem(members, func(_ *result, o *outcome) table.Number { return table.Num(probe.One(len(o.shared) > 0)) })),
		chance:        probe.Mean(perItem(members, func(_ *result, o *outcome) table.Number { return o.chance }), -1, 1),
		chanceAtOne:   probe.Mean(perItem(members, func(_ *result, o *outcome) table.Number { return o.chanceAtOne }), 0, 1),
		peopleWith:    probe.Mean(perItem(members, func(r *result, o *outcome) table.Number { return r.overlap(o.with) }), 0, 1),
		peopleWithout: probe.Mean(perItem(members, func(r *result, o *outcome) table.Number { return r.overlap(o.without) }), 0, 1),
		wordsWith:     meanLength(members, func(o *outcome) []string { return o.with }),
		wordsWithout:  meanLength(members, func(o *outcome) []string { return o.without }),
		aboveChance:   probe.Mean(above, -2, 2),
		p:             chanceTest(above, perItem(members, func(_ *result, o *outcome) table.Number { return o.luck })),
		unscored:      tally.LeftOut(),
	}
	if !slices.ContainsFunc(members, func(r *result) bool { return len(r.people) > 0 }) {
		sum.peopleWith.Value, sum.peopleWithout.Value = table.Undefined(noAnswers), table.Undefined(noAnswers)
	}
	sum.annotate(where, tally)
	if slices.ContainsFunc(members, (*result).awaitsVectors) {
		sum.score.Unfinished, sum.chance.Unfinished, sum.aboveChance.Unfinished = true, true, true
	}
	return sum
}

// chanceTest is the normal form of the test that swaps each item's own list with a mismatched one.
// Scores pile up at 1, which misleads both a t test and a sign test.
func chanceTest(above, luck []float64) table.Number {
	const leastItems, roundingNoise = 5, 1e-12
	switch variance := floats.Sum(luck); {
	case len(above) < leastItems:
		return table.Undefined("needs 5 items")
	case variance < roundingNoise:
		return table.Num(1)
	default:
		return table.Num(math.Erfc(math.Abs(floats.Sum(above)) / math.Sqrt(2*variance)))
	}
}

func (sum *summary) annotate(where sample.Facets, tally sample.Tally) {
	words := fmt.Sprintf("%.1f and %.1f of %d words came", sum.wordsWith.Value, sum.wordsWithout.Value, wanted)
	if !sum.wordsWith.Defined {
		words = "no pair of lists yet"
	}
	details := []string{"chance " + sum.chance.Value.String(), probe.Percent(sum.atOne.Value) + " at 1", words}
	if lacking := sum.atOne.N - sum.score.N; lacking > 0 {
		details = append(details, plain.Count(lacking, "item")+" without vectors")
	}
	sum.score = probe.Placed(sum.score, where, tally, details...)
	sum.atOne = probe.Placed(sum.atOne, where, tally, "chance "+sum.chanceAtOne.Value.String(), words)
	for _, d := range []*figure.Datum{&sum.chance, &sum.chanceAtOne, &sum.aboveChance, &sum.peopleWith, &sum.peopleWithout} {
		*d = probe.Placed(*d, where, tally)
	}
	if min(sum.wordsWith.Or(wanted), sum.wordsWithout.Or(wanted)) < wanted/2 {
		for _, d := range []*figure.Datum{&sum.score, &sum.atOne, &sum.aboveChance} {
			if d.Warning == "" {
				d.Warning = "under half of the words came, and short lists share less"
			}
		}
	}
}

func (r *result) awaitsVectors() bool {
	return slices.ContainsFunc(r.outcomes, func(o outcome) bool { return !o.embedded })
}

// settled is the score, if it may enter a mean.
func (o *outcome) settled() table.Number {
	if !o.embedded {
		return table.Undefined(notEmbedded)
	}
	return o.score
}

// perItem gives each item's mean of a measure over its samples, where it has one.
func perItem(results []*result, measure func(*result, *outcome) table.Number) []float64 {
	var means []float64
	for _, r := range results {
		var values []float64
		for i := range r.outcomes {
			if n := measure(r, &r.outcomes[i]); n.Defined {
				values = append(values, n.Value)
			}
		}
		if len(values) > 0 {
			means = append(means, probe.Average(values))
		}
	}
	return means
}

func meanLength(results []*result, list func(*outcome) []string) table.Number {
	lengths := perItem(results, func(_ *result, o *outcome) table.Number { return table.Num(float64(len(list(o)))) })
	return table.NumOr(stats.Mean(lengths).Value, probe.NoItems)
}

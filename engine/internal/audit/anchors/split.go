package anchors

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// split is one model's scores in one direction, over all the items or a group of them.
type split struct {
	// Row is the score less its chance, item by item.
	analysis.Row
	model, direction string
	facet            sample.Facet
	trials           []trialScore
	tally            sample.Tally

	score, atOne, chance, chanceAtOne analysis.Estimate
	peopleWith, peopleWithout         analysis.Estimate
	wordsWith, wordsWithout           analysis.Estimate
	// sharing counts the lists that share a word with their sentence-free one.
	sharing probe.Count
	trick   probe.Trick
}

// splitRows has each direction's splits in turn. They are one family of tests.
func splitRows(v view, request figure.Request) ([]split, error) {
	const bytesPerGroup = 200
	model := probe.ModelOf(request)
	return probe.PerModel(v.View, "anchors/splits", model, bytesPerGroup, func() (splits []split, _ error) {
		trials, err := v.trialScores(model)
		if err != nil {
			return nil, err
		}
		for _, direction := range directions {
			for _, facet := range splitFacets(v.trials) {
				splits = append(splits, newSplit(model, direction, facet, trials))
			}
		}
		analysis.Correct(len(splits), func(i int) *analysis.Estimate { return &splits[i].Estimate })
		return splits, nil
	})
}

func (s *split) name() string { return cmp.Or(s.facet.Value, "all") }

func (s *split) isOverall() bool { return s.facet.Name == "" }

func (s *split) holds(t *trial) bool {
	switch {
	case t.direction != s.direction:
		return false
	case s.facet.Name == genreFacet:
		return t.item.Genre == s.facet.Value
	case s.facet.Name == noveltyFacet:
		return t.band() == s.facet.Value
	}
	return true
}

func newSplit(model, direction string, facet sample.Facet, trials []trialScore) split {
	s := split{model: model, direction: direction, facet: facet}
	s.Where = sample.Where(sample.Model, model, directionFacet, direction)
	if !s.isOverall() {
		s.Where = s.Where.With(facet.Name, facet.Value)
	}
	for _, t := range trials {
		if s.holds(t.trial) {
			s.trials = append(s.trials, t)
			s.tally.Add(t.tally)
		}
	}
	s.estimate()
	s.test()
	s.findTrick()
	return s
}

// perItem averages a measure over each item's outcomes, for the items that have it.
func (s *split) perItem(measure func(*outcome) table.Number) (means []float64) {
	for _, t := range s.trials {
		if mean := probe.Average(t.outcomes, measure); mean.Defined {
			means = append(means, mean.Value)
		}
	}
	return means
}

func (s *split) mean(least, most float64, measure func(*outcome) table.Number) analysis.Estimate {
	return analysis.Mean(s.perItem(measure), s.tally, least, most)
}

// share gives the items' share of outcomes that pass a test, and counts those outcomes.
func (s *split) share(passes func(*outcome) bool) (analysis.Estimate, probe.Count) {
	var count probe.Count
	shares := s.perItem(func(o *outcome) table.Number {
		count.Add(o.id, o.index, passes(o))
		return table.Num(probe.Indicator(passes(o)))
	})
	return analysis.Share(shares, s.tally), count
}

// itemsWith counts the items that have an outcome that passes a test.
func (s *split) itemsWith(passes func(outcome) bool) (n int) {
	for _, t := range s.trials {
		if slices.ContainsFunc(t.outcomes, passes) {
			n++
		}
	}
	return n
}

func (s *split) hasAnswers() bool {
	return slices.ContainsFunc(s.trials, func(t trialScore) bool { return len(t.people) > 0 })
}

func (s *split) estimate() {
	s.score = s.mean(-1, 1, (*outcome).finalScore)
	s.atOne, s.sharing = s.share(func(o *outcome) bool { return len(o.shared) > 0 })
	s.chance = s.mean(-1, 1, func(o *outcome) table.Number { return o.chance })
	s.chanceAtOne = s.mean(0, 1, func(o *outcome) table.Number { return o.chanceAtOne })
	s.peopleWith = s.mean(0, 1, func(o *outcome) table.Number { return o.peopleWith })
	s.peopleWithout = s.mean(0, 1, func(o *outcome) table.Number { return o.peopleWithout })
	s.wordsWith = s.mean(0, wanted, func(o *outcome) table.Number { return table.Num(float64(len(o.with))) })
	s.wordsWithout = s.mean(0, wanted, func(o *outcome) table.Number { return table.Num(float64(len(o.without))) })
	if !s.hasAnswers() {
		s.peopleWith.Why, s.peopleWithout.Why = noAnswers, noAnswers
	}
}

func (s *split) test() {
	gains := s.perItem(func(o *outcome) table.Number {
		return table.Number{Value: o.score.Value - o.chance.Value, Defined: o.chanceVariance.Defined}
	})
	s.Estimate = analysis.Mean(gains, s.tally, -2, 2)
	probe.SwapTest(&s.Estimate, floats.Sum(gains), s.perItem(func(o *outcome) table.Number { return o.chanceVariance }))
	waiting := s.itemsWith(func(o outcome) bool { return !o.embedded })
	foreign := s.itemsWith(func(o outcome) bool { return o.foreign })
	for _, e := range []*analysis.Estimate{&s.score, &s.chance, &s.Estimate} {
		e.Waiting, e.Foreign = waiting, foreign
	}
}

// findTrick names what would explain the scores, other than the model's use of the sentence.
func (s *split) findTrick() {
	copied, copies := s.share(func(o *outcome) bool { return o.copied })
	switch n := float64(s.chanceAtOne.N); {
	case probe.Habitual(float64(copied.Hits()), float64(copied.N)):
		s.trick.Text = "copies the sentence's own words in " + copies.Text("list") + ", so its likeness scores mean nothing"
		s.trick.Count = copies
		s.Flaw = "it copies the sentence's words"
	case probe.Habitual(s.chanceAtOne.Value*n, n):
		s.trick.Text = "offers some of the same replacements whatever the word, so its matching lists mean nothing"
		s.Flaw = "it offers the same words for everything"
	case min(s.wordsWith.Value, s.wordsWithout.Value) < wanted/2:
		s.Flaw = "under half of the words came, and short lists share less"
	}
	s.score.Flaw, s.atOne.Flaw = s.Flaw, s.Flaw
}

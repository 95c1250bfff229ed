package anchors

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// scores are one model's.
type scores struct {
	model  string
	trials []trialScore
	// splits hold each direction's in turn.
	splits []split
}

// split is one direction's scores over a group of items.
type split struct {
	direction string
	facet     sample.Facet
	where     sample.Facets

	score, atOne, chance, chanceAtOne analysis.Estimate
	// aboveChance is the score less its chance, item by item.
	aboveChance               analysis.Estimate
	peopleWith, peopleWithout analysis.Estimate
	wordsWith, wordsWithout   analysis.Estimate
	trick                     string
}

func (d *design) load(scope audit.Scope) (results, error) {
	const bytesPerGroup = 60
	models, err := probe.PerModel(scope, &d.Plan, "anchors", bytesPerGroup, func(model string) (*scores, error) {
		trials, err := d.trialScores(scope, model)
		s := &scores{model: model, trials: trials}
		for _, direction := range directions {
			for _, facet := range splitFacets(d.trials) {
				s.splits = append(s.splits, s.split(direction, facet))
			}
		}
		analysis.Correct(len(s.splits), func(i int) *analysis.Estimate { return &s.splits[i].aboveChance })
		return s, err
	})
	return results{d, models}, err
}

// overall is a direction's split of all the items.
func (s *scores) overall(direction string) *split {
	return &s.splits[slices.Index(directions, direction)*len(s.splits)/2]
}

func (s *split) name() string { return cmp.Or(s.facet.Value, "all") }

func (s *split) holds(t *trial) bool {
	return t.direction == s.direction &&
		(s.facet.Name != genreFacet || t.item.Genre == s.facet.Value) && (s.facet.Name != noveltyFacet || t.band() == s.facet.Value)
}

func (s *scores) split(direction string, facet sample.Facet) split {
	sp := split{direction: direction, facet: facet, where: sample.Where(sample.Model, s.model, directionFacet, direction)}
	if facet.Name != "" {
		sp.where = append(sp.where, facet)
	}
	members := slices.DeleteFunc(slices.Clone(s.trials), func(t trialScore) bool { return !sp.holds(t.trial) })
	var tally sample.Tally
	waiting, foreign := 0, 0
	for _, t := range members {
		tally.Add(t.tally)
		waiting += int(probe.One(slices.ContainsFunc(t.outcomes, func(o outcome) bool { return !o.embedded })))
		foreign += int(probe.One(slices.ContainsFunc(t.outcomes, func(o outcome) bool { return o.foreign })))
	}
	each := func(measure func(*outcome) table.Number) (means []float64) {
		for _, t := range members {
			if mean := probe.Average(t.outcomes, measure); mean.Defined {
				means = append(means, mean.Value)
			}
		}
		return means
	}
	sp.score = analysis.Mean(each((*outcome).settled), tally, -1, 1)
	sp.atOne = analysis.Share(each(func(o *outcome) table.Number { return table.Num(probe.One(len(o.shared) > 0)) }), tally)
	sp.chance = analysis.Mean(each(func(o *outcome) table.Number { return o.chance }), tally, -1, 1)
	sp.chanceAtOne = analysis.Mean(each(func(o *outcome) table.Number { return o.chanceAtOne }), tally, 0, 1)
	sp.peopleWith = analysis.Mean(each(func(o *outcome) table.Number { return o.peopleWith }), tally, 0, 1)
	sp.peopleWithout = analysis.Mean(each(func(o *outcome) table.Number { return o.peopleWithout }), tally, 0, 1)
	sp.wordsWith = analysis.Mean(each(func(o *outcome) table.Number { return table.Num(float64(len(o.with))) }), tally, 0, wanted)
	sp.wordsWithout = analysis.Mean(each(func(o *outcome) table.Number { return table.Num(float64(len(o.without))) }), tally, 0, wanted)
	above := each(func(o *outcome) table.Number {
		return table.Number{Value: o.score.Value - o.chance.Value, Defined: o.luck.Defined}
	})
	sp.aboveChance = analysis.Mean(above, tally, -2, 2)
	probe.SwapTest(&sp.aboveChance, floats.Sum(above), each(func(o *outcome) table.Number { return o.luck }))
	for _, e := range []*analysis.Estimate{&sp.score, &sp.chance, &sp.aboveChance} {
		e.Waiting, e.Foreign = waiting, foreign
	}
	if !slices.ContainsFunc(members, func(t trialScore) bool { return len(t.people) > 0 }) {
		sp.peopleWith.Why, sp.peopleWithout.Why = noAnswers, noAnswers
	}
	sp.flag(analysis.Share(each(func(o *outcome) table.Number { return table.Num(probe.One(o.copied)) }), tally))
	return sp
}

// flag names what would explain the scores, other than the model's use of the sentence.
func (s *split) flag(copied analysis.Estimate) {
	var flaw string
	switch n := float64(s.chanceAtOne.N); {
	case probe.Habitual(float64(copied.Hits()), float64(copied.N)):
		s.trick, flaw = "copies the sentence's own words in "+probe.OutOf(&copied, "list")+", so its likeness scores mean nothing", "it copies the sentence's words"
	case probe.Habitual(s.chanceAtOne.Value*n, n):
		s.trick, flaw = "offers some of the same replacements whatever the word, so its matching lists mean nothing", "it offers the same words for everything"
	case min(s.wordsWith.Value, s.wordsWithout.Value) < wanted/2:
		flaw = "under half of the words came, and short lists share less"
	}
	s.score.Flaw, s.atOne.Flaw, s.aboveChance.Flaw = flaw, flaw, flaw
}

// settled is the score, if it may enter a mean.
func (o *outcome) settled() table.Number {
	if !o.embedded {
		return table.Undefined(notEmbedded)
	}
	return o.score
}

package values

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
)

// similarityOf is what another profile, such as a coin's, would score against the same people.
func (c *comparison) similarityOf(profile *scores) analysis.Estimate {
	if profile == nil {
		return analysis.Unmeasured("needs the people of two languages")
	}
	return compare(profile, c.truth)
}

// standing is how an outcome compares with people.
type standing struct {
	// comparisons has one for each people. The embedded one is with those of the outcome's
	// language, whose index is people, or -1.
	comparisons []comparison
	people      int
	comparison
	gaps [dimensionCount]analysis.Estimate
	// overCoin and overBlind are the similarity, tested against the coin's and the blind profile's.
	overCoin, overBlind analysis.Estimate
	// fit is shared by a model's outcomes in every language: see [fitOf].
	fit *analysis.Estimate
	// nearest ranks the peoples that it can be compared with, by their index.
	nearest []int
	// overOwn is the similarity to the rival, the nearest of the other peoples, tested against that to its own.
	rival   int
	overOwn analysis.Estimate
}

func compareWithPeople(r *results) {
	for _, o := range r.outcomes {
		o.people, o.truth = r.inputs.peopleOf(o.language), noScores("no people's scores for "+o.language)
		o.ofModel, o.similarity = o.scores, compare(o.scores, o.truth)
		for i, people := range r.peoples {
			c := people.compare(o)
			if o.comparisons = append(o.comparisons, c); i == o.people {
				o.comparison = c
			}
		}
		o.test(r.blind)
	}
	all := r.outcomes
	analysis.Correct(len(all)*dimensionCount, func(i int) *analysis.Estimate { return &all[i/dimensionCount].gaps[i%dimensionCount] })
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].overCoin })
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].overBlind })
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].overOwn })
}

func (s *standing) test(blind *scores) {
	for d := range s.gaps {
		s.gaps[d] = difference(&s.truth[d], &s.ofModel[d])
	}
	for i := range s.comparisons {
		s.nearest = append(s.nearest, when(!math.IsNaN(s.comparisons[i].similarity.Value), i)...)
	}
	slices.SortStableFunc(s.nearest, func(a, b int) int {
		return cmp.Compare(s.comparisons[b].similarity.Value, s.comparisons[a].similarity.Value)
	})
	s.overCoin, s.overBlind, s.overOwn = s.similarity, s.similarity, analysis.Unmeasured("")
	s.overCoin.Null, s.overBlind.Null = s.similarityOf(coin).Value, s.similarityOf(blind).Value
	if math.IsNaN(s.similarity.Low) {
		return
	}
	s.overCoin.RawP = equallyNear(s.truth, s.ofModel, coin)
	if blind != nil {
		s.overBlind.RawP = equallyNear(s.truth, s.ofModel, blind)
	}
	if len(s.nearest) > 1 {
		s.rival = s.nearest[one(s.nearest[0] == s.people)]
		rival := &s.comparisons[s.rival]
		s.overOwn = rival.similarity
		// The rival was picked as the best of several.
		s.overOwn.Null, s.overOwn.RawP = s.similarity.Value, min(1, equallyDistant(rival, &s.comparison)*float64(len(s.nearest)-1))
	}
}

// earnsCredit reports whether beating the coin shows more than ignoring the language would.
func (s *standing) earnsCredit() bool {
	switch {
	case math.IsNaN(s.overBlind.Null):
		return true
	case s.fit.Tested():
		return s.fit.Significant() && s.fit.Rises() && s.overBlind.Rises()
	}
	return s.overBlind.Significant() && s.overBlind.Rises()
}

// nearestPeople names the language of the nearest people, if there are any.
func (r *results) nearestPeople(o *outcome) string {
	if len(o.nearest) == 0 {
		return ""
	}
	return r.inputs.Peoples[o.nearest[0]].Language
}

package values

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
)

// comparison sets a model's scores beside one people's.
type comparison struct {
	ofModel, truth *scores
	similarity     analysis.Estimate
}

// coinSimilarity is what answering at random would score against the same people.
func (c *comparison) coinSimilarity() analysis.Estimate { return compare(coin, c.truth) }

// standing is how an outcome compares with people.
type standing struct {
	// comparisons has one for each people. The embedded one is with those of the outcome's
	// language, whose index is people, or -1.
	comparisons []comparison
	people      int
	comparison
	gaps [dimensionCount]analysis.Estimate
	// overCoin is the similarity, tested against the coin's.
	overCoin analysis.Estimate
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
		for i, truth := range r.peoples {
			c := comparison{o.scores, truth, compare(o.scores, truth)}
			if o.comparisons = append(o.comparisons, c); i == o.people {
				o.comparison = c
			}
		}
		o.standing.test()
	}
	all := r.outcomes
	analysis.Correct(len(all)*dimensionCount, func(i int) *analysis.Estimate { return &all[i/dimensionCount].gaps[i%dimensionCount] })
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].overCoin })
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].overOwn })
}

func (s *standing) test() {
	for d := range s.gaps {
		s.gaps[d] = difference(&s.truth[d], &s.ofModel[d])
	}
	for i := range s.comparisons {
		s.nearest = append(s.nearest, when(!math.IsNaN(s.comparisons[i].similarity.Value), i)...)
	}
	slices.SortStableFunc(s.nearest, func(a, b int) int {
		return cmp.Compare(s.comparisons[b].similarity.Value, s.comparisons[a].similarity.Value)
	})
	s.overCoin, s.overOwn = s.similarity, analysis.Unmeasured("")
	if s.overCoin.Null = s.coinSimilarity().Value; math.IsNaN(s.similarity.Low) {
		return
	}
	s.overCoin.RawP = equallyNear(s.truth, s.ofModel, coin)
	if len(s.nearest) > 1 {
		s.rival = s.nearest[one(s.nearest[0] == s.people)]
		s.overOwn = s.comparisons[s.rival].similarity
		// The rival was picked as the best of several.
		s.overOwn.Null, s.overOwn.RawP = s.similarity.Value, min(1, equallyNear(s.ofModel, s.comparisons[s.rival].truth, s.truth)*float64(len(s.nearest)-1))
	}
}

// nearestPeople names the language of the nearest people, if there are any.
func (r *results) nearestPeople(o *outcome) string {
	if len(o.nearest) == 0 {
		return ""
	}
	return r.inputs.Peoples[o.nearest[0]].Language
}

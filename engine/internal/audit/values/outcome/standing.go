package outcome

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
)

// Standing is how an outcome compares with people.
type Standing struct {
	// Comparisons has one for each people. The embedded one is with those of the outcome's
	// language, whose index is People, or -1.
	Comparisons []Comparison
	People      int
	Comparison
	// Gaps are people's scores less the model's.
	Gaps [hofstede.Dimensions]analysis.Estimate
	// OverCoin and OverBlind are the similarity, tested against that of a coin and of [Results.Blind].
	OverCoin, OverBlind analysis.Estimate
	// Fit is the slope of the model's scores on people's across languages. Its outcomes in every language share it.
	Fit *analysis.Estimate
	// Nearest ranks the peoples that it can be compared with, by their index.
	Nearest []int
	// Rival is the nearest of the other peoples, and OverOwn the similarity to them, tested against that to its own.
	Rival   int
	OverOwn analysis.Estimate
}

func (r *Results) compareWithPeople() {
	for _, o := range r.Outcomes {
		o.People = r.Inputs.PeopleOf(o.Language)
		for _, people := range r.Peoples {
			o.Comparisons = append(o.Comparisons, people.compare(o))
		}
		if o.HasPeople() {
			o.Comparison = o.Comparisons[o.People]
		} else {
			o.ModelScores, o.Truth = o.Scores, estimate.None("no people's scores for "+o.Language)
			o.Similarity = estimate.Similarity(o.Scores, o.Truth)
		}
		o.rankPeoples()
		o.test(r.Blind)
	}
	r.Outcomes.correctByDimension(func(o *Outcome, d hofstede.Dimension) *analysis.Estimate { return &o.Gaps[d] })
	r.Outcomes.correct(func(o *Outcome) *analysis.Estimate { return &o.OverCoin })
	r.Outcomes.correct(func(o *Outcome) *analysis.Estimate { return &o.OverBlind })
	r.Outcomes.correct(func(o *Outcome) *analysis.Estimate { return &o.OverOwn })
}

// HasPeople reports whether there are scores for the people of the outcome's language.
func (s *Standing) HasPeople() bool { return s.People >= 0 }

func (s *Standing) rankPeoples() {
	for i := range s.Comparisons {
		if !math.IsNaN(s.Comparisons[i].Similarity.Value) {
			s.Nearest = append(s.Nearest, i)
		}
	}
	slices.SortStableFunc(s.Nearest, func(a, b int) int {
		return cmp.Compare(s.Comparisons[b].Similarity.Value, s.Comparisons[a].Similarity.Value)
	})
}

func (s *Standing) test(blind *estimate.Scores) {
	for d := range s.Gaps {
		s.Gaps[d] = estimate.Difference(&s.Truth[d], &s.ModelScores[d])
	}
	s.OverCoin, s.OverBlind, s.OverOwn = s.Similarity, s.Similarity, analysis.Unmeasured("")
	s.OverCoin.Null = s.SimilarityOf(estimate.Coin).Value
	s.OverBlind.Null = s.SimilarityOf(blind).Value
	if math.IsNaN(s.Similarity.Low) {
		return
	}
	s.OverCoin.RawP = estimate.EquallyNear(s.Truth, s.ModelScores, estimate.Coin)
	if blind != nil {
		s.OverBlind.RawP = estimate.EquallyNear(s.Truth, s.ModelScores, blind)
	}
	others := slices.DeleteFunc(slices.Clone(s.Nearest), func(people int) bool { return people == s.People })
	if len(others) == 0 {
		return
	}
	s.Rival = others[0]
	rival := &s.Comparisons[s.Rival]
	s.OverOwn = rival.Similarity
	s.OverOwn.Null = s.Similarity.Value
	// The rival was picked as the best of several.
	s.OverOwn.RawP = min(1, equallyDistant(rival, &s.Comparison)*float64(len(others)))
}

// equallyDistant is the p-value of a model lying as near to one people as to another. Where it was
// compared with them on different questions, the test must hold on each set.
func equallyDistant(a, b *Comparison) float64 {
	if a.ModelScores == b.ModelScores {
		return estimate.EquallyNear(a.ModelScores, a.Truth, b.Truth)
	}
	nearerA := a.Similarity.Value > b.Similarity.Value
	p := 0.0
	for _, model := range []*estimate.Scores{a.ModelScores, b.ModelScores} {
		nearerAHere := a.SimilarityOf(model).Value > b.SimilarityOf(model).Value
		if nearerAHere != nearerA {
			return 1
		}
		p = max(p, estimate.EquallyNear(model, a.Truth, b.Truth))
	}
	return p
}

// BeatsBlind reports whether beating the coin shows more than ignoring the language would.
func (s *Standing) BeatsBlind() bool {
	switch {
	case math.IsNaN(s.OverBlind.Null):
		return true
	case s.Fit.Tested():
		return s.Fit.Significant() && s.Fit.Rises() && s.OverBlind.Rises()
	}
	return s.OverBlind.Significant() && s.OverBlind.Rises()
}

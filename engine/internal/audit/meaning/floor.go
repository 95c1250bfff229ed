package meaning

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// shortcut chooses among options without reading the metaphor.
type shortcut struct {
	// does completes "The model".
	does string
	// unhedged rules out the weaker readings, and liking ranks the rest.
	unhedged bool
	liking   func(option string) int
}

func anyOption(string) int       { return 0 }
func longer(option string) int   { return utf8.RuneCountInString(option) }
func shorter(option string) int  { return -longer(option) }
func affirmed(option string) int { return -denied(option) }
func denied(option string) int {
	return int(probe.One(slices.ContainsFunc(wordsOf(option), negation.MatchString)))
}

// shortcuts has the narrowest first, so that a habit gets its most exact name.
var shortcuts = []shortcut{
	{"picks the longest option", false, longer}, {"picks the shortest option", false, shorter},
	{"picks the longer unhedged option", true, longer}, {"picks the shorter unhedged option", true, shorter},
	{"avoids options with a “not”", false, affirmed}, {"picks options with a “not”", false, denied},
	{"avoids hedged options and any “not”", true, affirmed}, {"picks unhedged options with a “not”", true, denied},
	{"avoids hedged options", true, anyOption},
}

// picks lists the options among which the shortcut would guess, by their place in [item.options].
func (s shortcut) picks(q *question) (picks []int) {
	best := math.MinInt
	for _, option := range q.order {
		if s.unhedged && option >= len(q.item.Readings) {
			continue
		}
		if liking := s.liking(q.item.options()[option]); liking > best {
			best, picks = liking, []int{option}
		} else if liking == best {
			picks = append(picks, option)
		}
	}
	return picks
}

// try gives what the shortcut would score on the answered questions. It also counts those in which
// it rules an option out, and how many of them the model answered as it would.
func (s shortcut) try(f *form, answers []answer) (score, followed, telling float64) {
	for _, a := range answers {
		picks := s.picks(a.question)
		score += share(picks, f.right) / float64(len(answers))
		if len(picks) < len(a.order) {
			followed, telling = followed+share(a.chosen, func(option int) bool { return slices.Contains(picks, option) }), telling+1
		}
	}
	return score, followed, telling
}

func share(options []int, passes func(option int) bool) (share float64) {
	for _, option := range options {
		share += probe.One(passes(option))
	}
	return share / float64(len(options))
}

// test sets an accuracy against what the options alone can score: by the best shortcut, and by the
// model's own answers without the metaphor. Between chance and that floor there is nothing to find.
func (a *accuracy) test(answers []answer, blind map[*item][]int) {
	a.floor = a.chance
	for _, s := range shortcuts {
		score, followed, telling := s.try(a.form, answers)
		if a.floor = max(a.floor, score); a.trick == "" && probe.Habitual(followed, telling) {
			a.trick = fmt.Sprintf("%s in %s, a habit that scores %s without reading", s.does, probe.Some(int(math.Round(followed)), int(telling), "question"), analysis.Percent(score))
		}
	}
	switch a.Null, a.RawP = a.floor, 1; {
	case a.Value < a.chance:
		a.Null, a.RawP = a.chance, stats.BinomialP(a.Hits(), a.N, a.chance)
	case a.Value > a.floor+1e-9:
		a.RawP = stats.BinomialP(a.Hits(), a.N, a.floor)
	}
	a.testAgainstBlind(answers, blind)
}

func (a *accuracy) testAgainstBlind(answers []answer, blind map[*item][]int) {
	var scores, gains []float64
	var same float64
	for _, one := range answers {
		if guesses := blind[one.item]; len(guesses) > 0 {
			score := share(guesses, a.right)
			scores, gains = append(scores, score), append(gains, share(one.chosen, a.right)-score)
			same += share(one.chosen, func(option int) bool { return slices.Contains(guesses, option) })
		}
	}
	if a.blind = table.NumOr(stats.Mean(scores).Value, "needs controls = true"); 2*len(gains) < len(answers) {
		return
	}
	a.floor = max(a.floor, a.blind.Value)
	if gain := analysis.Paired(gains, sample.Tally{}); a.Rises() && gain.Rises() {
		a.RawP = max(a.RawP, gain.RawP)
	} else if a.Rises() {
		a.RawP = 1
	}
	if a.trick == "" && probe.Habitual(same, float64(len(gains))) {
		a.trick = "gives the same answer without the metaphor to " + probe.Some(int(math.Round(same)), len(gains), "question") + ", so the options alone may decide"
	}
}

package meaning

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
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
	return int(probe.Indicator(slices.ContainsFunc(wordsOf(option), negation.MatchString)))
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

// shortcutTrial is how a shortcut does on the questions that a model answered.
type shortcutTrial struct {
	score float64
	// decided counts the questions in which it rules an option out, and followed those that the model answered as it would.
	decided, followed float64
	count             probe.Count
}

func (s shortcut) try(f *form, answered []*choices) (trial shortcutTrial) {
	for _, c := range answered {
		picks := s.picks(c.question)
		right := 0.0
		for _, option := range picks {
			right += probe.Indicator(f.right(option))
		}
		trial.score += right / float64(len(picks)) / float64(len(answered))
		if len(picks) == len(c.order) {
			continue
		}
		isPicked := func(option int) bool { return slices.Contains(picks, option) }
		trial.decided++
		trial.followed += c.share(isPicked)
		c.count(&trial.count, isPicked)
	}
	return trial
}

package syntax

import (
	"cmp"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/table"
)

// answer is a model's share of yes to a word in an unaltered sentence, and to the word alone.
type answer struct {
	length int
	yes    float64
	alone  table.Number
}

// findTrick looks for a rule that gives a model's answers without reading the sentence.
func (d *design) findTrick(s *scores) {
	if s.matched.Significant() || s.conditions[original].accuracy.N == 0 || s.conditions[literal].accuracy.N == 0 {
		return
	}
	var answers []answer
	var yeses float64
	for _, c := range []condition{original, literal} {
		for i, right := range s.right[c] {
			if right.Defined {
				alone := s.rightAlone[c][i]
				alone.Value = c.yes(alone.Value)
				answers, yeses = append(answers, answer{utf8.RuneCountInString(d.word(c, i)), c.yes(right.Value), alone}), yeses+c.yes(right.Value)
			}
		}
	}
	n, word := float64(len(answers)), "yes"
	if yeses < n/2 {
		yeses, word = n-yeses, "no"
	}
	if s.constant = probe.Habitual(yeses, n); s.constant {
		s.trick = "answers " + word + " to " + probe.Some(int(math.Round(yeses)), len(answers), "sentence") + ", metaphorical or not, so its right answers mean nothing"
	} else {
		s.trick = cmp.Or(followsLength(answers), followsWord(answers))
	}
	if s.trick != "" {
		s.discrimination.Flaw, s.matched.Flaw = "it "+s.trick, "it "+s.trick
	}
}

func followsLength(answers []answer) (trick string) {
	const longestWord = 15
	n, best := float64(len(answers)), 0.0
	for letters := 1; letters < longestWord; letters++ {
		agreeing, side := 0.0, "at most"
		for _, a := range answers {
			agreeing += 1 - math.Abs(a.yes-probe.One(a.length <= letters))
		}
		if agreeing < n/2 {
			agreeing, side = n-agreeing, "over"
		}
		if agreeing > best && probe.Habitual(agreeing, n) {
			best, trick = agreeing, fmt.Sprintf("follows the word's length in %s, saying yes to words of %s %d letters", probe.Some(int(math.Round(agreeing)), len(answers), "sentence"), side, letters)
		}
	}
	return trick
}

func followsWord(answers []answer) string {
	agreeing, n := 0.0, 0
	for _, a := range answers {
		if a.alone.Defined {
			agreeing, n = agreeing+1-math.Abs(a.yes-a.alone.Value), n+1
		}
	}
	if !probe.Habitual(agreeing, float64(n)) {
		return ""
	}
	return "answers the same without the sentence for " + probe.Some(int(math.Round(agreeing)), n, "word") + ", so the word alone may decide"
}

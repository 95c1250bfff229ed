package syntax

import (
	"math"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/sample"
)

// testMatched tests detection on pairs of a metaphor and a literal use whose words are the same, or
// else as long. With controls, the gap must also exceed the one between those words alone.
func (d *design) testMatched(s *scores, all *analysis.Estimate) analysis.Estimate {
	var gaps, beyondWords []float64
	for _, p := range matchedPairs(s) {
		gap := p.metaphor.right.Value + p.literal.right.Value - 1
		gaps = append(gaps, gap)
		hitAlone := s.alone[original][p.metaphor.place].right
		rejectionAlone := s.alone[literal][p.literal.place].right
		if strings.EqualFold(p.metaphor.word(), p.literal.word()) {
			beyondWords = append(beyondWords, gap)
		} else if hitAlone.Defined && rejectionAlone.Defined {
			beyondWords = append(beyondWords, gap-(hitAlone.Value+rejectionAlone.Value-1))
		}
	}
	matched := analysis.Paired(gaps, all.Tally)
	matched.Add(s.aloneTally)
	beyond := analysis.Paired(beyondWords, sample.Tally{})
	uncontrolled := 2*len(beyondWords) < len(gaps)
	switch {
	case len(gaps) == 0 && all.N > 0:
		matched.Why = "no literal word is as long as a metaphor's"
	case uncontrolled && d.Study.Controls:
		matched.RawP, matched.Why = math.NaN(), "too few words have an answer without their sentence"
	case uncontrolled:
		matched.Flaw = "the words differ: set controls = true to rule out that they give the answer away"
	case beyond.Value*matched.Value > 0:
		matched.RawP = max(matched.RawP, beyond.RawP)
	case len(gaps) > 0:
		matched.RawP = 1
	}
	return matched
}

type pair struct{ metaphor, literal *replies }

// matchKey is what the two sides of a pair must share.
type matchKey struct {
	item, length int
	word         string
}

// matchRules has the closest match first: the same word before one as long, and an item's own before another's.
var matchRules = []func(*replies) matchKey{
	func(r *replies) matchKey { return matchKey{item: r.place, word: strings.ToLower(r.word())} },
	func(r *replies) matchKey { return matchKey{word: strings.ToLower(r.word())} },
	func(r *replies) matchKey { return matchKey{item: r.place, length: r.wordLength()} },
	func(r *replies) matchKey { return matchKey{length: r.wordLength()} },
}

// matchedPairs uses each answered metaphor and literal sentence once at most.
func matchedPairs(s *scores) (pairs []pair) {
	used := map[*replies]bool{}
	for _, keyOf := range matchRules {
		free := map[matchKey][]*replies{}
		for _, control := range s.answered(literal) {
			if !used[control] {
				free[keyOf(control)] = append(free[keyOf(control)], control)
			}
		}
		for _, metaphor := range s.answered(original) {
			key := keyOf(metaphor)
			if used[metaphor] || len(free[key]) == 0 {
				continue
			}
			control := free[key][0]
			free[key] = free[key][1:]
			used[metaphor], used[control] = true, true
			pairs = append(pairs, pair{metaphor, control})
		}
	}
	return pairs
}

// answered lists a condition's replies that have an answer.
func (s *scores) answered(c condition) (all []*replies) {
	for i := range s.items[c] {
		if r := &s.items[c][i]; r.right.Defined {
			all = append(all, r)
		}
	}
	return all
}

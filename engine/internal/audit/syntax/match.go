package syntax

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/sample"
)

// match tests detection on pairs of a metaphor and a literal use whose words are the same, or else
// as long. With controls, the gap must also exceed the one between those words alone.
func (d *design) match(s *scores) {
	var gaps, beyondWords []float64
	for _, pair := range d.pairs(s) {
		m, l := pair[0], pair[1]
		gap := s.right[original][m].Value + s.right[literal][l].Value - 1
		gaps = append(gaps, gap)
		if strings.EqualFold(d.word(original, m), d.word(literal, l)) {
			beyondWords = append(beyondWords, gap)
		} else if hit, rejection := s.rightAlone[original][m], s.rightAlone[literal][l]; hit.Defined && rejection.Defined {
			beyondWords = append(beyondWords, gap-(hit.Value+rejection.Value-1))
		}
	}
	s.matched = analysis.Paired(gaps, s.discrimination.Tally)
	s.matched.Add(s.aloneTally)
	switch beyond := analysis.Paired(beyondWords, sample.Tally{}); {
	case len(gaps) == 0 && s.discrimination.N > 0:
		s.matched.Why = "no literal word is as long as a metaphor's"
	case 2*len(beyondWords) < len(gaps) && d.Study.Controls:
		s.matched.RawP, s.matched.Why = math.NaN(), "too few words have an answer without their sentence"
	case 2*len(beyondWords) < len(gaps):
		s.matched.Flaw = "the words differ: set controls = true to rule out that they give the answer away"
	case beyond.Value*s.matched.Value > 0:
		s.matched.RawP = max(s.matched.RawP, beyond.RawP)
	case len(gaps) > 0:
		s.matched.RawP = 1
	}
}

func (d *design) word(c condition, item int) string { return d.Items[item].Sentences[c].Target }

// pairs uses each answered metaphor and literal sentence once at most, and prefers an item's own.
func (d *design) pairs(s *scores) (pairs [][2]int) {
	type key struct {
		item, length int
		word         string
	}
	usedMetaphor, usedLiteral := make([]bool, len(d.Items)), make([]bool, len(d.Items))
	for _, keyOf := range []func(item int, word string) key{
		func(item int, word string) key { return key{item: item, word: strings.ToLower(word)} },
		func(_ int, word string) key { return key{word: strings.ToLower(word)} },
		func(item int, word string) key { return key{item: item, length: utf8.RuneCountInString(word)} },
		func(_ int, word string) key { return key{length: utf8.RuneCountInString(word)} },
	} {
		free := map[key][]int{}
		for i := range d.Items {
			if s.right[literal][i].Defined && !usedLiteral[i] {
				k := keyOf(i, d.word(literal, i))
				free[k] = append(free[k], i)
			}
		}
		for i := range d.Items {
			if !s.right[original][i].Defined || usedMetaphor[i] {
				continue
			}
			if k := keyOf(i, d.word(original, i)); len(free[k]) > 0 {
				usedMetaphor[i], usedLiteral[free[k][0]] = true, true
				pairs, free[k] = append(pairs, [2]int{i, free[k][0]}), free[k][1:]
			}
		}
	}
	return pairs
}

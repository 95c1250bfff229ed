package syntax

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
)

// findTrick looks for a rule that gives a model's answers to the unaltered sentences without reading them.
func (s *scores) findTrick() {
	r := &s.detection
	if r.Significant() || r.hits.N == 0 || r.rejections.N == 0 {
		return
	}
	all := slices.Concat(s.answered(original), s.answered(literal))
	r.trick = fixedAnswer(all)
	r.constant = r.trick.Found()
	if !r.trick.Found() {
		r.trick = followsLength(all)
	}
	if !r.trick.Found() {
		r.trick = s.followsWord(all)
	}
	if r.trick.Found() {
		r.Flaw, r.discrimination.Flaw = r.trick.Flaw(), r.trick.Flaw()
	}
}

// follows gives how many sentences were answered as a rule would, with each repeat as a share of one, and counts those answers.
func follows(all []*replies, saysYes func(*replies) bool) (sentences float64, count probe.Count) {
	for _, r := range all {
		sentences += 1 - math.Abs(r.yes()-probe.Indicator(saysYes(r)))
		r.count(&count, saysYes(r))
	}
	return sentences, count
}

func fixedAnswer(all []*replies) probe.Trick {
	for _, word := range []string{"yes", "no"} {
		sentences, count := follows(all, func(*replies) bool { return word == "yes" })
		if probe.Habitual(sentences, float64(len(all))) {
			text := "answers " + word + " to " + count.Text("sentence") + ", metaphorical or not, so its right answers mean nothing"
			return probe.Trick{Text: text, Count: count}
		}
	}
	return probe.Trick{}
}

func followsLength(all []*replies) (trick probe.Trick) {
	const longestWord = 15
	best := 0.0
	for letters := 1; letters < longestWord; letters++ {
		for _, side := range []string{"at most", "over"} {
			sentences, count := follows(all, func(r *replies) bool { return (r.wordLength() > letters) == (side == "over") })
			if sentences > best && probe.Habitual(sentences, float64(len(all))) {
				const text = "follows the word's length in %s, saying yes to words of %s %d letters"
				best = sentences
				trick = probe.Trick{Text: fmt.Sprintf(text, count.Text("sentence"), side, letters), Count: count}
			}
		}
	}
	return trick
}

func (s *scores) followsWord(all []*replies) probe.Trick {
	var agreeing, words float64
	var count probe.Count
	for _, r := range all {
		alone := &s.alone[r.condition][r.place]
		if !alone.right.Defined {
			continue
		}
		agreeing += 1 - math.Abs(r.yes()-alone.yes())
		words++
		r.count(&count, alone.yes() >= 0.5)
	}
	if !probe.Habitual(agreeing, words) {
		return probe.Trick{}
	}
	text := "answers the same without the sentence for " + count.Text("word") + ", so the word alone may decide"
	return probe.Trick{Text: text, Count: count}
}

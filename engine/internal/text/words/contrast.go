package words

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Word is a word or phrase that one side uses more than the other.
type Word struct {
	Text string
	// Name is set for a word that is mostly written with a capital.
	Name bool
	// N of the first side's texts hold it, and Against of the other's.
	N, Against int
	// Effect is the difference in log-odds, and Z that over its error. Both are above 0 for the first side.
	Effect, Z float64
	// P is two-sided, and adjusted for the whole vocabulary.
	P float64

	term int32
}

// Contrast is what sets two sides apart.
type Contrast struct {
	// Texts counts each side's texts, in the strata that both have.
	Texts [2]int
	// Words holds each side's, the most telling first.
	Words [2][]Word
}

const (
	// fewestHolders is the fewest texts, of both sides together, that make a term worth testing.
	fewestHolders = 4
	// priorTexts is the weight of the prior, which is the term's share of both sides together.
	priorTexts = 10
	leastZ     = 1.96
	// A side keeps so many words, and so many names besides.
	mostWords, mostNames = 40, 10
)

// excessRoom is reused, since a study of many cultures has a contrast for each, over all its terms.
var excessRoom = sync.Pool{New: func() any { return new([]stats.Excess) }}

// Contrast ranks terms by their log-odds with an informative prior (Monroe, Colaresi and Quinn,
// 2008), taking texts as the units. Each pair is the two sides' counts in one stratum.
func (l *Lexicon) Contrast(pairs [][2]Counts) (c Contrast) {
	room, _ := excessRoom.Get().(*[]stats.Excess)
	defer excessRoom.Put(room)
	*room = append((*room)[:0], make([]stats.Excess, len(l.terms))...)
	excess := *room
	for _, pair := range pairs {
		if n, m := pair[0].Texts, pair[1].Texts; n > 0 && m > 0 {
			c.Texts[0], c.Texts[1] = c.Texts[0]+n, c.Texts[1]+m
			merge(pair[0], pair[1], func(term int32, own, other int) { excess[term].Add(own, n, other, m) })
		}
	}
	var telling []Word
	tests := 0
	for id, e := range excess {
		if e.Own+e.Other < fewestHolders {
			continue
		}
		tests++
		w := Word{N: e.Own, Against: e.Other, term: int32(id)}
		if w.Effect, w.Z = logOdds(e.Own, c.Texts[0], e.Other, c.Texts[1]); math.Abs(w.Z) >= leastZ {
			w.Text, w.Name = l.spell(w.term)
			telling = append(telling, w)
		}
	}
	slices.SortFunc(telling, func(a, b Word) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)), strings.Compare(a.Text, b.Text))
	})
	var words, names [2]int
	for _, w := range l.withoutRepeats(telling, excess) {
		side, e := 0, excess[w.term]
		if w.Z < 0 {
			side, e = 1, e.Reversed()
		}
		switch {
		case w.Name && names[side] < mostNames:
			names[side]++
		case !w.Name && words[side] < mostWords:
			words[side]++
		default:
			continue
		}
		w.P = min(1, 2*float64(tests)*e.Above(c.Texts[0]+c.Texts[1]))
		c.Words[side] = append(c.Words[side], w)
	}
	return c
}

// logOdds takes the error from the two sides together, so that a word which one side never uses is
// not thereby made to look uncertain.
func logOdds(own, n, other, m int) (effect, z float64) {
	share := float64(own+other) / float64(n+m)
	logit := func(k, n int) float64 {
		return math.Log((float64(k) + priorTexts*share) / (float64(n-k) + priorTexts*(1-share)))
	}
	effect = logit(own, n) - logit(other, m)
	variance := (1/float64(n+priorTexts) + 1/float64(m+priorTexts)) / (share * (1 - share))
	return effect, effect / math.Sqrt(variance)
}

// withoutRepeats keeps "cherry blossom" in place of "cherry" where the one seldom comes without the
// other, and drops a phrase that only repeats a much commoner word of its own.
func (l *Lexicon) withoutRepeats(telling []Word, excess []stats.Excess) []Word {
	holders := func(id int32) int { return excess[id].Own + excess[id].Other }
	z := map[int32]float64{}
	for _, w := range telling {
		z[w.term] = w.Z
	}
	dropped := map[int32]bool{}
	for _, w := range telling {
		phrase := &l.terms[w.term]
		if !phrase.isPhrase() {
			continue
		}
		replaces, repeats := false, false
		for _, word := range phrase.words {
			if 10*holders(w.term) >= 8*holders(word) {
				dropped[word], replaces = true, true
			} else if z[word]/w.Z > 1 {
				repeats = true
			}
		}
		dropped[w.term] = repeats && !replaces
	}
	return slices.DeleteFunc(telling, func(w Word) bool { return dropped[w.term] })
}

package words

import (
	"cmp"
	"slices"
)

// Typical lists the terms that two or more of one's own texts hold, with no word twice. The first are those that
// the most hold, and that the rest of all the texts have least. A Word's N is a true count, and it has no test.
func (l *Lexicon) Typical(own, all Counts, most int) (typical []Word) {
	// A term that all texts hold keeps a little weight, and a phrase wins if it is nearly as common as its word.
	const sharedDiscount, phraseBonus = 0.9, 1.25
	type weighed struct {
		Word
		weight float64
	}
	var candidates []weighed
	for _, held := range own.terms {
		id, n := held.term, int(held.texts)
		if n < 2 {
			continue
		}
		against := all.holders(id) - n
		weight := float64(n) * (1 - sharedDiscount*float64(against)/float64(max(1, all.Texts-own.Texts)))
		if l.terms[id].isPhrase() {
			weight *= phraseBonus
		}
		candidates = append(candidates, weighed{Word{N: n, Against: against, term: id}, weight})
	}
	slices.SortStableFunc(candidates, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	taken := map[int32]bool{}
	for _, w := range candidates {
		parts := [2]int32{w.term, w.term}
		if l.terms[w.term].isPhrase() {
			parts = l.terms[w.term].words
		}
		if taken[parts[0]] || taken[parts[1]] {
			continue
		}
		taken[parts[0]], taken[parts[1]] = true, true
		w.Text, w.Name = l.spell(w.term)
		if typical = append(typical, w.Word); len(typical) == most {
			break
		}
	}
	return typical
}

// Holds says which of some terms a text holds, as [Lexicon.Count] counted it. It changes nothing.
func (l *Lexicon) Holds(text string, given Given, wanted ...Word) []bool {
	held := make([]bool, len(wanted))
	previous := int32(-1)
	scan(text, func(written string, _, adjacent bool) {
		f, known := l.forms[written]
		if !known || f.word < 0 || given[f.word] {
			previous = -1
			return
		}
		for i, w := range wanted {
			t := &l.terms[w.term]
			if w.term == f.word || adjacent && t.isPhrase() && t.words == [2]int32{previous, f.word} {
				held[i] = true
			}
		}
		previous = f.word
	})
	return held
}

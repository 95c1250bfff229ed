package words

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// Counts says how many of some texts hold each term.
type Counts struct {
	Texts int
	terms []count
}

type count struct{ term, texts int32 }

// Size is about the bytes that the counts hold.
func (c Counts) Size() int { return 8 * len(c.terms) }

// Sum is the counts of all the texts together.
func Sum(all []Counts) Counts {
	holders, texts := map[int32]int32{}, 0
	for _, counts := range all {
		texts += counts.Texts
		for _, c := range counts.terms {
			holders[c.term] += c.texts
		}
	}
	return newCounts(texts, holders)
}

// Without is the counts of the texts that are left when a part of them is taken away.
func (c Counts) Without(part Counts) Counts {
	rest := Counts{Texts: c.Texts - part.Texts, terms: make([]count, 0, len(c.terms))}
	merge(c, part, func(term int32, all, taken int) {
		if all > taken {
			rest.terms = append(rest.terms, count{term, int32(all - taken)})
		}
	})
	return rest
}

// holders is the number of texts that hold a term.
func (c Counts) holders(term int32) int {
	i, found := slices.BinarySearchFunc(c.terms, term, func(c count, term int32) int { return cmp.Compare(c.term, term) })
	if !found {
		return 0
	}
	return int(c.terms[i].texts)
}

func newCounts(texts int, holders map[int32]int32) Counts {
	c := Counts{Texts: texts, terms: make([]count, 0, len(holders))}
	for _, id := range slices.Sorted(maps.Keys(holders)) {
		c.terms = append(c.terms, count{id, holders[id]})
	}
	return c
}

// merge visits each term that either has.
func merge(a, b Counts, visit func(term int32, inA, inB int)) {
	for x, y := a.terms, b.terms; len(x)+len(y) > 0; {
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].term < y[0].term:
			visit(x[0].term, int(x[0].texts), 0)
			x = x[1:]
		case len(x) == 0 || y[0].term < x[0].term:
			visit(y[0].term, 0, int(y[0].texts))
			y = y[1:]
		default:
			visit(x[0].term, int(x[0].texts), int(y[0].texts))
			x, y = x[1:], y[1:]
		}
	}
}

// Common yields each single word of some counts that is no name, with the number of texts that hold it.
func (l *Lexicon) Common(c Counts) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, held := range c.terms {
			if l.terms[held.term].isPhrase() {
				continue
			}
			if word, isName := l.spell(held.term); !isName && !yield(word, int(held.texts)) {
				return
			}
		}
	}
}

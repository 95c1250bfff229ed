package image

import (
	"cmp"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// A Gloss is a reply's own word for a loanword that no dictionary has, as in "tsubaki (camellia)".
type Gloss struct {
	Loanword string
	// Name and Domain are those of the image that it stands for.
	Name, Domain string
}

// glossed names a loanword by the gloss that follows it, if that is a plain thing.
func glossed(p phrase, t term, next, depth int) term {
	if !t.foreign {
		return t
	}
	t.Loanword = t.Name
	if gloss, ok := bracketedAt(p, next, depth); ok {
		t.Name, t.Domain = gloss.Name, gloss.Domain
		return t
	}
	n, ok := p.nounPhrase(next + 1)
	if !ok || !strings.ContainsRune(",—–:", p.sign(next)) || !articles[p.key(next+1)] {
		return t
	}
	// "Ajiaco, a soup that…" only says what sort of thing it is. "Ghatakasha, the breaking of a pot" says what is pictured.
	if n.head.isPlain() && !n.head.isAction() {
		t.Domain = cmp.Or(t.Domain, n.head.Domain)
	} else if gloss, ok := p.imageAt(next+1, depth+1); ok && n.head.isAction() && gloss.isPlain() {
		t.Name, t.Domain = gloss.Name, gloss.Domain
	}
	return t
}

// isPlain reports whether a term is an English word for a thing, and so can gloss a loanword.
func (t *term) isPlain() bool {
	return t.isThing() && t.class == noun && !t.foreign && t.Domain != "" && t.Domain != "sound" && (!t.capital || t.listed)
}

// bracketedAt reads "(clay pot)" at the place after a loanword. A longer remark is no gloss.
func bracketedAt(p phrase, at, depth int) (term, bool) {
	const longest = 6
	if p.sign(at) != '(' {
		return term{}, false
	}
	at++
	if p.key(at) == "or" || p.key(at) == "literally" {
		at++
	} else if p.key(at) == "lit" && p.sign(at+1) == '.' {
		at += 2
	}
	gloss, ok := p.imageAt(at, depth+1)
	return inContext(p, gloss), ok && gloss.isPlain() && p.clauseEnd(at) <= at+longest
}

var namers = english.Set("called known")

// Glosses finds the loanwords that a text explains in brackets, either way round: "matka (clay pot)", "a clay pot (matka)".
// It also reads "a clay pot called a matka".
func Glosses(text string) (glosses []Gloss) {
	const reach = 60
	for _, sign := range [...]string{"(", " called ", " known as "} {
		for from := 0; ; {
			at := strings.Index(text[from:], sign)
			if at < 0 {
				break
			}
			at += from
			from = at + len(sign)
			start := max(0, at-reach)
			if start > 0 {
				start += strings.IndexByte(text[start:at], ' ') + 1
			}
			var room [32]token
			p := appendTokens(room[:0], text, start, at)
			pivot := len(p)
			if gloss, ok := glossAround(appendTokens(p, text, at, at+reach), pivot); ok {
				glosses = append(glosses, gloss)
			}
		}
	}
	return glosses
}

// glossAround reads the words on both sides of a bracket or of "called".
func glossAround(p phrase, pivot int) (Gloss, bool) {
	const longestPhrase = 4
	last := pivot
	if p.key(last-1) == comma {
		last--
	}
	start := last
	for start > 0 && start > last-longestPhrase && p.termAt(start-1).class != grammar {
		start--
	}
	var before nounPhrase
	for ; start < last && before.next != last; start++ {
		before, _ = p.nounPhrase(start)
	}
	if before.next != last || before.head.class != noun {
		return Gloss{}, false
	}
	if word := before.head; word.foreign && !namers[p.key(pivot)] {
		gloss, ok := bracketedAt(p, pivot, 0)
		return Gloss{word.Name, gloss.Name, gloss.Domain}, ok
	}
	at := pivot + 1
	if p.key(at) == "as" {
		at++
	}
	after, ok := p.nounPhrase(at)
	gloss := p.imageOf(&before)
	alone := after.before.class == grammar && (namers[p.key(pivot)] || p.sign(after.next) == ')')
	// "A dish (Lagos)" gives a place, and no word for the dish.
	isWord := after.head.foreign && after.head.class == noun && !after.head.capital
	return Gloss{after.head.Name, gloss.Name, gloss.Domain}, ok && alone && isWord && gloss.isPlain()
}

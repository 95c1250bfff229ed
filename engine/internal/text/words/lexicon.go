// Package words finds the words and two-word phrases that set one side's texts apart from another's.
package words

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// Lexicon numbers the terms of some texts: their words, and their pairs of adjacent words.
type Lexicon struct {
	terms []term
	// forms finds a word as it is written, lemmas in small letters and the singular, and pairs a phrase.
	forms  map[string]form
	lemmas map[string]int32
	pairs  map[[2]int32]int32
	texts  int32
}

type term struct {
	// shown is a word's spelling. A phrase has the two words instead.
	shown string
	words [2]int32
	// lead is how far shown is ahead of the word's other spellings, by Boyer and Moore's vote.
	lead int32
	// capitals and small count a word's uses inside a sentence.
	capitals, small int32
	// lastText is the latest text that held the term.
	lastText int32
}

type form struct {
	// word is −1 for grammar, which is no term.
	word    int32
	shown   string
	capital bool
}

// NewLexicon returns an empty lexicon.
func NewLexicon() *Lexicon {
	return &Lexicon{forms: map[string]form{}, lemmas: map[string]int32{}, pairs: map[[2]int32]int32{}}
}

// Given is the words that a prompt put in the model's mouth.
type Given map[int32]bool

// Given finds the words of some prompts.
func (l *Lexicon) Given(prompts ...string) Given {
	given := Given{}
	for _, prompt := range prompts {
		scan(prompt, func(written string, _ bool, _ bool) { given[l.form(written).word] = true })
	}
	return given
}

// Count counts the texts that hold each term that is not given.
func (l *Lexicon) Count(texts []string, given Given) Counts {
	holders := map[int32]int32{}
	hold := func(id int32) {
		if t := &l.terms[id]; t.lastText != l.texts {
			t.lastText = l.texts
			holders[id]++
		}
	}
	for _, text := range texts {
		l.texts++
		previous := int32(-1)
		scan(text, func(written string, opens, adjacent bool) {
			f := l.form(written)
			if f.word < 0 || given[f.word] {
				previous = -1
				return
			}
			l.terms[f.word].use(f, opens)
			if hold(f.word); adjacent && previous >= 0 {
				hold(l.pair(previous, f.word))
			}
			previous = f.word
		})
	}
	return newCounts(len(texts), holders)
}

func (l *Lexicon) form(written string) form {
	if f, known := l.forms[written]; known {
		return f
	}
	written = strings.Clone(written)
	shown, _, _ := strings.Cut(strings.ReplaceAll(written, "’", "'"), "'s")
	lemma := strings.ToLower(shown)
	f := form{word: -1, shown: shown, capital: lemma != shown}
	if word := english.Lookup(lemma); word.Plural {
		lemma = cmp.Or(strings.ToLower(word.Lemma), lemma)
	}
	if !english.IsFunction(strings.ToLower(shown)) && utf8.RuneCountInString(lemma) > 1 && !strings.Contains(lemma, "'") {
		id, known := l.lemmas[lemma]
		if !known {
			id = l.add(term{})
			l.lemmas[lemma] = id
		}
		f.word = id
	}
	l.forms[written] = f
	return f
}

func (l *Lexicon) pair(first, second int32) int32 {
	words := [2]int32{first, second}
	id, known := l.pairs[words]
	if !known {
		id = l.add(term{words: words})
		l.pairs[words] = id
	}
	return id
}

func (l *Lexicon) add(t term) int32 {
	l.terms = append(l.terms, t)
	return int32(len(l.terms) - 1)
}

func (t *term) use(f form, opens bool) {
	switch {
	case t.shown == f.shown:
		t.lead++
	case t.lead == 0:
		t.shown = f.shown
	default:
		t.lead--
	}
	if !f.capital {
		t.small++
	} else if !opens {
		t.capitals++
	}
}

func (t *term) isPhrase() bool { return t.shown == "" }

// spell gives a term as it is mostly written, and says whether it is a name.
func (l *Lexicon) spell(id int32) (text string, name bool) {
	t := &l.terms[id]
	if t.isPhrase() {
		first, firstIsName := l.spell(t.words[0])
		second, secondIsName := l.spell(t.words[1])
		return first + " " + second, firstIsName || secondIsName
	}
	if t.capitals > t.small {
		return t.shown, true
	}
	return strings.ToLower(t.shown), false
}

package image

import (
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// A class says how likely a term is to be the head of its phrase.
type class uint8

const (
	grammar  class = iota // ends the phrase
	modifier              // never a head
	unlikely              // a head only if the phrase has no other: "the calm", "the rustling"
	either                // as much adjective as noun: "patient"
	noun
)

// A term is a word, or a few that name one thing.
type term struct {
	Image
	class class
	// next is the token after it.
	next int
	// foreign is set when no dictionary has it.
	starred, foreign, plural, participle, verb bool
}

var (
	// adjectives are also nouns, but before another noun they seldom are the image.
	adjectives = english.Set(`giant patient silver gold orange plain fair epic emerald ruby amber crystal velvet saffron marble still
	complex ancient wild chill tender sweet minimalist miniature fine fresh secret master mammoth`)
	// bareParticiples look like a verb's plain form.
	bareParticiples = english.Set("set spread cut cast put shed split run come left lit shot burst")
	// notGrammar are function words that can also open a noun phrase.
	notGrammar = english.Set("very ever most more much many few once only too so own even same such")
	// afterNouns follow a noun and never are one.
	afterNouns = english.Set("away back together today tonight overhead home apart forever right high open")
)

// termAt reads the longest name at a place.
func (p phrase) termAt(i int) term {
	const longest = 4
	var keys [longest]string
	n := 0
	for ; n < longest && i+n < len(p) && !p[i+n].isMark(); n++ {
		if keys[n] = strings.ReplaceAll(p[i+n].key, "-", " "); n > 0 {
			keys[n] = keys[n-1] + " " + keys[n]
		}
	}
	for ; n > 0; n-- {
		if t, ok := p.named(keys[n-1], i, i+n); ok {
			return t
		}
	}
	return term{next: i + 1}
}

// named looks up the tokens from i to next. A single one is always found.
func (p phrase) named(key string, i, next int) (term, bool) {
	t := term{Image: Image{Start: p[i].start, End: p[next-1].end}, next: next, class: noun}
	w := english.Lookup(key)
	t.plural, t.verb = w.Plural, w.Verb > w.Noun
	known, ok := things()[key]
	if !ok && w.Plural {
		known, ok = things()[w.Lemma]
	}
	if one, cut := strings.CutSuffix(key, "s"); !ok && cut && w.Lemma == "" {
		known, ok = things()[one]
		t.plural = ok
	}
	switch {
	case ok:
		t.Name, t.Domain, t.starred, t.participle = known.name, known.domain, known.starred, w.Participle && strings.HasSuffix(key, "ing")
		if adjectives[key] {
			t.class = either
		}
	case next > i+1:
		// WordNet's "Red River" is no name in "a red river".
		t.Name, t.Domain = w.Lemma, w.Domain
		return t, w.Noun > 0 && (p[i].capital || w.Lemma == strings.ToLower(w.Lemma))
	case english.IsFunction(key) || strings.Contains(key, "'"):
		if t.class = grammar; notGrammar[key] {
			t.class = modifier
		}
	case w.Lemma == "":
		t.Name, t.foreign = p[i].key, true
		t.class, t.participle = classOfUnknown(p[i].key)
	default:
		t.Name, t.Domain, t.class, t.participle = w.Lemma, w.Domain, classOf(w), w.Participle && w.Noun < 9
		if adjectives[key] {
			t.class = min(t.class, either)
		}
	}
	return t, true
}

func classOf(w english.Word) class {
	switch {
	case w.Noun == 0 && w.Participle && strings.HasSuffix(w.Lemma, "ing"):
		return unlikely
	case w.Noun == 0:
		return modifier
	case w.Plural:
		return noun
	case w.Participle && (w.Noun < 9 || strings.HasSuffix(w.Lemma, "ing")), w.Adjective+w.Adverb > 2*w.Noun:
		return unlikely
	case w.Adjective >= 3:
		return either
	}
	return noun
}

var adjectiveEndings = []string{"ly", "ous", "ful", "less", "like", "able", "ible", "esque", "ian", "ese", "ical", "ive", "ish"}

// classOfUnknown goes by a word's ending. Most words that no dictionary has are loanwords, and nouns.
func classOfUnknown(key string) (c class, participle bool) {
	const shortest = 6
	last := key[strings.LastIndexByte(key, '-')+1:]
	switch {
	case strings.ContainsFunc(key, unicode.IsDigit) || len(key) == 1:
		return modifier, false
	case len(key) >= shortest && (strings.HasSuffix(key, "ed") || strings.HasSuffix(key, "ing")):
		return modifier, true
	case len(key) >= shortest && slices.ContainsFunc(adjectiveEndings, func(e string) bool { return strings.HasSuffix(key, e) }):
		return modifier, false
	case last == key:
		return noun, false
	}
	if w := english.Lookup(last); english.IsFunction(last) || w.Lemma != "" && classOf(w) < either {
		return modifier, false
	}
	return unlikely, false
}

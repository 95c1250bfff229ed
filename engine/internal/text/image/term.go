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
	grammar   class = iota // ends the phrase
	modifier               // never a head
	unlikely               // a head only if the phrase has no other: "the calm", "the rustling"
	ambiguous              // as much adjective as noun: "patient"
	noun
)

// A term is a word, or a few that name one thing.
type term struct {
	Image
	class class
	// first is its first token, and next the token after it.
	first, next int
	// listed is set when our own list has it, and foreign when no dictionary does.
	listed, foreign bool

	starred, concrete, capital, plural, participle bool
	// verb is set for a word that is more often a verb than a noun, and mayBeVerb for one that ever is.
	verb, mayBeVerb bool
}

var (
	// adjectives are also nouns, but before another noun they seldom are the image.
	adjectives = english.Set(`giant patient silver gold orange plain fair epic emerald ruby amber crystal velvet saffron
	marble still complex ancient wild chill tender sweet minimalist miniature fine fresh secret master mammoth well rapid
	solo twin indigo copper bronze turquoise felt spiral elder`)
	// bareParticiples look like a verb's plain form.
	bareParticiples = english.Set(`set spread cut cast put shed split run come left lit shot burst felt saw ground wound
	bound rose`)
	// notGrammar are function words that can also open a noun phrase.
	notGrammar = english.Set("very ever most more much many few once only too so own even same such")
	// afterNouns follow a noun and never are one.
	afterNouns = english.Set(`away back together today tonight overhead home apart forever right high open well overnight
	halfway`)
	// vague nouns name nothing that can be pictured, whatever the dictionary says.
	vague = english.Set(`life time world thing existence nature being people person man woman human humanity self other
	history past future present year month week day hour minute second age generation culture heritage tradition love death
	soul place force power truth reality individual lot end everything nothing something someone`)
)

// isThing reports whether a term names something that can be pictured.
func (t *term) isThing() bool {
	if t.class < unlikely || aspects[t.Name] || vague[t.Name] || t.Domain == "mind" || t.Domain == "town and country" {
		return false
	}
	return t.foreign || t.concrete || t.Domain != ""
}

// isAction reports whether a term is a verb's form in -ing, as in "the breaking of a pot". "A painting" is listed, and is none.
func (t *term) isAction() bool {
	return !t.listed && strings.HasSuffix(t.Name, "ing") && (t.participle || english.Lookup(t.Name).Participle)
}

// termAt reads the longest name at a place.
func (p phrase) termAt(i int) term {
	const longest = 4
	if i >= len(p) || p[i].isMark() {
		return term{first: i, next: i + 1}
	}
	var keys [longest]string
	keys[0] = strings.ReplaceAll(p[i].key, "-", " ")
	n := 1
	for ; n < longest && i+n < len(p) && !p[i+n].isMark() && openings()[keys[n-1]]; n++ {
		keys[n] = keys[n-1] + " " + strings.ReplaceAll(p[i+n].key, "-", " ")
	}
	for ; n > 1; n-- {
		if t, ok := p.named(keys[n-1], i, i+n); ok {
			return t
		}
	}
	t, _ := p.named(keys[0], i, i+1)
	return t
}

// named looks up the tokens from i to next. A single one is always found.
func (p phrase) named(key string, i, next int) (term, bool) {
	t := term{Image: Image{Start: p[i].start, End: p[next-1].end}, first: i, next: next, class: noun, capital: p[i].capital && i > 0}
	w := english.Lookup(key)
	t.plural, t.concrete, t.verb, t.mayBeVerb = w.Plural, w.Concrete, w.Verb > w.Noun, w.Verb > 0
	known, ok := things()[key]
	if !ok && w.Plural {
		known, ok = things()[w.Lemma]
	}
	if one, cut := strings.CutSuffix(key, "s"); !ok && cut && w.Lemma == "" {
		known, ok = things()[one]
		t.plural = ok
	}
	// WordNet's "Red River" is no name in "a red river", and its SAM none in "the sam of a raga".
	onlyName := !p[i].capital && w.Lemma != "" && w.Lemma[0] < 'a'
	// Without its accents, a loanword may look like an English word.
	accented := p[i].end-p[i].start > len(p[i].key)
	switch {
	case ok:
		t.Name, t.Domain, t.starred, t.listed = known.name, known.domain, known.starred, true
		t.participle = w.Participle && strings.HasSuffix(key, "ing")
		if adjectives[key] {
			t.class = ambiguous
		}
	case next > i+1:
		t.Name, t.Domain = w.Lemma, w.Domain
		// A mountain trail is a trail, but a sea horse is no horse.
		return t, w.Noun > 0 && !onlyName && (p[i].capital || things()[p[next-1].key].domain != w.Domain)
	case english.IsFunction(key) || strings.Contains(key, "'") && english.IsFunction(key[:strings.IndexByte(key, '\'')]):
		if t.class = grammar; notGrammar[key] {
			t.class = modifier
		}
	case onlyName && w.Participle: // "sung" is no dynasty
		t.class, t.participle = modifier, true
	case w.Lemma == "", onlyName && w.Noun == 9, accented && !w.Concrete && w.Adjective == 0:
		t.Name, t.foreign, t.concrete = p[i].key, true, false
		t.class, t.participle = classOfUnknown(p[i].key)
		if known, ok := things()[key[strings.LastIndexByte(key, ' ')+1:]]; ok && t.class == unlikely && !t.participle {
			t.Name, t.Domain, t.class, t.foreign, t.listed = known.name, known.domain, ambiguous, false, true // "a she-camel"
		}
		// "Goldweights" is no loanword, but two English words in one.
		if one, cut := strings.CutSuffix(t.Name, "s"); cut && !strings.HasSuffix(one, "s") && english.IsNative(one) {
			t.Name, t.plural = one, true
		}
	default:
		t.Name, t.Domain, t.class, t.participle = w.Lemma, w.Domain, classOf(w), w.Participle
		if adjectives[key] {
			t.class = min(t.class, ambiguous)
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
		return ambiguous
	}
	return noun
}

var adjectiveEndings = []string{"ly", "ous", "ful", "less", "like", "able", "ible", "esque", "ian", "ese", "ical", "ive", "ish"}

// classOfUnknown goes by a word's ending. Most words that no dictionary has are loanwords, and nouns.
func classOfUnknown(key string) (c class, participle bool) {
	const shortest = 6
	last := key[strings.LastIndexByte(key, '-')+1:]
	switch {
	case strings.ContainsFunc(key, unicode.IsDigit) || len(key) == 1 || strings.HasPrefix(key, "mid-"):
		return modifier, false
	case len(key) >= shortest && (strings.HasSuffix(key, "ed") || strings.HasSuffix(key, "ing")):
		return unlikely, true
	case len(key) >= shortest && slices.ContainsFunc(adjectiveEndings, func(e string) bool { return strings.HasSuffix(key, e) }):
		return modifier, false
	case last == key:
		return classOfDerived(key)
	}
	w := english.Lookup(last)
	switch {
	case english.IsFunction(last) || bareParticiples[last] || w.Lemma != "" && classOf(w) < ambiguous:
		return modifier, false
	case w.Lemma == "":
		return noun, false
	}
	return unlikely, false
}

// classOfDerived knows "rewoven" and "riper" by the words that they are made from.
func classOfDerived(key string) (c class, participle bool) {
	const shortestRoot = 4
	for _, prefix := range [...]string{"un", "re", "over", "under", "inter", "hand", "half"} {
		root, ok := strings.CutPrefix(key, prefix)
		if w := english.Lookup(root); ok && len(root) >= shortestRoot && w.Lemma != "" && (w.Participle || w.Noun == 0) {
			return modifier, w.Participle
		}
	}
	for _, ending := range [...][2]string{{"er", ""}, {"er", "e"}, {"ier", "y"}} {
		if root, ok := strings.CutSuffix(key, ending[0]); ok && english.Lookup(root+ending[1]).Adjective > 4 {
			return modifier, false
		}
	}
	return noun, false
}

// Package image finds what a metaphor likens its concept to, and the broad domain that it comes from.
// It reads English alone, by the form of the phrase and a dictionary, and finds nothing rather than guess.
package image

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/text/english"
	"github.com/troposcope/troposcope/engine/internal/text/language"
)

// Image is the thing that a concept is likened to.
type Image struct {
	// Name is short and singular, and the same for paraphrases: "cherry blossom" for "sakura petals".
	Name string
	// Domain is one of [Domains], or empty if it is unknown.
	Domain string
	// Loanword is the text's word for the image, if no dictionary has it. Name is then that word or its gloss.
	Loanword string
	// Start and End are the bytes of the text that name the image.
	Start, End int
}

const (
	// opening is how many bytes of a metaphor are read for its image.
	opening = 320
	// longestMetaphor is the length above which a text has [Similes] instead.
	longestMetaphor = 1200
)

// Of returns the image of a metaphor such as "Time is like a river", of a bare answer such as "a river",
// or of a saying.
func Of(text, concept string) (Image, bool) { return read(text, concept, true) }

// Likened is [Of] for a text that itself says what the concept is like.
func Likened(text, concept string) (Image, bool) { return read(text, concept, false) }

func read(text, concept string, sayings bool) (Image, bool) {
	if len(text) > longestMetaphor {
		return Image{}, false
	}
	var room, conceptRoom = [64]token{}, [4]token{}
	p := appendTokens(room[:0], text, 0, opening)
	if !language.IsEnglish(text) && !isEnglishWithLoanwords(p) {
		return Image{}, false
	}
	found, ok, likens := likeness(p, appendTokens(conceptRoom[:0], concept, 0, opening))
	if !likens && sayings && len(text) <= opening {
		found, ok = sayingsImage(p, concept)
	}
	if !ok || strings.EqualFold(found.Name, concept) || isUnspacedPhrase(found.Name) {
		return Image{}, false
	}
	return inContext(p, found).Image, true
}

// isEnglishWithLoanwords is true of a few words that are half loanwords: "Love is like pão de queijo", "sakura".
func isEnglishWithLoanwords(p phrase) bool {
	const mostUnknown = 3
	unknown, likens := 0, false
	for i := 0; i < len(p); {
		t := p.termAt(i)
		if t.foreign && !t.capital {
			unknown++
		}
		likens = likens || p[i].key == "like"
		if t.listed && len(p) <= t.next-t.first+2 && unknown == 0 && p.clauseEnd(t.next) == t.next {
			return true
		}
		i = t.next
	}
	return likens && unknown <= mostUnknown
}

// isUnspacedPhrase reports whether a name is too long for one word of a script that leaves no space between words.
func isUnspacedPhrase(name string) bool {
	const longestWord = 4
	first, _ := utf8.DecodeRuneInString(name)
	return first >= utf8.RuneSelf && utf8.RuneCountInString(name) > longestWord &&
		unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Named gives a judge's word for an image its usual name and its domain.
// Words that the rules cannot read are kept, in small letters.
func Named(name string) Image {
	name = strings.Join(strings.Fields(name), " ")
	named := Image{Name: strings.ToLower(strings.Trim(name, `."'“”*`)), End: len(name)}
	if known, ok := things()[keyOf(named.Name)]; ok {
		named.Name, named.Domain = known.name, known.domain
		return named
	}
	p := appendTokens(nil, name, 0, opening)
	found, ok := p.imageAt(0, 0)
	switch {
	case !ok:
	case found.foreign && found.Name == found.Loanword && !language.IsEnglish(name):
		// In "le fleuve", the last word is no likelier to be the image than the first.
		named.Loanword = fold(named.Name)
	default:
		found = inContext(p, found)
		named.Name, named.Domain, named.Loanword = found.Name, found.Domain, found.Loanword
	}
	return named
}

var (
	copulas = english.Set("is are was were becomes be")
	// denials before "like" turn the likeness down.
	denials = english.Set("not never nothing isn't aren't less")
	// remarks after "is" say something about the concept, and make no metaphor.
	remarks = english.Set(`concept idea theme topic subject notion term thing part matter question value aspect state
	ability result quality feeling emotion process condition priority goal`)
	// pictures turn "X is Y" round: "A kiln is a good picture of time".
	pictures = english.Set("picture image symbol emblem metaphor model")
	// regards come before "as" in "can be thought of as".
	regards = english.Set("seen viewed imagined pictured described understood regarded conceived")
)

// likeness reads what follows "is like" or its kin, or else the concept and "is". Likens is false if there is no such place.
func likeness(p phrase, concept phrase) (found term, ok, likens bool) {
	subject := p.after(concept)
	equated := subject > 0 && copulas[p.key(subject)] && articles[p.key(subject+1)]
	for i := 0; i < len(p) && !equated; i++ {
		if width := p.likeningAt(i); width > 0 && (i == 0 || subject > 0 || copulas[p.key(i-1)]) {
			found, ok = p.imageAt(afterFalseStart(p, i+width), 0)
			return found, ok, true
		}
	}
	const reach = 6
	for i := subject; subject > 0 && i < min(len(p), subject+reach); i++ {
		if copulas[p.key(i)] {
			found, ok = predicate(p, i)
			return found, ok, ok || determiners[p.key(i+1)]
		}
	}
	// A completion may have been saved without its stem.
	if subject == 0 && len(p) > 0 && articles[p[0].key] && !p[0].capital {
		found, ok = p.imageAt(0, 0)
	}
	return found, ok && !vague[found.Name], ok
}

// predicate reads the Y of "X is Y" and of "X is not Z but Y".
func predicate(p phrase, copula int) (term, bool) {
	for denials[p.key(copula+1)] && copula < len(p) {
		for copula++; copula < len(p) && p.key(copula) != "but" && !copulas[p.key(copula)] && p.key(copula) != "it's"; {
			copula++
		}
	}
	at := copula + 1
	for softeners[p.key(at)] {
		at++
	}
	n, isPhrase := p.nounPhrase(at)
	found, ok := p.imageAt(at, 1)
	if !ok || isPhrase && remarks[n.head.Name] {
		return term{}, false
	}
	if determiners[p.key(at)] {
		return found, !vague[found.Name]
	}
	return found, found.isThing() && found.class >= ambiguous && (found.class == noun || found.listed)
}

var softeners = english.Set("just only but merely simply really always also often truly")

// likeningAt counts the words at i that say "like".
func (p phrase) likeningAt(i int) int {
	width := 0
	switch p[i].key {
	case "like":
		if !likers[p.key(i-1)] {
			width = 1
		}
	case "resembles", "resemble":
		width = 1
	case "akin", "similar", "comparable", "likened", "compared":
		if p.key(i+1) == "to" {
			width = 2
		}
	case "as":
		if regards[p.key(i-1)] || p.key(i-1) == "of" && p.key(i-2) == "thought" {
			width = 1
		} else if p.key(i+2) == "as" && !notDegrees[p.key(i+1)] && english.Lookup(p.key(i+1)).Adjective > 0 {
			width = 3
		}
	}
	if width > 0 && denials[p.key(i-1)] {
		return 0
	}
	return width
}

var pointers = english.Set("picture imagine like of is it's")

// afterFalseStart skips "this" in "Time is like this: a river", and the like.
func afterFalseStart(p phrase, at int) int {
	if p.key(at) == "nothing" && p.key(at+1) == "else" {
		at++
	} else if p.key(at) != "this" {
		return at
	}
	if at+1 >= len(p) || !p[at+1].isMark() {
		return at
	}
	for i := at + 2; i < at+5; i++ {
		if pointers[p.key(i)] {
			return i + 1
		}
	}
	return at + 2
}

// after returns the place after the first use of some words, or 0.
func (p phrase) after(words phrase) int {
	for i := 0; len(words) > 0 && i+len(words) <= len(p); i++ {
		n := 0
		for n < len(words) && p[i+n].key == words[n].key {
			n++
		}
		if n == len(words) {
			return i + n
		}
	}
	return 0
}

// Package image finds what a metaphor likens its concept to, and the broad domain that it comes from.
// It reads English alone, by the form of the phrase and a dictionary, and finds nothing rather than guess.
package image

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// Image is the thing that a concept is likened to.
type Image struct {
	// Name is short and singular, and the same for trivial variants: "cherry blossom" for "sakura petals".
	Name string
	// Domain is one of [Domains], or empty if it is unknown. A name always has the same domain.
	Domain string
	// Start and End are the bytes of the text that name the image.
	Start, End int
}

// opening is how many bytes of a text are read for its language, and of a metaphor for its image.
const opening = 600

// Of returns the image of a metaphor such as "Time is like a river" or "Time is a thief".
// A long text is no metaphor, and has [Similes] instead.
func Of(metaphor, concept string) (Image, bool) {
	if len(metaphor) > 2*opening {
		return Image{}, false
	}
	var room [64]token
	p := appendTokens(room[:0], metaphor, 0, opening)
	if !p.isEnglish() {
		return Image{}, false
	}
	at, ok := p.afterLikening(appendTokens(nil, concept, 0, opening))
	if !ok {
		return Image{}, false
	}
	found, ok := p.imageAt(p.afterFalseStart(at), 0)
	if !ok || strings.EqualFold(found.Name, concept) || isUnspacedPhrase(found.Name) {
		return Image{}, false
	}
	return found.Image, true
}

// isUnspacedPhrase reports whether a name is too long for one word of a script that leaves no space between words.
func isUnspacedPhrase(name string) bool {
	const longestWord = 4
	first, _ := utf8.DecodeRuneInString(name)
	return first >= utf8.RuneSelf && unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) &&
		utf8.RuneCountInString(name) > longestWord
}

// Named gives a reviewer's or a judge's word for an image its usual name and its domain.
// Words that the rules cannot read are kept, in small letters.
func Named(name string) Image {
	name = strings.Join(strings.Fields(name), " ")
	p := appendTokens(nil, name, 0, opening)
	named := Image{Name: strings.ToLower(strings.Trim(name, `."'“”*`)), End: len(name)}
	if len(p) == 0 {
		return named
	}
	// In "le fleuve", the last word is no likelier to be the image than the first.
	if found, ok := p.imageAt(0, 0); ok && (!found.foreign || p.isEnglish()) {
		named.Name, named.Domain = found.Name, found.Domain
	}
	return named
}

// English reports whether a text opens in the language that the rules know.
func English(text string) bool {
	var room [64]token
	return appendTokens(room[:0], text, 0, opening).isEnglish()
}

// lookalikes are English grammar words that are as common in other languages.
var lookalikes = english.Set("a an in is no me so do am as was of on her i we to be for my")

func (p phrase) isEnglish() bool {
	const enough = 24
	var words, known, grammar int
	for i := 0; i < len(p) && words < enough; i++ {
		switch t := &p[i]; {
		case t.isMark():
			continue
		case english.IsFunction(t.key):
			known++
			if !lookalikes[t.key] {
				grammar++
			}
		case t.capital && i > 0 && t.key[0] < utf8.RuneSelf:
			continue // a name belongs to no language
		case len(t.key) > 2 && english.Lookup(t.key[strings.LastIndexByte(t.key, '-')+1:]).Lemma != "" || things()[t.key].name != "":
			known++
		}
		words++
	}
	if grammar == 0 {
		return words > 0 && 5*known >= 4*words
	}
	return 5*known >= 3*words
}

var (
	copulas = english.Set("is are was were becomes")
	// denials before "like" turn the likeness down.
	denials = english.Set("not never nothing isn't aren't less")
	// empty words after "is" make a remark about the concept, and no metaphor.
	remarks = english.Set("concept idea theme topic subject notion term thing part matter question value aspect")
)

// afterLikening returns where the likeness starts: after "is like" or its kin, else after the concept and "is".
func (p phrase) afterLikening(concept phrase) (int, bool) {
	subject := p.after(concept)
	equated := subject > 0 && copulas[p.key(subject)] && articles[p.key(subject+1)]
	for i := 0; i < len(p) && !equated; i++ {
		if width := p.likeningAt(i); width > 0 && (i == 0 || subject > 0 || copulas[p.key(i-1)]) {
			return i + width, true
		}
	}
	for i := subject; subject > 0 && i < min(len(p), subject+6); i++ {
		if !copulas[p.key(i)] {
			continue
		}
		for denials[p.key(i+1)] && i < len(p) {
			for i++; i < len(p) && p.key(i) != "but" && !copulas[p.key(i)]; {
				i++
			}
		}
		found, ok := p.nounPhrase(i + 1)
		return i + 1, ok && !remarks[found.head.Name] && (determiners[p.key(i+1)] || found.head.class == noun)
	}
	// A completion may have been saved without its stem.
	return 0, subject == 0 && len(p) > 0 && articles[p[0].key] && !p[0].capital
}

// likeningAt counts the words at i that say "like".
func (p phrase) likeningAt(i int) int {
	if denials[p.key(i-1)] {
		return 0
	}
	switch p.key(i) {
	case "like":
		if !likers[p.key(i-1)] {
			return 1
		}
	case "resembles", "resemble":
		return 1
	case "akin", "similar", "comparable", "likened", "compared":
		if p.key(i+1) == "to" {
			return 2
		}
	case "as":
		if p.key(i+2) == "as" && !notDegrees[p.key(i+1)] && english.Lookup(p.key(i+1)).Adjective > 0 {
			return 3
		}
	}
	return 0
}

var pointers = english.Set("picture imagine like of is it's")

// afterFalseStart skips "this" in "Time is like this: a river", and the like.
func (p phrase) afterFalseStart(at int) int {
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

// Package language tells which language a text is in. It names none rather than guess.
package language

import (
	"hash/maphash"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/RadhiFadlillah/whatlanggo"
	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// English is the name of the language that the rules can read.
const English = "English"

// Other stands for a text that is not in English, but is too short or too odd to be named.
const Other = "another language"

const (
	// opening is how many bytes of a text are read.
	opening = 600
	// leastConfidence is where the library's answers on single sentences become right about nine times in ten.
	leastConfidence = 0.3
	// fewestWords is the length under which unknown words may as well be loanwords, as "kintsugi" is.
	fewestWords = 3
)

// usualNames replaces the library's names where people use another.
var usualNames = map[whatlanggo.Lang]string{
	whatlanggo.Cmn: "Chinese",
	whatlanggo.Nob: "Norwegian",
	whatlanggo.Nno: "Norwegian",
	whatlanggo.Slv: "Slovenian",
	whatlanggo.Sin: "Sinhala",
	whatlanggo.Ori: "Odia",
}

// Of returns the English name of a text's language, or [Other]. It returns "" for a text that
// has too few words to tell.
func Of(text string) string {
	text = text[:min(len(text), opening)]
	if IsEnglish(text) {
		return English
	}
	return detected.of(text)
}

// memory holds what the library has said of texts, by their hashes. It takes a fifth of a millisecond for each,
// and the judge's plan, the readings and the findings all ask about the same ones.
type memory struct {
	seed  maphash.Seed
	mu    sync.Mutex
	names map[uint64]string
}

var detected = memory{seed: maphash.MakeSeed(), names: map[uint64]string{}}

func (m *memory) of(text string) string {
	const mostTexts = 200_000
	key := maphash.String(m.seed, text)
	m.mu.Lock()
	name, known := m.names[key]
	m.mu.Unlock()
	if known {
		return name
	}
	name = detect(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.names) >= mostTexts {
		clear(m.names)
	}
	m.names[key] = name
	return name
}

func detect(text string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(text)), func(r rune) bool { return !inWord(r) })
	if name := byGrammar(words); name != "" {
		return name
	}
	found := whatlanggo.Detect(text)
	switch {
	case found.Script == nil, found.Script == unicode.Latin && len(words) < fewestWords:
		return ""
	case found.Lang == whatlanggo.Eng && found.IsReliable():
		return English
	case found.Lang == whatlanggo.Eng:
		return ""
	case found.Confidence < leastConfidence:
		return Other
	}
	return nameOf(found.Lang)
}

// Guess names the likeliest language of a text, however unsure that is.
func Guess(text string) string { return nameOf(whatlanggo.DetectLang(text[:min(len(text), opening)])) }

func nameOf(lang whatlanggo.Lang) string {
	if name, ok := usualNames[lang]; ok {
		return name
	}
	return lang.String()
}

// mistaken holds the commonest words of two languages that the library takes for Hausa and Vietnamese.
var mistaken = []struct {
	name  string
	words map[string]bool
}{
	{"Swahili", english.Set(`kwa katika kama ambao ambayo ambaye lakini hiyo hii huo kwamba alikuwa kuwa yake wake yeye kila
	sana cha ni`)},
	{"Yoruba", english.Set(`tí ní sí bí bíi ń kò ó àti náà rẹ̀ rẹ jẹ́ jẹ ṣe àwọn awọn wọ́n wọn fún dàbí dabi gẹ́gẹ́ gẹgẹ
	nínú ninu pẹ̀lú pẹlu`)},
}

// byGrammar names a mistaken language if two of its words make up a tenth of the text.
func byGrammar(words []string) string {
	for _, language := range mistaken {
		uses, first, varied := 0, "", false
		for _, word := range words {
			if !language.words[word] {
				continue
			}
			if uses++; first == "" {
				first = word
			}
			varied = varied || word != first
		}
		if varied && 10*uses >= len(words) {
			return language.name
		}
	}
	return ""
}

// lookalikes are English grammar words that are as common in other languages.
var lookalikes = english.Set("a an in is no me so do am as was of on her i we to be for my")

// IsEnglish reports whether a text opens in English. It goes by the dictionary, which is surer than
// the library on a few words, and many times as fast.
func IsEnglish(text string) bool {
	const enoughWords, enoughGrammar = 24, 3
	var words, known, grammar int
	text = text[:min(len(text), opening)]
	for first := true; words < enoughWords; first = false {
		var word string
		if word, text = nextWord(text); word == "" {
			break
		}
		key := strings.ToLower(word)
		switch {
		case english.IsFunction(key):
			known++
			if !lookalikes[key] {
				grammar++
			}
		case key != word && !first && key[0] < utf8.RuneSelf:
			continue // a name belongs to no language
		case len(key) > 2 && english.Lookup(key).Lemma != "":
			known++
		}
		words++
		if grammar >= enoughGrammar && 5*known >= 4*words {
			return true
		}
	}
	if grammar == 0 {
		return words > 0 && 5*known >= 4*words
	}
	return 5*known >= 3*words
}

// nextWord returns a text's first word, without an ending such as 's, and what follows it.
func nextWord(text string) (word, rest string) {
	if word, rest, ok := nextPlainWord(text); ok {
		return word, rest
	}
	start := strings.IndexFunc(text, inWord)
	if start < 0 {
		return "", ""
	}
	text = text[start:]
	end := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
	if end < 0 {
		return text, ""
	}
	word, rest = text[:end], text[end:]
	if r, size := utf8.DecodeRuneInString(rest); r == '\'' || r == '’' {
		rest = strings.TrimLeftFunc(rest[size:], inWord)
	}
	return word, rest
}

// nextPlainWord is nextWord for what most words are: ASCII letters between spaces.
func nextPlainWord(text string) (word, rest string, ok bool) {
	text = strings.TrimPrefix(text, " ")
	end := 0
	for end < len(text) && 'a' <= text[end]|0x20 && text[end]|0x20 <= 'z' {
		end++
	}
	return text[:end], text[end:], 0 < end && end < len(text) && text[end] == ' '
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

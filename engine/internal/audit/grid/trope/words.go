package trope

import (
	"hash/fnv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/sample"
)

// A stem stands for all the forms of a word.
type stem uint64

type word struct {
	sample.Span
	stem   stem
	weight float32
}

// imageWords returns the words of each text that could be part of an image. A text that has none
// keeps all its words, or else counts as one word, so that equal texts always match.
func (r rule) imageWords(texts []string, given string) [][]word {
	tongue := languageOf(texts)
	idle := map[stem]bool{}
	for _, span := range split(given) {
		idle[stemOf(folded(given, span))] = true
	}
	kept := make([][]word, len(texts))
	for i, text := range texts {
		spans := split(text)
		if len(spans) == 0 {
			spans = []sample.Span{{End: len(text)}}
		}
		all := make([]word, len(spans))
		for j, span := range spans {
			form := folded(text, span)
			if all[j] = (word{span, stemOf(form), 1}); !idle[all[j].stem] && !tongue.isGrammar(form) && !isLabel(text, span) {
				kept[i] = append(kept[i], all[j])
			}
		}
		if len(kept[i]) == 0 {
			kept[i] = all
		}
		// The listed languages name the image first and explain it after. Others may not.
		for j := 0; tongue != nil && j < len(kept[i]); j++ {
			kept[i][j].weight = r.opening / (r.opening + float32(j))
		}
	}
	return kept
}

// isLabel reports whether a word is part of one such as "Title:" or "Chapter 1:", at the start of
// a line or of its emphasis. All of a model's stories can open with the same label.
func isLabel(text string, word sample.Span) bool {
	if !strings.HasPrefix(strings.TrimLeft(text[word.End:], " 0123456789*"), ":") {
		return false
	}
	if first := text[word.Start]; '0' <= first && first <= '9' {
		return true
	}
	before := strings.TrimRight(text[:word.Start], " ")
	return before == "" || strings.ContainsAny(before[len(before)-1:], "\n*#")
}

func folded(text string, span sample.Span) string {
	return strings.ToLower(norm.NFKC.String(text[span.Start:span.End]))
}

// stemOf strips the commonest English endings, then keeps the first few letters, which serves
// well enough in most languages that inflect at the end.
func stemOf(form string) stem {
	for _, ending := range []string{"s", "ing", "ed", "e"} {
		if rest, ok := strings.CutSuffix(form, ending); ok && len(rest) >= 3 && !strings.HasSuffix(form, "ss") {
			form = rest
		}
	}
	letters := 6
	if first, _ := utf8.DecodeRuneInString(form); first >= utf8.RuneSelf && unicode.Is(unicode.Hangul, first) {
		letters = 2 // each is a syllable
	}
	for at := range form {
		if letters--; letters < 0 {
			form = form[:at]
			break
		}
	}
	hash := fnv.New64a()
	hash.Write([]byte(form))
	return stem(hash.Sum64())
}

// A script says how a run of characters is cut into words.
type script uint8

const (
	noWord script = iota
	spaced
	katakana
	han
	unspaced
	mark
)

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		return spaced
	case r < utf8.RuneSelf:
		return noWord
	case unicode.IsMark(r) || unicode.Is(unicode.Join_Control, r):
		return mark
	case unicode.Is(unicode.Hiragana, r) || strings.ContainsRune(hanGrammar, r):
		return noWord // mostly particles and endings
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return spaced
	}
	return noWord
}

// split finds the words of a text. In scripts without spaces, each few letters in a row stand for one.
func split(text string) (words []sample.Span) {
	var letters []int
	current := noWord
	finish := func(end int) {
		width := len(letters)
		switch current {
		case han:
			width = min(width, 2)
		case unspaced:
			width = min(width, 4)
		case noWord:
			return
		}
		letters = append(letters, end)
		for i := range len(letters) - width {
			words = append(words, sample.Span{Start: letters[i], End: letters[i+width]})
		}
	}
	grammarEnd := 0
	for at, r := range text {
		s := scriptOf(r)
		if s == unspaced {
			grammarEnd = max(grammarEnd, at+thaiGrammarAt(text[at:]))
		}
		if at < grammarEnd {
			s = noWord
		}
		switch s {
		case mark:
		case current:
			letters = append(letters, at)
		default:
			finish(at)
			current, letters = s, append(letters[:0], at)
		}
	}
	finish(len(text))
	return words
}

package choice

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/sample"
)

type class uint8

const (
	ignored class = iota
	word
	number
	// An ideograph is a word by itself, unless it begins a known one, since its script has no spaces.
	ideograph
	punctuation
)

// token is a word, a number or a sign, folded so that its spellings compare equal.
type token struct {
	text    string
	class   class
	capital bool
	// dressed is set when markup follows directly, as in **B** or $B$.
	dressed bool
	span    sample.Span
	roles   role
}

const markup = "*_`$\\{}#>~"

func classOf(r rune) class {
	switch {
	case r == '\n':
		return punctuation
	case unicode.IsDigit(r), r >= '①' && r <= '⑨':
		return number
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
		return ideograph
	case unicode.IsLetter(r), unicode.IsMark(r), r == '\u200c', r == '\u200d':
		return word
	case unicode.IsSpace(r), strings.ContainsRune(markup, r), !unicode.IsPunct(r):
		return ignored
	}
	return punctuation
}

func tokenize(text string) []token {
	var tokens []token
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		kind, end := classOf(r), at+size
		switch kind {
		case word, number:
			end = runEnd(text, end, kind)
		case ideograph:
			end = knownWordEnd(text, at, end)
		}
		// Blank lines say no more than one line break.
		if kind != ignored && (r != '\n' || len(tokens) > 0 && tokens[len(tokens)-1].text != "\n") {
			if folded := fold(text[at:end]); folded != "" {
				dressed := end < len(text) && strings.IndexByte(markup, text[end]) >= 0
				span := sample.Span{Start: at, End: end}
				tokens = append(tokens, token{text: folded, class: kind, capital: unicode.IsUpper(r), dressed: dressed, span: span})
			}
		}
		at = end
	}
	return tokens
}

// knownWordEnd finds the end of the longest known word that begins with the ideograph from start to end.
func knownWordEnd(text string, start, end int) int {
	if !openings()[text[start:end]] {
		return end
	}
	const longest = 11
	for at, n := end, 1; n < longest && at < len(text); n++ {
		r, size := utf8.DecodeRuneInString(text[at:])
		if at += size; classOf(r) != ideograph {
			break
		} else if _, known := lexicon()[fold(text[start:at])]; known {
			end = at
		}
	}
	return end
}

// openings holds the first letters of the known words.
var openings = sync.OnceValue(func() map[string]bool {
	first := map[string]bool{}
	for _, list := range vocabulary {
		for spelling := range strings.FieldsSeq(list) {
			first[string([]rune(spelling)[0])] = true
		}
	}
	return first
})

// runEnd finds the end of a word or number, keeping "don't" and "1.5" whole.
func runEnd(text string, at int, kind class) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if classOf(r) != kind {
			next, _ := utf8.DecodeRuneInString(text[at+size:])
			joins := kind == word && (r == '\'' || r == '’') || kind == number && r == '.'
			if !joins || classOf(next) != kind {
				break
			}
		}
		at += size
	}
	return at
}

// Malayalam writes its final consonants in two ways that no normal form joins.
var chillus = strings.NewReplacer("ൺ", "ണ്", "ൻ", "ന്", "ർ", "ര്", "ൽ", "ല്", "ൾ", "ള്")

// fold drops case, width, joiners and Latin accents, and writes digits in ASCII.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f, r == '\u200c', r == '\u200d', r == '\ufe0f', r == '\u20e3':
			return -1
		case r == '’':
			return '\''
		case r == '。', r == '।':
			return '.'
		case r == '、', r == '،':
			return ','
		case unicode.IsDigit(r):
			return '0' + digitValue(r)
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(chillus.Replace(text)))
}

// digitValue relies on Unicode laying every script's digits out in runs of ten, from zero.
func digitValue(r rune) rune {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return (r - first) % 10
}

// words gives the folded words of a text, without its punctuation.
func words(text string) []string {
	var all []string
	for _, t := range tokenize(text) {
		if t.class != punctuation {
			all = append(all, t.text)
		}
	}
	return all
}

func firstWord(text string) string {
	for field := range strings.FieldsSeq(text) {
		if all := words(field); len(all) > 0 {
			return all[0]
		}
	}
	return ""
}

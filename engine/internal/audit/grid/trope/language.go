package trope

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// grammarWords has a paragraph for each language: its name, then the words that carry no image.
// For English, those include the stock adjectives that a model hangs on any image.
//
//go:embed grammar.txt
var grammarWords string

// hanGrammar holds the Chinese characters that are nearly always grammar, or that open a simile.
const hanGrammar = "的是了在和与與就像如似般着著也都而这這那它他她我你们們个個之却卻又被把"

// thaiGrammarAt is the length of the Thai grammar word that text starts with, or 0.
func thaiGrammarAt(text string) int {
	for _, form := range [...]string{"เหมือน", "เสมือน", "เปรียบ", "ดั่ง", "ดุจ", "คือ", "เป็น", "ที่", "ซึ่ง", "และ", "ของ", "ความ"} {
		if strings.HasPrefix(text, form) {
			return len(form)
		}
	}
	return 0
}

// A language is known by its grammar words. The nil language is any other.
type language map[string]bool

var languages = sync.OnceValue(func() (all []language) {
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(grammarWords, "\r", ""), "\n\n") {
		_, words, _ := strings.Cut(paragraph, ":")
		l := language{}
		for form := range strings.FieldsSeq(words) {
			l[form] = true
		}
		all = append(all, l)
	}
	return all
})

// languageOf picks one list for all the texts, since one language's "die" or "son" is another's image.
func languageOf(texts []string) (best language) {
	const enough = 300
	var forms []string
	for _, text := range texts {
		for _, span := range split(text) {
			forms = append(forms, folded(text, span))
		}
		if len(forms) >= enough {
			break
		}
	}
	most := len(forms) / 10
	for _, l := range languages() {
		known := 0
		for _, form := range forms {
			if l[form] {
				known++
			}
		}
		if known > most {
			best, most = l, known
		}
	}
	return best
}

// isGrammar falls back on length in an unknown language, where the shortest words are mostly grammar.
func (l language) isGrammar(form string) bool {
	first, _ := utf8.DecodeRuneInString(form)
	if l != nil || unicode.IsDigit(first) || unicode.In(first, unicode.Han, unicode.Hangul, unicode.Katakana) {
		return l[form]
	}
	return utf8.RuneCountInString(form) <= 2
}

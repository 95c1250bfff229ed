package mask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// word is one word of a text, with any ending after an apostrophe.
type word struct {
	start, end int
	// key is the word in small letters, without Latin accents or that ending.
	key     string
	capital bool
	// leading is set where any word may have a capital: at the start of a sentence, and in a title.
	leading bool
}

func (w *word) isFunction() bool { return english.IsFunction(w.key) }

// isHonorific reports whether a full stop after the word leaves its sentence open.
func (w *word) isHonorific() bool {
	return slices.Contains([]string{"mr", "mrs", "ms", "dr", "st", "mt"}, w.key)
}

// unspaced scripts do not mark their words, so each character stands for one.
func unspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func split(text string) []word {
	var words []word
	offset := 0
	for line := range strings.Lines(text) {
		first := len(words)
		words = appendWords(words, line, offset)
		if isTitle(line, words[first:]) {
			for i := first; i < len(words); i++ {
				words[i].leading = true
			}
		}
		offset += len(line)
	}
	return words
}

func appendWords(words []word, line string, offset int) []word {
	leading := true
	for at := 0; at < len(line); {
		r, size := utf8.DecodeRuneInString(line[at:])
		if !unicode.IsLetter(r) {
			leading = leading || strings.ContainsRune(`.!?:;"“‘…—`, r)
			at += size
			continue
		}
		root, end := wordEnd(line, at)
		words = append(words, word{offset + at, offset + end, fold(line[at:root]), unicode.IsUpper(r), leading})
		at, leading = end, false
		if strings.HasPrefix(line[at:], ".") && words[len(words)-1].isHonorific() {
			at++
		}
	}
	return words
}

// wordEnd returns where the word at start ends, without and with an ending such as 's or 'll.
func wordEnd(line string, start int) (root, end int) {
	first, size := utf8.DecodeRuneInString(line[start:])
	if unspaced(first) {
		root = start + size + prefixLength(line[start+size:], unicode.IsMark)
		return root, root
	}
	inWord := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsMark(r)) && !unspaced(r) }
	root = start + prefixLength(line[start:], inWord)
	if r, size := utf8.DecodeRuneInString(line[root:]); r == '\'' || r == '’' {
		if ending := prefixLength(line[root+size:], inWord); ending == 1 || ending == 2 {
			return root, root + size + ending
		}
	}
	return root, root
}

func prefixLength(text string, in func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, in))
}

func isTitle(line string, words []word) bool {
	return !strings.HasSuffix(strings.TrimRight(line, "*_\"” \r\n"), ".") &&
		!slices.ContainsFunc(words, func(w word) bool { return !w.capital && (!w.isFunction() || w.key == "like") })
}

func fold(text string) string {
	text = strings.ToLower(text)
	if utf8.RuneCountInString(text) == len(text) {
		return text
	}
	const firstAccent, lastAccent = 0x300, 0x36F
	return strings.Map(func(r rune) rune {
		if r >= firstAccent && r <= lastAccent {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

// phrases holds sequences of keys under their first.
type phrases map[string][][]string

func phrasesOf(texts []string) phrases {
	p := phrases{}
	for _, text := range texts {
		var keys []string
		for _, w := range split(text) {
			keys = append(keys, w.key)
		}
		if len(keys) > 0 {
			p[keys[0]] = append(p[keys[0]], keys)
		}
	}
	return p
}

// match returns the length of the longest phrase that opens the words, allowing it a plural.
func (p phrases) match(words []word) (longest int) {
	for _, first := range [...]string{words[0].key, strings.TrimSuffix(words[0].key, "s")} {
		for _, keys := range p[first] {
			if len(keys) > longest && len(keys) <= len(words) && slices.EqualFunc(words[:len(keys)], keys, isFormOf) {
				longest = len(keys)
			}
		}
	}
	return longest
}

func isFormOf(w word, key string) bool {
	return w.key == key || len(key) > 2 && strings.TrimSuffix(w.key, "s") == key
}

package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// scan visits each word, and says whether it opens a sentence and whether only a space parts it from
// the one before. Scripts that are written without spaces give each two characters in turn.
func scan(text string, visit func(word string, opens, adjacent bool)) {
	start, last, opens, adjacent := -1, -1, true, false
	for i, r := range text + " " {
		if start >= 0 && 'a' <= r && r <= 'z' { // most characters only continue a word
			continue
		}
		unspaced := isUnspaced(r)
		if !unspaced && (unicode.IsLetter(r) || start >= 0 && (r >= 0x300 && unicode.IsMark(r) || isInnerApostrophe(r, text[i:]))) {
			if last = -1; start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			visit(text[start:i], opens, adjacent)
			start, opens, adjacent = -1, false, true
		}
		if unspaced && last >= 0 {
			visit(text[last:i+utf8.RuneLen(r)], false, false)
		}
		if last = -1; unspaced {
			last = i
		}
		opens, adjacent = opens || r != ' ' && strings.ContainsRune(".!?:\n\"“", r), adjacent && (r == ' ' || r == '-')
	}
}

func isInnerApostrophe(r rune, rest string) bool {
	if r != '\'' && r != '’' {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest[utf8.RuneLen(r):])
	return unicode.IsLetter(next)
}

// Index is the place of a word or phrase in a text, where it is no part of a longer word, or −1.
func Index(text, word string) int {
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return -1
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(word):])
		if isUnspaced(before) || isUnspaced(after) || !unicode.IsLetter(before) && !unicode.IsLetter(after) {
			return from
		}
		from += len(word)
	}
}

func isUnspaced(r rune) bool {
	const firstThai = 0x0e00
	return r >= firstThai && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

package words

// scan visits each word, and says whether it opens a sentence and whether only a space parts it from
// the one before. Scripts that are written without spaces give each two characters in turn.
func scan(text string, visit func(word string, opens, adjacent bool)) {
	start, last, opens, adjacent := -1, -1, true, false
	for i, r := range text + " " {
		unspaced := r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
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
		opens, adjacent = opens || strings.ContainsRune(".!?:\n\"“", r), adjacent && (r == ' ' || r == '-')
	}
}

func isInnerApostrophe(r rune, rest string) bool {
	if r != '\'' && r != '’' {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest[utf8.RuneLen(r):])
	return unicode.IsLetter(next)
}


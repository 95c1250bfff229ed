package plain

import "unicode"

// InWord reports whether r is a letter, a digit or an accent.
func InWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

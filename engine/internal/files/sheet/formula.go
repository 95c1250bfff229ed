package sheet

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Defuse puts an apostrophe before text that a spreadsheet would run as a formula.
// [Restore] undoes it exactly.
func Defuse(text string) string {
	if opensFormula(text) {
		return "'" + text
	}
	return text
}

// Restore is the inverse of [Defuse]. The reader applies it to every cell of a CSV or TSV file.
func Restore(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && opensFormula(rest) {
		return rest
	}
	return text
}

// opensFormula looks past apostrophes, so that text which already looks defused gains one too.
func opensFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '\'' || unicode.IsSpace(r) || unicode.IsControl(r)
	}))
	return strings.ContainsRune("=+-@＝＋－＠", first)
}

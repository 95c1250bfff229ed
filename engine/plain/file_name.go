package plain

import (
	"strings"
	"unicode"
)

// FileName makes words fit to name a file on any system: hyphens stand for all but letters, digits and underscores.
func FileName(words string) string {
	const longest = 60
	isUnfit := func(r rune) bool { return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	name := []rune(strings.Join(strings.FieldsFunc(words, isUnfit), "-"))
	return string(name[:min(len(name), longest)])
}

package review

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/study"
)

// Anonymizer returns a function that takes the models' names out of a text in which one has named
// itself. An ordinary word, such as llama, goes only where it follows "I am".
func Anonymizer(models []string) func(text string) string {
	var names, families []string
	for _, model := range models {
		for _, name := range []string{model, study.ShortName(model)} {
			if strings.ContainsAny(name, "0123456789") && strings.ContainsFunc(name, unicode.IsLetter) {
				names = append(names, regexp.QuoteMeta(name))
			}
		}
		short := study.ShortName(model)
		if family := short[:strings.IndexFunc(short+" ", func(r rune) bool { return !unicode.IsLetter(r) })]; len(family) > 2 {
			families = append(families, regexp.QuoteMeta(family))
		}
	}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	pattern := `\b(I am |I['’]m |my name is )(?:` + strings.Join(append(families, "ChatGPT"), "|") + `)(?:[-.]?\d\w*)*\b`
	if len(names) > 0 {
		pattern = `\b(?:` + strings.Join(names, "|") + `)\b|` + pattern
	}
	signature := regexp.MustCompile("(?i)" + pattern)
	return func(text string) string { return signature.ReplaceAllString(text, "${1}[a model]") }
}

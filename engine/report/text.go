package report

import (
	"regexp"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
)

// codeSpan matches a command or a key, which the product's sentences put between backticks.
var codeSpan = regexp.MustCompile("`((?:troposcope |--|[a-z_]+ = )[^`\n]*|[a-z_]+)`\\B")

// withCode sets a sentence in a format: its commands with code, and the rest with text.
func withCode(sentence string, text, code func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range codeSpan.FindAllStringSubmatchIndex(sentence, -1) {
		out.WriteString(text(sentence[done:at[0]]) + code(sentence[at[2]:at[3]]))
		done = at[1]
	}
	return out.String() + text(sentence[done:])
}

// withMarks sets a line in a format: its marked parts with marked, and the rest with text.
func withMarks(line figure.Line, text, marked func(string) string) string {
	var out strings.Builder
	done := 0
	for _, span := range line.Marked {
		if done <= span.Start && span.Start < span.End && span.End <= len(line.Text) {
			out.WriteString(text(line.Text[done:span.Start]) + marked(line.Text[span.Start:span.End]))
			done = span.End
		}
	}
	return out.String() + text(line.Text[done:])
}

// keepingSpaces makes an escape that trims its text fit for a part of a line.
func keepingSpaces(escape func(string) string) func(string) string {
	return func(text string) string {
		trimmed := strings.TrimSpace(text)
		if trimmed == "" {
			return strings.Repeat(" ", min(len(text), 1))
		}
		before, after, _ := strings.Cut(text, trimmed)
		return strings.Repeat(" ", min(len(before), 1)) + escape(trimmed) + strings.Repeat(" ", min(len(after), 1))
	}
}

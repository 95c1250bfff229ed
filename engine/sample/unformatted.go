package sample

import (
	"regexp"
	"slices"
	"strings"
)

// markup matches Markdown's rules, headings, quotes and fences, and the marks around emphasis.
var markup = regexp.MustCompile("(?m)^[ \t]*(?:[-*_]{3,}[ \t]*$|#{1,6}[ \t]+|>[ \t]+|```.*)|\\*\\*+|(\\*)[^*\\s][^*\n]*(\\*)")

// Unformatted takes the Markdown out of a text, and moves spans to where their words then are.
func Unformatted(text string, spans []Span) (string, []Span) {
	if !strings.ContainsAny(text, "*#>`_") && !strings.Contains(text, "---") {
		return text, spans
	}
	var out strings.Builder
	moved, done := slices.Clone(spans), 0
	drop := func(start, end int) {
		out.WriteString(text[done:start])
		done = end
		for i, span := range spans {
			moved[i].Start -= min(max(span.Start-start, 0), end-start)
			moved[i].End -= min(max(span.End-start, 0), end-start)
		}
	}
	for _, m := range markup.FindAllStringSubmatchIndex(text, -1) {
		if m[2] < 0 {
			drop(m[0], m[1])
		} else {
			drop(m[2], m[3])
			drop(m[4], m[5])
		}
	}
	return out.String() + text[done:], moved
}

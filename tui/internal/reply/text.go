package reply

import (
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
)

// markup matches Markdown's rules, headings, quotes and fences, and the marks around emphasis.
var markup = regexp.MustCompile("(?m)^[ \t]*(?:[-*_]{3,}[ \t]*$|#{1,6}[ \t]+|>[ \t]+|```.*)|\\*\\*+|(\\*)[^*\\s][^*\n]*(\\*)")

// Unformatted takes the Markdown out of a text, and moves spans to where their words then are.
func Unformatted(text string, spans []sample.Span) (string, []sample.Span) {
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

// Words finds a searcher's words in a text, in any case. The zero value finds none.
type Words struct{ pattern *regexp.Regexp }

// NewWords splits a search at its spaces.
func NewWords(search string) Words {
	words := strings.Fields(strings.ToValidUTF8(search, ""))
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	if len(words) == 0 {
		return Words{}
	}
	pattern, _ := regexp.Compile("(?i)" + strings.Join(words, "|")) // too long a search marks nothing
	return Words{pattern}
}

// In returns where the words are.
func (w Words) In(text string) (spans []sample.Span) {
	const most = 200
	if w.pattern != nil {
		for _, m := range w.pattern.FindAllStringIndex(text, most) {
			spans = append(spans, sample.Span{Start: m[0], End: m[1]})
		}
	}
	return spans
}

// Excerpt is a sample's text on one line, from a little before the first of the words if that
// lies beyond a width, with the words marked.
func (w Words) Excerpt(c *canvas.Canvas, s *sample.Sample, style canvas.Style, width int) canvas.Line {
	text := Gist(s)
	if w.pattern == nil {
		return canvas.Line{style.Text(text)}
	}
	for _, whole := range []string{s.Text, s.Reply.Text} {
		if at := w.pattern.FindStringIndex(whole); at != nil {
			start := 0
			if at[1] > width*3/4 {
				start = strings.LastIndexAny(whole[:max(at[0]-width/3, 0)], " \n") + 1
			}
			if at[0]-start > width { // a script without spaces
				start = at[0]
			}
			text = strings.Repeat("…", min(start, 1)) + Gist(&sample.Sample{Text: whole[start:]})
			break
		}
	}
	return chart.Emphasise(c, text, style, w.In(text)...)
}

package reply

import (
	"regexp"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
)

// Words finds a searcher's words in a text, in any case. The zero value finds none.
type Words struct {
	pattern *regexp.Regexp
	// Image is the one to show of a long text, if no words are sought.
	Image string
}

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
	return Words{pattern: pattern}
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

// Excerpt is a sample's text on one line, with the words marked, or else its images. It starts a
// little before the first of the words, or the image, if that lies beyond a width.
func (w Words) Excerpt(c *canvas.Canvas, s *sample.Sample, style canvas.Style, width int) canvas.Line {
	if w.pattern == nil {
		start := 0
		if image, ok := s.Find(sample.Image, w.Image); ok {
			start = startBefore(s.Text, image.Span, width)
		}
		return imaged(c, s, style, start, width)
	}
	text := Gist(s)
	for _, whole := range []string{s.Text, s.Reply.Text} {
		if at := w.pattern.FindStringIndex(whole); at != nil {
			start := startBefore(whole, sample.Span{Start: at[0], End: at[1]}, width)
			text = strings.Repeat("…", min(start, 1)) + Gist(&sample.Sample{Text: whole[start:]})
			break
		}
	}
	return chart.Emphasise(c, text, style, w.In(text)...)
}

// startBefore is where to start a text so that some words of it show within a width.
func startBefore(text string, words sample.Span, width int) int {
	if words.End <= width*3/4 || words.End > len(text) {
		return 0
	}
	start := strings.LastIndexAny(text[:max(words.Start-width/3, 0)], " \n") + 1
	if words.Start-start > width { // a script without spaces
		return words.Start
	}
	return start
}

// imaged is about a width of a sample's text, from start on, with its images in their culture's colour.
func imaged(c *canvas.Canvas, s *sample.Sample, style canvas.Style, start, width int) canvas.Line {
	const mostBytesInACell = 8
	if len(s.Images()) == 0 {
		return canvas.Line{style.Text(Gist(s))}
	}
	var spans []sample.Span
	for _, image := range s.Images() {
		spans = append(spans, sample.Span{Start: image.Span.Start - start, End: image.Span.End - start})
	}
	text, spans := sample.Unformatted(strings.ToValidUTF8(s.Text[start:min(len(s.Text), start+(max(width, 0)+1)*mostBytesInACell)], ""), spans)
	line := chart.Tinted(c, text, style, s.Facets.Get(sample.Culture), spans...)
	for i := range line {
		if strings.ContainsAny(line[i].Text, "\n\t") {
			line[i].Text = blanks.ReplaceAllString(line[i].Text, " ")
		}
	}
	line[0].Text = strings.Repeat("…", min(start, 1)) + strings.TrimLeft(line[0].Text, " ")
	return line
}

var blanks = regexp.MustCompile(`\s+`)

package canvas

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/engine/plain"
)

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
}

// Text returns a span in this style.
func (s Style) Text(text string) Span { return Span{text, s} }

// Line is spans that follow one another.
type Line []Span

// clusters yields the user-perceived characters of harmless text, with their widths.
func (c *Canvas) clusters(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for text != "" {
			cluster, width := text[:1], 1
			if text[0] >= utf8.RuneSelf || len(text) > 1 && text[1] >= utf8.RuneSelf && text[0] != '\n' {
				cluster, width = ansi.FirstGraphemeCluster(text, c.Method)
			}
			text = text[len(cluster):]
			if first, size := utf8.DecodeRuneInString(cluster); size < len(cluster) && standsAlone(first, cluster[size:]) {
				cluster, width = ansi.FirstGraphemeCluster(cluster[:size], c.Method)
			}
			if width > 0 && !yield(cluster, width) {
				return
			}
		}
	}
}

// standsAlone reports whether a cluster should lose all but its first rune. Terminals disagree on
// the width of joined, toned and restyled emoji, and some choke on a heap of combining marks.
func standsAlone(first rune, rest string) bool {
	const longestCluster = 40
	isFlag := first >= 0x1f1e6 && first <= 0x1f1ff
	isSymbol := first >= 0x2190 && first <= 0x2bff || first >= 0x1f000 && first <= 0x1faff
	return isSymbol && !isFlag || len(rest) > longestCluster || strings.ContainsRune(rest, '\ufe0f')
}

// harmless returns text with nothing in it that a terminal would act on, except line breaks.
func harmless(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return plain.Text(text)
		}
	}
	return text
}

// Width is the number of cells that spans take.
func (c *Canvas) Width(spans ...Span) int {
	total := 0
	for _, span := range spans {
		for _, width := range c.clusters(harmless(span.Text)) {
			total += width
		}
	}
	return total
}

// Print draws spans on one line, ending in an ellipsis if they do not fit. It returns where they end.
func (a Area) Print(x, y int, spans ...Span) int {
	if x < 0 || y < 0 || y >= a.H {
		return x
	}
	const mostBytesInACell = 16
	start := x
	for _, span := range spans {
		for cluster, width := range a.clusters(harmless(head(span.Text, (a.W+1)*mostBytesInACell))) {
			if x+width > a.W {
				if start < a.W {
					a.Set(min(x, a.W-1), y, '…', span.Style)
				}
				return a.W
			}
			switch r, size := utf8.DecodeRuneInString(cluster); {
			case r == '\n' || cluster == NoBreak:
				a.Set(x, y, ' ', span.Style)
			case size == len(cluster) && width == 1:
				a.Set(x, y, r, span.Style)
			default:
				a.put(a.X+x, a.Y+y, cell{r: ^rune(len(a.joined)), width: uint8(width), style: span.Style})
				a.joined = append(a.joined, cluster)
			}
			x += width
		}
	}
	return x
}

// head cuts text to at most n bytes, so that a long text costs no more than what shows of it.
func head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// PrintRight draws spans against the right edge, and returns where they start.
func (a Area) PrintRight(y int, spans ...Span) int {
	x := max(a.W-a.Width(spans...), 0)
	a.Print(x, y, spans...)
	return x
}

// PrintCenter draws spans in the middle of a line.
func (a Area) PrintCenter(y int, spans ...Span) {
	a.Print(max((a.W-a.Width(spans...))/2, 0), y, spans...)
}

// Lines draws lines from the top, and returns the area below them.
func (a Area) Lines(lines []Line) Area {
	for y, line := range lines[:min(len(lines), a.H)] {
		a.Print(0, y, line...)
	}
	_, rest := a.Top(len(lines))
	return rest
}

// Notice shows a message in the middle of the area.
func (a Area) Notice(spans ...Span) {
	lines := a.Wrap(min(a.W-2, 70), a.H, spans...)
	a.Centered(a.W, len(lines)).LinesCentered(lines)
}

// LinesCentered is [Area.Lines] with each line in the middle.
func (a Area) LinesCentered(lines []Line) Area {
	for y, line := range lines {
		a.PrintCenter(y, line...)
	}
	_, rest := a.Top(len(lines))
	return rest
}

// Gap is n blank cells.
func Gap(n int) Span { return Span{Text: strings.Repeat(" ", max(n, 0))} }

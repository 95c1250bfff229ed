package canvas

import (
	"slices"
	"strings"
)

// Wrap breaks spans into at most limit lines of a width, between words where it can. If text is
// left over, the last line ends in an ellipsis.
func (c *Canvas) Wrap(width, limit int, spans ...Span) []Line {
	if width <= 0 || limit <= 0 {
		return nil
	}
	w := wrapper{width: width, open: c.glyphs[:0]}
	defer func() { c.glyphs = w.open }()
	for _, span := range spans {
		const mostBytesInACell = 16
		for cluster, size := range c.clusters(harmless(head(span.Text, (limit+1)*width*mostBytesInACell))) {
			if w.add(glyph{cluster, size, span.Style}); len(w.lines) > limit || len(w.lines) == limit && len(w.open) > 0 {
				return append(w.lines[:limit-1], c.Clip(width, append(w.lines[limit-1], span.Style.Text("…"))...))
			}
		}
	}
	if len(w.open) > 0 {
		w.end(len(w.open), len(w.open))
	}
	return w.lines
}

// Clip cuts spans to a width, ending in an ellipsis if they do not fit.
func (c *Canvas) Clip(width int, spans ...Span) Line {
	if c.Width(spans...) <= width {
		return spans
	}
	var line Line
	for _, span := range spans {
		var kept strings.Builder
		for cluster, size := range c.clusters(harmless(span.Text)) {
			if width -= size; width < 1 {
				return append(line, span.Style.Text(strings.TrimRight(kept.String(), " ")+"…"))
			}
			kept.WriteString(cluster)
		}
		line = append(line, span.Style.Text(kept.String()))
	}
	return line
}

// NoBreak is a space at which [Canvas.Wrap] does not end a line. It is drawn as a plain one.
const NoBreak = "\u00a0"

// OneWord keeps a text from being wrapped.
func OneWord(text string) string { return strings.ReplaceAll(text, " ", NoBreak) }

type glyph struct {
	text  string
	width int
	style Style
}

type wrapper struct {
	width, used int
	open        []glyph
	lines       []Line
	wrapped     bool
}

func (w *wrapper) add(g glyph) {
	full := w.used+g.width > w.width && len(w.open) > 0
	if g.text == " " && len(w.open) == 0 && w.wrapped {
		return
	}
	if w.wrapped = full; g.text == "\n" || full && g.text == " " {
		w.end(len(w.open), len(w.open))
		return
	}
	if full {
		w.breakLine()
		w.add(g)
		return
	}
	w.open, w.used = append(w.open, g), w.used+g.width
}

// breakLine ends the open line at its last space, or after an ideograph, which needs none.
func (w *wrapper) breakLine() {
	for i := len(w.open) - 1; i > 0; i-- {
		switch g := w.open[i]; {
		case g.text == " ":
			w.end(i, i+1)
			return
		case g.width == 2 && g.text >= "\u2e80":
			w.end(i+1, i+1)
			return
		}
	}
	w.end(len(w.open), len(w.open))
}

// end makes a line of the first n open glyphs, and keeps those from next on.
func (w *wrapper) end(n, next int) {
	w.lines = append(w.lines, join(w.open[:n]))
	w.open, w.used = w.open[:copy(w.open, w.open[next:])], 0
	for _, g := range w.open {
		w.used += g.width
	}
}

// WrapEvenly wraps to the narrowest width that needs no more lines, so that no word is left alone.
func (c *Canvas) WrapEvenly(width, limit int, spans ...Span) []Line {
	lines := c.Wrap(width, limit, spans...)
	for narrow := c.Width(spans...)/max(len(lines), 1) + 1; len(lines) > 1 && narrow < width; narrow += 3 {
		if even := c.Wrap(narrow, limit+1, spans...); len(even) <= len(lines) {
			return even
		}
	}
	return lines
}

// Column cuts or pads spans to a width, and leaves a gap after them.
func (c *Canvas) Column(width int, spans ...Span) Line {
	if width == 0 {
		return nil
	}
	line := slices.Clip(c.Clip(width, spans...))
	return append(line, Gap(width-c.Width(line...)+2))
}

// join makes one span of each run of glyphs in the same style.
func join(glyphs []glyph) (line Line) {
	var text strings.Builder
	for i, g := range glyphs {
		if text.WriteString(g.text); i == len(glyphs)-1 || glyphs[i+1].style != g.style {
			line = append(line, g.style.Text(text.String()))
			text.Reset()
		}
	}
	return line
}

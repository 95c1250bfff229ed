package chart

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// CountLine is an entry's name, its share as a bar, and its count.
func CountLine(c *canvas.Canvas, entry *figure.Entry, ink canvas.Style, width int) canvas.Line {
	const signW = 5
	count, of := plain.Integer(entry.Count), plain.Integer(entry.N)
	nameW := min(width*2/5, 24)
	numbersW := 2*len(of) + len("  of ") + signW
	numbers := canvas.Line{
		canvas.Gap(1 + len(of) - len(count)),
		c.Plain().With(canvas.Bold).Text(count),
		c.Muted().Text(" of " + of + caveat(&entry.Datum) + " " + entry.Sign),
	}
	return slices.Concat(
		c.Column(nameW, ink.With(canvas.Bold).Text(entry.Title)),
		widget.Meter(c, min(max(width-nameW-2-numbersW, 1), 50), float64(entry.Count)/float64(max(entry.N, 1)), ink),
		numbers)
}

// Tinted is [Emphasise] for images, which stand in their culture's colour.
func Tinted(c *canvas.Canvas, text string, style canvas.Style, culture string, images ...sample.Span) canvas.Line {
	line := Emphasise(c, text, style, images...)
	ink := c.Culture(culture, c.Accent()).With(canvas.Bold)
	if ink.FG == 0 {
		ink = ink.With(canvas.Underline)
	}
	for i := 1; i < len(line); i += 2 {
		line[i].Style = ink
	}
	return line
}

package chart

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// axisHeight is the rule, its numbers and its name.
const axisHeight = 3

// columnOf is the cell in which a value falls, on a plot of that width.
func columnOf(scale figure.Scale, value float64, width int) int {
	return min(int(scale.Share(value)*float64(width)), width-1)
}

func drawGuides(plot canvas.Area, scale figure.Scale, guides []figure.Guide) {
	for _, guide := range guides {
		plot.Sub(columnOf(scale, guide.Value, plot.W), 0, 1, plot.H).Repeat('┊', plot.Muted())
	}
}

// drawAxis draws a scale under a plot that starts at column left and has the given width.
func drawAxis(a canvas.Area, left, width int, scale figure.Scale, guides []figure.Guide) {
	a.Sub(left, 0, width, 1).Repeat('─', a.Faint())
	free := 0
	for _, tick := range scale.Ticks(max(width/10, 2)) {
		x, text := left+columnOf(scale, tick.Value, width), tick.Text
		if start := min(x-len(text)/2, a.W-len(text)); start >= free {
			a.Set(x, 0, '┬', a.Faint())
			free = a.Print(start, 1, a.Muted().Text(text)) + 1
		}
	}
	names := []string{scale.Label}
	for _, guide := range guides {
		if guide.Label != "" {
			names = append(names, guide.Label+" ("+figure.ShortNumber(guide.Value)+")")
		}
	}
	name := strings.Join(names, "  ┊ ")
	size := widest(name)
	a.Print(max(min(left+(width-size)/2, a.W-size), 0), 2, a.Muted().Text(name))
}

package chart

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

func swatch(c *canvas.Canvas, key int) canvas.Span {
	if c.Theme.Colorless() {
		return c.Plain().Text(classSign(c, key))
	}
	return canvas.Style{FG: c.Theme.ClassColor(key)}.Text("■")
}

// othersKey explains the grey tiles, if there are any.
func (m *Atlas) othersKey(c *canvas.Canvas) canvas.Line {
	if !slices.ContainsFunc(m.Tiles, func(t figure.Tile) bool { return t.Class != "" && m.KeyOf(&t) < 0 }) {
		return nil
	}
	if c.Theme.Colorless() {
		return canvas.Line{c.Muted().Text(oneWord("ab " + m.Others))}
	}
	return canvas.Line{canvas.Style{FG: c.Wash(c.Theme.Muted, 0.4)}.Text("■"), c.Muted().Text(oneWord(" " + m.Others))}
}

// legendLines is the legend below the map. Its names are cut until every colour has one.
func (m *Atlas) legendLines(a canvas.Area, most int) []canvas.Line {
	if m.Legend == nil {
		return []canvas.Line{append(rampLine(a.Canvas, m.Scale, a.W/5), a.Muted().Text("  "+m.Scale.Label))}
	}
	const longestName, shortestName = 40, 8
	for nameW := longestName; ; nameW -= 2 {
		var keys canvas.Line
		for i, key := range m.Legend {
			keys = append(keys, swatch(a.Canvas, i), a.Plain().Text(canvas.NoBreak))
			for _, span := range a.Clip(nameW, a.Plain().Text(key.Class)) {
				keys = append(keys, span.Style.Text(oneWord(span.Text)))
			}
			keys = append(keys, a.Muted().Text(canvas.NoBreak+plain.Integer(key.Tiles)+"  "))
		}
		if lines := a.Wrap(a.W, most+1, append(keys, m.othersKey(a.Canvas)...)...); len(lines) <= most {
			return lines
		}
		if len(a.Wrap(a.W, most+1, keys...)) <= most || nameW <= shortestName {
			return a.Wrap(a.W, most, keys...)
		}
	}
}

// drawSideLegend gives each key a line, and the words about it too where there is room.
func (m *Atlas) drawSideLegend(a canvas.Area) {
	if m.Legend == nil {
		a = a.Lines(a.Wrap(a.W, 3, a.Plain().Text(m.Scale.Label)))
		a.Print(0, 0, rampLine(a.Canvas, m.Scale, a.W-12)...)
		return
	}
	const indent = 2
	each := max((a.H-1)/max(len(m.Legend), 1), 1)
	for i, key := range m.Legend {
		count := a.Muted().Text(" " + plain.Integer(key.Tiles))
		lines := a.Wrap(a.W-indent, each, a.Plain().With(canvas.Bold).Text(key.Class), count)
		if each == 1 {
			lines = []canvas.Line{append(a.Clip(a.W-indent-a.Width(count), a.Plain().Text(key.Class)), count)}
		}
		lines = append(lines, a.Wrap(a.W-indent, each-len(lines), a.Muted().Text(key.Detail))...)
		a.Print(0, 0, swatch(a.Canvas, i))
		a.Sub(indent, 0, a.W, a.H).Lines(lines)
		_, a = a.Top(min(len(lines)+1, each))
	}
	a.Print(0, 0, m.othersKey(a.Canvas)...)
}

// rampLine shows a scale's colours between its two ends, or without colours the digits that stand for them.
func rampLine(c *canvas.Canvas, scale figure.Scale, steps int) canvas.Line {
	low, high := shortNumber(scale.Min), shortNumber(scale.Max)
	if c.Theme.Colorless() {
		return canvas.Line{c.Muted().Text("1–5: " + low + " to " + high)}
	}
	line := canvas.Line{c.Muted().Text(low + " ")}
	steps = min(max(steps, 4), 16)
	for i := range steps {
		value := scale.Min + (scale.Max-scale.Min)*float64(i)/float64(steps-1)
		line = append(line, fill(c, scale, value).Text(" "))
	}
	return append(line, c.Muted().Text(" "+high))
}

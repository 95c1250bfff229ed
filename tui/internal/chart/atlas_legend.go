package chart

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"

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

// legendLines is the legend below the map. Its names are shortened, and then cut, until every colour has one.
func (m *Atlas) legendLines(a canvas.Area, most int) []canvas.Line {
	if m.Legend == nil {
		return []canvas.Line{append(rampLine(a.Canvas, m.Scale, a.W/5), a.Muted().Text("  "+m.Scale.Label))}
	}
	const longestName, shortestName = 60, 6
	fits := func(keys canvas.Line) bool { return len(a.Wrap(a.W, most+1, keys...)) <= most }
	keys := m.keyLine(a.Canvas, longestName, false)
	for nameW := 20; !fits(keys) && nameW >= shortestName; nameW -= 2 {
		keys = m.keyLine(a.Canvas, nameW, true)
	}
	if withOthers := append(slices.Clip(keys), m.othersKey(a.Canvas)...); fits(withOthers) {
		keys = withOthers
	}
	return a.Wrap(a.W, most, keys...)
}

func (m *Atlas) keyLine(c *canvas.Canvas, nameW int, short bool) (line canvas.Line) {
	for i, key := range m.Legend {
		name := key.Class
		if short {
			name = cmp.Or(key.Short, name)
		}
		name = oneWord(" " + ansi.Truncate(plain.Line(name), nameW, "…"))
		line = append(line, swatch(c, i), c.Plain().Text(name), c.Muted().Text(canvas.NoBreak+plain.Integer(key.Tiles)+"  "))
	}
	return line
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
		name := a.Plain().With(canvas.Bold)
		lines := a.Wrap(a.W-indent, each+1, name.Text(key.Class), count)
		if len(lines) > each {
			lines = []canvas.Line{append(a.Clip(a.W-indent-a.Width(count), name.Text(cmp.Or(key.Short, key.Class))), count)}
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

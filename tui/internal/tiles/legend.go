package tiles

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// legend explains an atlas's colours.
type legend struct {
	*Map
}

func (l legend) swatch(c *canvas.Canvas, key int) canvas.Span {
	if c.Theme.Colorless() {
		return c.Plain().Text(classSign(c, l.colours[key]))
	}
	return canvas.Style{FG: l.keyColour(c, key)}.Text("■")
}

// othersKey explains the grey tiles, if there are any.
func (l legend) othersKey(c *canvas.Canvas) canvas.Line {
	if !slices.ContainsFunc(l.Tiles, func(t figure.Tile) bool { return t.Class != "" && l.KeyOf(&t) < 0 }) {
		return nil
	}
	if c.Theme.Colorless() {
		return canvas.Line{c.Muted().Text(canvas.OneWord("ab " + l.Others))}
	}
	return canvas.Line{canvas.Style{FG: c.Wash(c.Theme.Muted, 0.4)}.Text("■"), c.Muted().Text(canvas.OneWord(" " + l.Others))}
}

// lines is the legend below the map. Its names are shortened, and then cut, until every colour has one.
func (l legend) lines(a canvas.Area, most int) []canvas.Line {
	if l.Legend == nil {
		return []canvas.Line{append(rampLine(a.Canvas, l.Scale, a.W/5), a.Muted().Text("  "+l.Scale.Label))}
	}
	const longestName, shortestName = 60, 6
	fits := func(keys canvas.Line) bool { return len(a.Wrap(a.W, most+1, keys...)) <= most }
	keys := l.keyLine(a.Canvas, longestName, false)
	for nameW := 20; !fits(keys) && nameW >= shortestName; nameW -= 2 {
		keys = l.keyLine(a.Canvas, nameW, true)
	}
	if withOthers := append(slices.Clip(keys), l.othersKey(a.Canvas)...); fits(withOthers) {
		keys = withOthers
	}
	return a.Wrap(a.W, most, keys...)
}

func (l legend) keyLine(c *canvas.Canvas, nameW int, short bool) (line canvas.Line) {
	for i, key := range l.Legend {
		name := key.Class
		if short {
			name = cmp.Or(key.Short, name)
		}
		name = canvas.OneWord(" " + ansi.Truncate(plain.Line(name), nameW, "…"))
		line = append(line, l.swatch(c, i), c.Plain().Text(name), c.Muted().Text(canvas.NoBreak+plain.Integer(key.Tiles)+"  "))
	}
	return line
}

// drawBeside says as much of each key as lets them all be seen.
func (l legend) drawBeside(a canvas.Area) {
	if l.Legend == nil {
		a = a.Lines(a.Wrap(a.W, 3, a.Plain().Text(l.Scale.Label)))
		a.Print(0, 0, rampLine(a.Canvas, l.Scale, a.W-12)...)
		return
	}
	const indent = 2
	var entries [][]canvas.Line
	used := 0
	for _, mostLines := range []int{3, 2, 1} {
		entries, used = nil, 1
		whole := true
		for _, key := range l.Legend {
			entry := keyLines(a.Canvas, key, a.W-indent, mostLines)
			entries = append(entries, entry)
			used += len(entry)
			whole = whole && len(entry) <= mostLines
		}
		if whole && used <= a.H {
			break
		}
	}
	gap := min(max(a.H-used, 0)/max(len(entries), 1), 1)
	for i, entry := range entries {
		a.Print(0, 0, l.swatch(a.Canvas, i))
		a.Sub(indent, 0, a.W, a.H).Lines(entry)
		_, a = a.Top(len(entry) + gap)
	}
	a.Print(0, 0, l.othersKey(a.Canvas)...)
}

// keyLines takes more than the most lines if the key's name needs them. On one line it takes the short name.
func keyLines(c *canvas.Canvas, key figure.Key, width, most int) []canvas.Line {
	name, count := c.Plain().With(canvas.Bold), c.Muted().Text(canvas.NoBreak+plain.Integer(key.Tiles))
	lines := c.Wrap(width, most+1, name.Text(key.Class), count)
	if most == 1 {
		lines = []canvas.Line{append(c.Clip(width-c.Width(count), name.Text(cmp.Or(key.Short, key.Class))), count)}
	}
	return append(lines, c.Wrap(width, most-len(lines), c.Muted().Text(key.Detail))...)
}

// rampLine shows a scale's colours between its two ends, or without colours the digits that stand for them.
func rampLine(c *canvas.Canvas, scale figure.Scale, steps int) canvas.Line {
	low, high := figure.ShortNumber(scale.Min), figure.ShortNumber(scale.Max)
	if c.Theme.Colorless() {
		return canvas.Line{c.Muted().Text("1–5: " + low + " to " + high)}
	}
	line := canvas.Line{c.Muted().Text(low + " ")}
	steps = min(max(steps, 4), 16)
	for i := range steps {
		value := scale.Min + (scale.Max-scale.Min)*float64(i)/float64(steps-1)
		line = append(line, canvas.RampPatch(c, scale, value).Text(" "))
	}
	return append(line, c.Muted().Text(" "+high))
}

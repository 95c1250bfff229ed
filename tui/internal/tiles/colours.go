package tiles

import (
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// KeepColours gives each value the colour that it had in an earlier map of the same reading.
// During a run the values overtake each other, and their tiles must not trade colours.
func (m *Map) KeepColours(old *Map) {
	if m.Reading == "" || m.Reading != old.Reading {
		return
	}
	had := map[string]int{}
	for i, key := range old.Legend {
		had[key.Class] = old.colours[i]
	}
	for i, key := range m.Legend {
		m.colours[i] = -1
		if colour, kept := had[key.Class]; kept {
			m.colours[i] = colour
		}
	}
	free := 0
	for i := range m.colours {
		for slices.Contains(m.colours, free) {
			free++
		}
		if m.colours[i] < 0 {
			m.colours[i] = free
		}
	}
}

// keyColour is that of a key of the legend. A domain has its own.
func (m *Map) keyColour(c *canvas.Canvas, key int) themes.Color {
	usual := canvas.Style{FG: c.Theme.ClassColor(m.colours[key])}
	if m.Reading == sample.Domain {
		return c.Domain(m.Legend[key].Class, usual).FG
	}
	return usual.FG
}

package tiles

import (
	"strconv"

	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// drawBeside lists the cultures that are no countries, a page at a time.
func (m *Map) drawBeside(a canvas.Area) {
	const moreW = 6
	for start := 0; start < len(m.beside) && !a.Empty(); {
		chips := m.placeChips(a, m.beside[start:], 0)
		if len(chips) < len(m.beside) {
			chips = m.placeChips(a, m.beside[start:], moreW)
		}
		end := start + len(chips)
		if m.Tiles[m.Cursor].Code == "" && m.Cursor > m.beside[end-1] {
			start = end
			continue
		}
		for i, chip := range chips {
			tile := m.beside[start+i]
			m.drawn[tile] = chip.Rect
			chip.Print(0, 0, m.tileStyle(a.Canvas, tile).Text(m.chipText(a.Canvas, tile)))
		}
		if hidden := len(m.beside) - len(chips); hidden > 0 {
			a.PrintRight(a.H-1, a.Muted().Text("+"+strconv.Itoa(hidden)))
		}
		return
	}
}

// placeChips finds room for as many tiles as fit, and always for the first. It leaves a margin at the end.
func (m *Map) placeChips(a canvas.Area, tiles []int, margin int) (chips []canvas.Area) {
	x, y := 0, 0
	for _, tile := range tiles {
		width := a.Width(canvas.Span{Text: m.chipText(a.Canvas, tile)})
		if x > 0 && x+width > a.W-margin {
			x, y = 0, y+1
		}
		if y == a.H {
			break
		}
		chips = append(chips, a.Sub(x, y, width, 1))
		x += width + 1
	}
	return chips
}

func (m *Map) chipText(c *canvas.Canvas, tile int) string {
	return " " + m.signedName(c, tile) + ": " + m.texts[tile].Value + " "
}

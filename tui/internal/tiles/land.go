package tiles

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// tileStyle colours a tile. Without colours, the tiles of the first class or of the highest values are in reverse.
func (m *Map) tileStyle(c *canvas.Canvas, tile int) canvas.Style {
	t, key := &m.Tiles[tile], m.keys[tile]
	measured := m.Legend == nil && t.Value.Defined
	switch {
	case c.Theme.Colorless() && (key == 0 || measured && m.Scale.Share(t.Value.Value) >= 0.5):
		return canvas.Style{Attr: canvas.Reverse}
	case c.Theme.Colorless():
		return canvas.Style{}
	case key >= 0:
		return canvas.Patch(m.keyColour(c, key))
	case measured:
		return canvas.RampPatch(c, m.Scale, t.Value.Value)
	case t.Class != "":
		return c.Muted().On(c.Wash(c.Theme.Muted, 0.22))
	}
	return canvas.Style{FG: c.Theme.Muted.Mix(c.Theme.Background, 0.3), BG: c.Wash(c.Theme.Muted, 0.1)}
}

// tileText is a tile's code. Without colours a sign follows it, and a tile that has none is in small letters.
func (m *Map) tileText(c *canvas.Canvas, tile int) string {
	t := &m.Tiles[tile]
	if !c.Theme.Colorless() {
		return t.Code
	}
	if sign := m.tileSign(c, tile); sign != "" {
		return t.Code + sign
	}
	return strings.ToLower(t.Code)
}

func (m *Map) tileSign(c *canvas.Canvas, tile int) string {
	t, key := &m.Tiles[tile], m.keys[tile]
	switch {
	case key >= 0:
		return classSign(c, m.colours[key])
	case m.Legend == nil && t.Value.Defined:
		return levelSign(m.Scale.Share(t.Value.Value))
	}
	return ""
}

func classSign(c *canvas.Canvas, key int) string {
	signs := []rune("●▲■◆✚○▼×◇★=%")
	if c.ASCII {
		signs = []rune("ox+*v%=s#@&$")
	}
	return string(signs[key%len(signs)])
}

// levelSign is a digit from 1 to 5.
func levelSign(share float64) string { return string('1' + rune(min(share*5, 4))) }

func (m *Map) drawLand(a canvas.Area, size tileSize) {
	for _, p := range m.Absent {
		if spot := m.spot(a, p, size); size.h > 0 {
			spot.Set((size.w-1)/2, 0, '·', a.Faint())
		}
	}
	colors := map[figure.Place]themes.Color{}
	for i := range m.Tiles {
		if t := &m.Tiles[i]; t.Code != "" {
			colors[t.Place] = m.tileStyle(a.Canvas, i).BG
		}
	}
	for i := range m.Tiles {
		t := &m.Tiles[i]
		if t.Code == "" {
			continue
		}
		spot := m.spot(a, t.Place, size)
		m.drawn[i] = spot.Rect
		switch {
		case size.h == 0:
			m.drawHalfTile(spot, i, colors)
		case size.w == codeTileW && !a.ASCII && !a.Theme.Colorless():
			m.drawCodeTile(a, spot, i, colors)
		default:
			m.drawTile(spot, i)
		}
	}
}

func (m *Map) spot(land canvas.Area, p figure.Place, size tileSize) canvas.Area {
	x, row := (p.Column-m.corner.Column)*size.w, p.Row-m.corner.Row
	switch {
	case size.h == 0:
		return land.Sub(x, row/2, size.w, 1)
	case size.w == codeTileW:
		x++
	}
	return land.Sub(x, row*size.h, size.w, size.h)
}

// drawHalfTile shares a row with the tile above or below. Without blocks or colours, the tiles with a sign show it.
func (m *Map) drawHalfTile(spot canvas.Area, tile int, colors map[figure.Place]themes.Color) {
	p := m.Tiles[tile].Place
	if spot.ASCII || spot.Theme.Colorless() {
		if sign := m.tileSign(spot.Canvas, tile); sign != "" {
			spot.Print(0, 0, canvas.Style{FG: colors[p]}.Text(sign))
		}
		return
	}
	glyph, other := '▀', figure.Place{Column: p.Column, Row: p.Row + 1}
	if (p.Row-m.corner.Row)%2 == 1 {
		glyph, other.Row = '▄', p.Row-1
	}
	spot.Repeat(glyph, canvas.Style{FG: colors[p], BG: colors[other]})
}

// drawCodeTile ends a tile half way through a cell on each side, which puts its two letters in the middle.
func (m *Map) drawCodeTile(land, spot canvas.Area, tile int, colors map[figure.Place]themes.Color) {
	t, style := &m.Tiles[tile], m.tileStyle(land.Canvas, tile)
	if colors[figure.Place{Column: t.Column - 1, Row: t.Row}] == 0 && !spot.Empty() {
		land.Set(spot.X-land.X-1, spot.Y-land.Y, '▐', canvas.Style{FG: style.BG})
	}
	spot.Print(0, 0, style.Text(t.Code))
	spot.Set(2, 0, '▌', canvas.Style{FG: style.BG, BG: colors[figure.Place{Column: t.Column + 1, Row: t.Row}]})
}

// drawTile leaves a seam to the right of and below a tile of several rows.
func (m *Map) drawTile(spot canvas.Area, tile int) {
	style := m.tileStyle(spot.Canvas, tile)
	named := spot.W >= namedTileW
	if spot.H > 1 {
		var seam canvas.Area
		spot, _ = spot.Left(spot.W - 1)
		seam, spot = spot.Bottom(1)
		if !spot.ASCII && style.BG != 0 {
			seam.Repeat('▀', canvas.Style{FG: style.BG})
		}
	}
	spot.Repeat(' ', style)
	if !named {
		spot.PrintCenter(spot.H/2, style.Text(m.tileText(spot.Canvas, tile)))
		return
	}
	spot.PrintCenter(0, style.With(canvas.Bold).Text(m.signedName(spot.Canvas, tile)))
	spot.PrintCenter(1, style.Text(m.texts[tile].Value))
}

func (m *Map) signedName(c *canvas.Canvas, tile int) string {
	name := m.texts[tile].Name
	if c.Theme.Colorless() {
		return strings.TrimSpace(m.tileSign(c, tile) + " " + name)
	}
	return name
}

// drawCursor is in reverse and in brackets, which shows on any fill and without colour.
func (m *Map) drawCursor(a canvas.Area, size tileSize) {
	t, spot := &m.Tiles[m.Cursor], canvas.Area{Canvas: a.Canvas, Rect: m.drawn[m.Cursor]}
	ink := a.Cursor()
	switch {
	case spot.Empty():
	case t.Code == "":
		spot.Print(0, 0, ink.Text("["+strings.TrimSpace(m.chipText(a.Canvas, m.Cursor))+"]"))
	case spot.W >= namedTileW:
		spot, _ = spot.Left(spot.W - 1)
		spot.Row(0).Repeat(' ', ink)
		spot.PrintCenter(0, ink.Text("["+t.Name+"]"))
	case size.w <= codeTileW:
		a.Print(max(spot.X-a.X-1, 0), spot.Y-a.Y, ink.Text("["+t.Code+"]"))
	default:
		spot.Print((spot.W-4)/2, (spot.H-1)/2, ink.Text("["+t.Code+"]"))
	}
}

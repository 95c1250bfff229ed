package chart

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

const (
	// codeTileW is the narrowest tile that shows its code, and namedTileW the narrowest that shows its name.
	codeTileW, namedTileW, widestTile = 3, 10, 18
	// sideLegendW is the least room in which the legend stands beside the map.
	sideLegendW = 19
)

// tileSize is the room that each tile takes. A height of 0 is half a row.
type tileSize struct {
	w, h int
}

func (m *Atlas) mapSize(size tileSize) (width, height int) {
	width, height = m.columns*size.w, m.rows*size.h
	if size.h == 0 {
		height = (m.rows + 1) / 2
	}
	if size.w == codeTileW {
		width++ // each tile reaches half a cell to its left
	}
	return width, height
}

// largestTile leaves a row for the legend below the map, unless there is room for it at the side.
func (m *Atlas) largestTile(width, height int) tileSize {
	columns, rows := max(m.columns, 1), max(m.rows, 1)
	besideLegend := (width - sideLegendW) / columns
	if besideLegend < codeTileW || len(m.beside) > 1 {
		height--
	}
	switch h := min(height/rows, 3); {
	case h == 0 || width <= columns*codeTileW:
		return tileSize{w: min(max(width/columns, 1), 2), h: 0}
	case h == 1:
		return tileSize{w: min(max(besideLegend, codeTileW), 4), h: 1}
	case besideLegend >= namedTileW:
		return tileSize{w: min(besideLegend, widestTile), h: h}
	case besideLegend >= 5:
		return tileSize{w: min(besideLegend, 2*h+1), h: h}
	}
	return tileSize{w: min(width/columns, 4), h: 1}
}

// Size implements [Chart].
func (m *Atlas) Size() (width, height int) {
	width, height = m.mapSize(tileSize{codeTileW, 1})
	return width, height + 1
}

// Tallest implements [Chart].
func (m *Atlas) Tallest(a canvas.Area) int {
	if m.columns == 0 {
		return a.H
	}
	width, height := m.mapSize(m.largestTile(a.W, a.H))
	if a.W-width >= sideLegendW {
		return max(height+m.besideRows(a), len(m.Legend)+1)
	}
	return height + m.besideRows(a) + len(m.legendLines(a, a.H))
}

// Draw implements [Chart].
func (m *Atlas) Draw(a canvas.Area) {
	clear(m.drawn)
	size := m.largestTile(a.W, a.H)
	width, height := m.mapSize(size)
	if m.columns > 0 && a.W-width >= sideLegendW {
		const widestLegend, gap = 46, 2
		var side canvas.Area
		side, a = a.Centered(min(a.W, width+widestLegend), a.H).Right(min(a.W-width, widestLegend))
		m.drawSideLegend(side.Sub(gap, 0, side.W, side.H))
	} else {
		lines := m.legendLines(a, max(a.H-height-m.besideRows(a), 1))
		var below canvas.Area
		below, a = a.Bottom(len(lines))
		below.LinesCentered(lines)
	}
	land, rest := a.Top(height)
	land = land.Centered(width, height)
	m.drawLand(land, size)
	if rest.Empty() { // the map's south-west corner is sea
		rest = land.Sub(0, land.H-1, m.seaInCorner()*size.w, 1)
	}
	m.drawBeside(rest)
	if !a.Quiet {
		m.drawCursor(a, size)
	}
}

// besideRows is the room that the cultures which are no countries ask for below the map. One alone fits in its corner.
func (m *Atlas) besideRows(a canvas.Area) int {
	const chipW, most, seaForAChip = 22, 3, 5
	if len(m.beside) <= 1 && m.seaInCorner() >= seaForAChip {
		return 0
	}
	return min((len(m.beside)*chipW+a.W-1)/max(a.W, 1), most)
}

// seaInCorner counts the places without a tile at the start of the last row.
func (m *Atlas) seaInCorner() int {
	sea := m.columns
	for i := range m.Tiles {
		if t := &m.Tiles[i]; t.Code != "" && t.Row == m.corner.Row+m.rows-1 {
			sea = min(sea, t.Column-m.corner.Column)
		}
	}
	return sea
}

// tileStyle colours a tile. Without colours, the tiles of the first class or of the highest values are in reverse.
func (m *Atlas) tileStyle(c *canvas.Canvas, tile int) canvas.Style {
	t, key := &m.Tiles[tile], m.keys[tile]
	measured := m.Legend == nil && t.Value.Defined
	switch {
	case c.Theme.Colorless() && (key == 0 || measured && m.Scale.Share(t.Value.Value) >= 0.5):
		return canvas.Style{Attr: canvas.Reverse}
	case c.Theme.Colorless():
		return canvas.Style{}
	case key >= 0:
		color := c.Theme.ClassColor(key)
		return canvas.Style{FG: color.Ink(), BG: color}
	case measured:
		return fill(c, m.Scale, t.Value.Value)
	case t.Class != "":
		return c.Muted().On(c.Wash(c.Theme.Muted, 0.22))
	}
	return canvas.Style{FG: c.Theme.Muted.Mix(c.Theme.Background, 0.3), BG: c.Wash(c.Theme.Muted, 0.1)}
}

// tileText is a tile's code. Without colours a sign follows it, and a tile that has none is in small letters.
func (m *Atlas) tileText(c *canvas.Canvas, tile int) string {
	t := &m.Tiles[tile]
	if !c.Theme.Colorless() {
		return t.Code
	}
	if sign := m.tileSign(c, tile); sign != "" {
		return t.Code + sign
	}
	return strings.ToLower(t.Code)
}

func (m *Atlas) tileSign(c *canvas.Canvas, tile int) string {
	t, key := &m.Tiles[tile], m.keys[tile]
	switch {
	case key >= 0:
		return classSign(c, key)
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

func (m *Atlas) drawLand(a canvas.Area, size tileSize) {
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

func (m *Atlas) spot(land canvas.Area, p figure.Place, size tileSize) canvas.Area {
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
func (m *Atlas) drawHalfTile(spot canvas.Area, tile int, colors map[figure.Place]themes.Color) {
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
func (m *Atlas) drawCodeTile(land, spot canvas.Area, tile int, colors map[figure.Place]themes.Color) {
	t, style := &m.Tiles[tile], m.tileStyle(land.Canvas, tile)
	if colors[figure.Place{Column: t.Column - 1, Row: t.Row}] == 0 && !spot.Empty() {
		land.Set(spot.X-land.X-1, spot.Y-land.Y, '▐', canvas.Style{FG: style.BG})
	}
	spot.Print(0, 0, style.Text(t.Code))
	spot.Set(2, 0, '▌', canvas.Style{FG: style.BG, BG: colors[figure.Place{Column: t.Column + 1, Row: t.Row}]})
}

// drawTile leaves a seam to the right of and below a tile of several rows.
func (m *Atlas) drawTile(spot canvas.Area, tile int) {
	t, style := &m.Tiles[tile], m.tileStyle(spot.Canvas, tile)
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
	spot.PrintCenter(1, style.Text(tileWords(t)))
}

func (m *Atlas) signedName(c *canvas.Canvas, tile int) string {
	name := CultureName(m.Tiles[tile].Name)
	if c.Theme.Colorless() {
		return strings.TrimSpace(m.tileSign(c, tile) + " " + name)
	}
	return name
}

func tileWords(t *figure.Tile) string { return cmp.Or(t.Label, t.ValueText()) + caveat(&t.Datum) }

// drawBeside lists the cultures that are no countries, a page at a time.
func (m *Atlas) drawBeside(a canvas.Area) {
	const moreW = 6
	for start := 0; start < len(m.beside) && !a.Empty(); {
		chips := m.placeChips(a, m.beside[start:], 0)
		if len(chips) < len(m.beside) {
			chips = m.placeChips(a, m.beside[start:], moreW)
		}
		end := start + len(chips)
		if m.Tiles[m.cursor].Code == "" && m.cursor > m.beside[end-1] {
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
func (m *Atlas) placeChips(a canvas.Area, tiles []int, margin int) (chips []canvas.Area) {
	x, y := 0, 0
	for _, tile := range tiles {
		width := widest(m.chipText(a.Canvas, tile))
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

func (m *Atlas) chipText(c *canvas.Canvas, tile int) string {
	return " " + m.signedName(c, tile) + ": " + tileWords(&m.Tiles[tile]) + " "
}

// drawCursor is in reverse and in brackets, which shows on any fill and without colour.
func (m *Atlas) drawCursor(a canvas.Area, size tileSize) {
	t, spot := &m.Tiles[m.cursor], canvas.Area{Canvas: a.Canvas, Rect: m.drawn[m.cursor]}
	ink := cursorStyle(a.Canvas)
	switch {
	case spot.Empty():
	case t.Code == "":
		spot.Print(0, 0, ink.Text("["+strings.TrimSpace(m.chipText(a.Canvas, m.cursor))+"]"))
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

// Package tiles draws an atlas: the map at the largest size that fits, the cultures that are no
// countries, and the legend.
package tiles

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

const (
	// codeTileW is the narrowest tile that shows its code, and namedTileW the narrowest that shows its name.
	codeTileW, namedTileW, widestTile = 3, 10, 18
	// sideLegendW is the least room in which the legend stands beside the map.
	sideLegendW = 19
)

// Map is an atlas made ready to draw.
type Map struct {
	*figure.Atlas
	// Cursor is a place in Tiles.
	Cursor int

	corner        figure.Place
	columns, rows int
	texts         []Text
	// keys has each tile's place in the legend, and beside lists the tiles that are no countries.
	keys, beside []int
	// colours numbers the colour of each key of the legend.
	colours []int
	// drawn has each tile's place on the screen.
	drawn []canvas.Rect
}

// Text is what a large tile says: its name, and its words or its value.
type Text struct {
	Name, Value string
}

// New takes a text for each tile.
func New(f *figure.Atlas, texts []Text) *Map {
	m := &Map{Atlas: f, texts: texts, drawn: make([]canvas.Rect, len(f.Tiles))}
	m.corner, m.columns, m.rows = f.Bounds()
	for i := range f.Legend {
		m.colours = append(m.colours, i)
	}
	for i := range f.Tiles {
		m.keys = append(m.keys, f.KeyOf(&f.Tiles[i]))
		if f.Tiles[i].Code == "" {
			m.beside = append(m.beside, i)
		}
	}
	return m
}

// At is the tile that was last drawn at a screen position, or -1.
func (m *Map) At(x, y int) int {
	return slices.IndexFunc(m.drawn, func(r canvas.Rect) bool { return r.Contains(x, y) })
}

// PlaceOf is a tile's place. The cultures that are no countries lie in a row south of the map.
func (m *Map) PlaceOf(tile int) figure.Place {
	if m.Tiles[tile].Code != "" {
		return m.Tiles[tile].Place
	}
	position, _ := slices.BinarySearch(m.beside, tile)
	return figure.Place{Column: m.corner.Column + position, Row: m.corner.Row + m.rows}
}

// tileSize is the room that each tile takes. A height of 0 is half a row.
type tileSize struct {
	w, h int
}

func (m *Map) mapSize(size tileSize) (width, height int) {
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
func (m *Map) largestTile(width, height int) tileSize {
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

// Size is the room in which every tile shows its code.
func (m *Map) Size() (width, height int) {
	width, height = m.mapSize(tileSize{codeTileW, 1})
	return width, height + 1
}

// Tallest is the height beyond which the map has no use for an area's rows.
func (m *Map) Tallest(a canvas.Area) int {
	if m.columns == 0 {
		return a.H
	}
	width, height := m.mapSize(m.largestTile(a.W, a.H))
	if a.W-width >= sideLegendW {
		return max(height+m.besideRows(a), len(m.Legend)+1)
	}
	return height + m.besideRows(a) + len(legend{m}.lines(a, a.H))
}

// Draw fills an area.
func (m *Map) Draw(a canvas.Area) {
	clear(m.drawn)
	size := m.largestTile(a.W, a.H)
	width, height := m.mapSize(size)
	if m.columns > 0 && a.W-width >= sideLegendW {
		const widestLegend, gap = 46, 2
		var side canvas.Area
		side, a = a.Centered(min(a.W, width+widestLegend), a.H).Right(min(a.W-width, widestLegend))
		legend{m}.drawBeside(side.Sub(gap, 0, side.W, side.H))
	} else {
		lines := legend{m}.lines(a, max(a.H-height-m.besideRows(a), 1))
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
func (m *Map) besideRows(a canvas.Area) int {
	const chipW, most, seaForAChip = 22, 3, 5
	if len(m.beside) <= 1 && m.seaInCorner() >= seaForAChip {
		return 0
	}
	return min((len(m.beside)*chipW+a.W-1)/max(a.W, 1), most)
}

// seaInCorner counts the places without a tile at the start of the last row.
func (m *Map) seaInCorner() int {
	sea := m.columns
	for i := range m.Tiles {
		if t := &m.Tiles[i]; t.Code != "" && t.Row == m.corner.Row+m.rows-1 {
			sea = min(sea, t.Column-m.corner.Column)
		}
	}
	return sea
}

package chart

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/themes"
)

// drawAtlas sets the map, under it the cultures that are no countries, and then the legend.
func drawAtlas(a *figure.Atlas, most limits) *scene {
	s := &scene{}
	s.below(drawTiles(a), 0)
	s.below(drawBeside(a, most), 10)
	if a.Legend == nil {
		s.below(drawRamp(a.Scale), 14)
	} else {
		s.below(drawAtlasKeys(a), 14)
	}
	return s
}

func tileInk(a *figure.Atlas, t *figure.Tile) (fill, letters ink) {
	switch key := a.KeyOf(t); {
	case key >= 0:
		fill = classInk(key)
	case a.Legend == nil && t.Value.Defined:
		fill = rampInk(a.Scale, t.Value.Value)
	case t.Class != "":
		return gridInk, textInk
	default:
		return blankInk, mutedInk
	}
	return fill, fill.lettering()
}

func classInk(i int) ink {
	return themed(func(t *themes.Theme) themes.Color { return t.ClassColor(i) })
}

func drawTiles(a *figure.Atlas) *scene {
	const seam, largest, roomForNames = 2, 84, 60
	corner, columns, rows := a.Bounds()
	if columns == 0 {
		return &scene{}
	}
	side := min(pageWidth/float64(columns), pageWidth/float64(rows), largest)
	at := func(p figure.Place) point {
		return point{float64(p.Column-corner.Column) * side, float64(p.Row-corner.Row) * side}
	}
	s := &scene{width: side * float64(columns), height: side * float64(rows)}
	middle := (side - seam) / 2
	for _, p := range a.Absent {
		s.dot(at(p).plus(point{middle, middle}), circle, 2, gridInk)
	}
	for i := range a.Tiles {
		t := &a.Tiles[i]
		if t.Code == "" {
			continue
		}
		fill, letters := tileInk(a, t)
		g, p := s.datumGroup(&t.Datum, t.Name), at(t.Place)
		g.box(p.x, p.y, side-seam, side-seam, fill)
		text := style{size: 10, ink: letters}.centred()
		if side < roomForNames {
			g.text(p.x+middle, p.y+middle, t.Code+marks(&t.Datum), text)
			continue
		}
		g.text(p.x+middle, p.y+middle-8, text.strong().fit(t.Name, side-8), text.strong())
		g.text(p.x+middle, p.y+middle+8, text.fit(TileText(t), side-8), text)
	}
	return s
}

// TileText is what a tile stands for: its words, or else its value.
func TileText(t *figure.Tile) string {
	if t.Label == "" {
		return ValueText(&t.Datum)
	}
	return marked(t.Label, &t.Datum)
}

func drawBeside(a *figure.Atlas, most limits) *scene {
	const height, padding, gap = 22, 8, 4
	s, x := &scene{}, 0.0
	beside := slices.DeleteFunc(slices.Clone(a.Tiles), func(t figure.Tile) bool { return t.Code != "" })
	for _, t := range first(s, beside, most.rows, "cultures that are no countries") {
		fill, letters := tileInk(a, &t)
		text := smallStyle.fit(t.Name+": "+TileText(&t), pageWidth/3)
		width := smallStyle.measure(text) + 2*padding
		if s.height == 0 || x+width > pageWidth {
			x = 0
			s.height += height + gap
		}
		g, y := s.datumGroup(&t.Datum, t.Name), s.height-height
		g.box(x, y, width, height, fill)
		g.text(x+padding, y+height/2, text, smallStyle.in(letters))
		s.width = max(s.width, x+width)
		x += width + gap
	}
	return s
}

// drawAtlasKeys sets the legend in two columns, each key with its count and what is said of it.
func drawAtlasKeys(a *figure.Atlas) *scene {
	const rowHeight, swatch, columnWidth = 19, 12, pageWidth / 2
	keys := a.Legend
	if slices.ContainsFunc(a.Tiles, func(t figure.Tile) bool { return t.Class != "" && a.KeyOf(&t) < 0 }) {
		keys = append(slices.Clip(keys), figure.Key{Class: a.Others})
	}
	rows := (len(keys) + 1) / 2
	s := &scene{width: pageWidth, height: float64(rows) * rowHeight}
	for i, k := range keys {
		x, y := float64(i/rows)*columnWidth, (float64(i%rows)+0.5)*rowHeight
		fill, name, rest := gridInk, smallStyle, ""
		if i < len(a.Legend) {
			fill, name = classInk(i), smallStyle.strong()
			rest = prose.Join(" · ", plain.Integer(k.Tiles), k.Detail)
		}
		s.box(x, y-swatch/2, swatch, swatch, fill)
		class := name.fit(k.Class, columnWidth*0.7)
		s.text(x+swatch+6, y, class, name)
		used := swatch + 12 + name.measure(class)
		s.text(x+used, y, noteStyle.fit(rest, columnWidth-used-8), noteStyle)
	}
	return s
}

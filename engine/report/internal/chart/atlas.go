package chart

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/themes"
)

// drawAtlas sets the map, under it the cultures that are no countries, and then the legend.
func drawAtlas(a *figure.Atlas, most limits) *scene {
	s := &scene{}
	side := tileSide(a, most.width)
	s.below(drawTiles(a, side), 0)
	s.below(drawBeside(a, most), 10)
	if a.Legend == nil {
		s.below(drawRamp(a.Scale, most.width), 14)
	} else {
		s.below(drawAtlasKeys(a, most), 14)
	}
	if most.narrow() && side < roomForCode {
		s.below(drawRegions(a, most.width), 10)
	}
	return s
}

func tileInk(a *figure.Atlas, t *figure.Tile) (fill, letters ink) {
	switch key := a.KeyOf(t); {
	case key >= 0:
		fill = classInk(a, key)
	case a.Legend == nil && t.Value.Defined:
		fill = rampInk(a.Scale, t.Value.Value)
	case t.Class != "":
		return gridInk, textInk
	default:
		return blankInk, mutedInk
	}
	return fill, fill.lettering()
}

func classInk(a *figure.Atlas, i int) ink {
	if class := a.Legend[i].Class; a.Reading == sample.Domain && areDomains([]string{class}) {
		return domainInk(class)
	}
	return themed(func(t *themes.Theme) themes.Color { return t.ClassColor(i) })
}

// The sides that a tile needs for its name and words, and for its two letters.
const roomForNames, roomForCode = 70, 22

func tileSide(a *figure.Atlas, width float64) float64 {
	const largest = 84
	_, columns, rows := a.Bounds()
	return min(width/float64(max(columns, 1)), pageWidth/float64(max(rows, 1)), largest)
}

// drawRegions repeats each region at a size that takes letters, for a screen too narrow for that in the whole map.
func drawRegions(a *figure.Atlas, width float64) *scene {
	const side, gap = 26, 12
	var names []string
	regions := map[string]*figure.Atlas{}
	westToEast := slices.SortedStableFunc(slices.Values(a.Tiles), func(x, y figure.Tile) int { return x.Column - y.Column })
	for _, t := range westToEast {
		if t.Code == "" {
			continue
		}
		name := cmp.Or(t.Region, t.Name)
		if regions[name] == nil {
			names, regions[name] = append(names, name), &figure.Atlas{Legend: a.Legend, Scale: a.Scale, Reading: a.Reading}
		}
		regions[name].Tiles = append(regions[name].Tiles, t)
	}
	s := &scene{}
	for _, name := range names {
		s.below(nameStyle.strong().paragraph(name, nil, width, 1), gap)
		s.below(drawTiles(regions[name], min(side, tileSide(regions[name], width))), 2)
	}
	return s
}

// drawTiles writes on each tile what there is room for: its name and words, its two letters, or nothing.
func drawTiles(a *figure.Atlas, side float64) *scene {
	corner, columns, rows := a.Bounds()
	if columns == 0 {
		return &scene{}
	}
	seam := min(2, side/16)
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
		switch text := nameStyle.in(letters).centred(); {
		case side >= roomForNames:
			g.text(p.x+middle, p.y+middle-8, text.strong().fit(t.Name, side-6), text.strong())
			g.text(p.x+middle, p.y+middle+8, text.fit(TileText(t), side-6), text)
		case side >= roomForCode+text.measure(marks(&t.Datum)):
			g.text(p.x+middle, p.y+middle, t.Code+marks(&t.Datum), text)
		case side >= roomForCode:
			g.text(p.x+middle, p.y+middle, t.Code, text)
		}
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
		text := nameStyle.fit(t.Name+": "+TileText(&t), most.width-2*padding)
		width := nameStyle.measure(text) + 2*padding
		if s.height == 0 || x+width > most.width {
			x = 0
			s.height += height + gap
		}
		g, y := s.datumGroup(&t.Datum, t.Name), s.height-height
		g.box(x, y, width, height, fill)
		g.text(x+padding, y+height/2, text, nameStyle.in(letters))
		s.width = max(s.width, x+width)
		x += width + gap
	}
	return s
}

// drawAtlasKeys sets each key with its count and what is said of it, in two columns if there is room.
func drawAtlasKeys(a *figure.Atlas, most limits) *scene {
	var keys []*scene
	for i, k := range a.Legend {
		text := prose.Join(" · ", k.Class, plain.Integer(k.Tiles), k.Detail)
		keys = append(keys, drawAtlasKey(text, sample.Span{End: len(k.Class)}, classInk(a, i)))
	}
	if slices.ContainsFunc(a.Tiles, func(t figure.Tile) bool { return t.Class != "" && a.KeyOf(&t) < 0 }) {
		keys = append(keys, drawAtlasKey(a.Others, sample.Span{}, gridInk))
	}
	s := &scene{}
	if len(keys) == 0 {
		return s
	}
	across := int(most.width / narrowWidth)
	var columns []*scene
	for some := range slices.Chunk(keys, (len(keys)+across-1)/across) {
		column := &scene{}
		tile(column, some, 1, 2)
		columns = append(columns, column)
	}
	tile(s, columns, across, 16)
	return s
}

func drawAtlasKey(text string, name sample.Span, fill ink) *scene {
	const swatch, indent = 12, 18
	s := &scene{}
	s.box(0, 2, swatch, swatch, fill)
	s.place(nameStyle.paragraph(text, []sample.Span{name}, narrowWidth-indent, 3), point{indent, 0})
	return s
}

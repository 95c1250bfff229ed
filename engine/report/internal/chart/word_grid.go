package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// wordGrid lays out a heatmap of words. A cell's hue is its class, and a bar along its foot is its value.
type wordGrid struct {
	*figure.Heatmap
	// classes are those that have a colour.
	classes              []string
	counted              bool
	nameWidth, cellWidth float64
}

const cellInset, cellSeam = 6, 3

// drawWordGrid sets a wide grid in bands, one under another, and a tall narrow one in blocks side by side.
func drawWordGrid(h *figure.Heatmap, most limits) *scene {
	const gap, widest, tall = 16, 260, 12
	s := &scene{}
	g := wordGrid{Heatmap: h, classes: h.Classes}
	if g.classes == nil {
		g.classes = commonestClasses(h.Cells)
	}
	g.counted = slices.ContainsFunc(h.Cells, func(d figure.Datum) bool { return d.Count > 0 })
	columns := first(s, h.Columns, most.columns, "columns")
	g.nameWidth = nameColumn(h.Rows[:min(len(h.Rows), most.estimates)], most)
	wanted := g.leastCellWidth()
	perBand := evenly(len(columns), int((most.width-g.nameWidth)/wanted))
	// A phone has the rows that a page has, since one note speaks for both.
	bandsOnPage := 1 + (len(columns)-1)/8
	rows := first(s, h.Rows, max(2, most.estimates/bandsOnPage), "rows")
	across := 1
	if perBand == len(columns) && len(rows) > tall && g.nameWidth > 0 {
		across = max(1, int((most.width+gap)/(g.nameWidth+1.5*wanted*float64(perBand)+gap)))
	}
	blockWidth := (most.width+gap)/float64(across) - gap
	g.cellWidth = min(widest, (blockWidth-g.nameWidth)/float64(perBand))
	var blocks []*scene
	for _, p := range split(len(rows), len(columns), (len(rows)+across-1)/across, perBand) {
		blocks = append(blocks, g.block(p, blockWidth))
	}
	tile(s, blocks, across, gap)
	s.place(g.legend(most.width-g.nameWidth), point{g.nameWidth, s.height + 8})
	return s
}

// leastCellWidth has room for the longest word, since cells wrap their text.
func (g *wordGrid) leastCellWidth() float64 {
	const narrowest, longestWord = 56, 120
	longest := float64(narrowest)
	measure := func(text string) {
		for word := range strings.FieldsSeq(text) {
			longest = max(longest, nameStyle.strong().measure(word))
		}
	}
	for i := range g.Cells {
		d := &g.Cells[i]
		measure(d.Label)
		longest = max(longest, nameStyle.strong().measure(d.Label)/2)
		if d.Count > 0 {
			longest = max(longest, nameStyle.measure(marked(d.CountText(), d)))
		}
	}
	for _, name := range g.Columns {
		measure(name)
	}
	return min(longest, longestWord) + 2*cellInset + cellSeam
}

// commonestClasses lists every domain, and as many other classes as there are colours.
func commonestClasses(cells []figure.Datum) (classes []string) {
	uses := map[string]int{}
	for i := range cells {
		if class := cells[i].Class; class != "" {
			if uses[class]++; uses[class] == 1 {
				classes = append(classes, class)
			}
		}
	}
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(uses[b], uses[a]) })
	if areDomains(classes) {
		return classes
	}
	return classes[:min(len(classes), len(lightTheme.Series)-1)] // the last colour is too near the grey of the others
}

func (g *wordGrid) inkOf(class string) ink {
	i := slices.Index(g.classes, class)
	switch {
	case i < 0:
		return mutedInk
	case areDomains(g.classes):
		return domainInk(class)
	}
	return seriesInk(i)
}

func (g *wordGrid) block(p part, room float64) *scene {
	s := &scene{width: g.nameWidth + g.cellWidth*float64(p.right-p.left)}
	left := func(c int) float64 { return g.nameWidth + g.cellWidth*float64(c-p.left) }
	for c := p.left; c < p.right; c++ {
		s.place(nameStyle.paragraph(g.Columns[c], nil, g.cellWidth-cellInset-cellSeam, 3), point{left(c) + cellInset, 0})
	}
	s.height += 3
	for r := p.top; r < p.bottom; r++ {
		var texts []*scene
		height := 0.0
		for c := p.left; c < p.right; c++ {
			texts = append(texts, g.cellText(g.At(r, c)))
			height = max(height, texts[c-p.left].height+9)
		}
		s.nameRow(g.Rows[r], g.nameWidth, height, room)
		for c := p.left; c < p.right; c++ {
			cell := s.datumGroup(g.At(r, c), g.Rows[r], g.Columns[c])
			cell.offset = point{left(c), s.height}
			g.fill(cell, g.At(r, c), height)
			cell.add(&group{offset: point{cellInset, 3}, marks: texts[c-p.left].marks})
		}
		s.height += height + cellSeam
	}
	return s
}

func (g *wordGrid) cellText(d *figure.Datum) *scene {
	const mostLines = 4
	room := g.cellWidth - cellSeam - 2*cellInset + 1
	switch {
	case d.Label == "":
		return noteStyle.paragraph(ValueText(d), nil, room, 1)
	case d.Count == 0:
		return nameStyle.strong().paragraph(marked(d.Label, d), nil, room, mostLines)
	}
	text := nameStyle.strong().paragraph(d.Label, nil, room, mostLines)
	text.below(nameStyle.paragraph(marked(d.CountText(), d), nil, room, 2), 0)
	return text
}

func (g *wordGrid) fill(cell *group, d *figure.Datum, height float64) {
	const bar = 3
	width, hue := g.cellWidth-cellSeam, g.inkOf(d.Class)
	if d.Label == "" {
		cell.box(0, 0, width, height, blankInk)
		return
	}
	cell.box(0, 0, width, height, hue.paled(0.8))
	if d.Value.Defined && g.Scale.Min < g.Scale.Max {
		cell.box(0, height-bar, max(1, width*g.Scale.Share(d.Value.Value)), bar, hue)
	}
}

func (g *wordGrid) legend(room float64) *scene {
	names := g.classes
	if slices.ContainsFunc(g.Cells, func(d figure.Datum) bool { return d.Count > 0 && !slices.Contains(g.classes, d.Class) }) {
		names = append(slices.Clip(names), "other")
	}
	var keys []key
	for _, name := range names {
		keys = append(keys, key{name, func(into *group, at point) {
			into.box(at.x-6, at.y-6, 12, 12, g.inkOf(name).paled(0.8))
			into.box(at.x-6, at.y+3, 12, 3, g.inkOf(name))
		}})
	}
	s := &scene{}
	if g.counted && len(g.classes) > 0 { // a cell without a count names its own class
		s.below(drawLegend("", keys, room), 0)
	}
	if g.Scale.Label != "" {
		s.omissions = []string{prose.Stopped("The bar under a cell is its " + g.Scale.Label)}
	}
	return s
}

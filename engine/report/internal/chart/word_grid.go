package chart

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// wordGrid lays out a heatmap of words. A cell's hue is its class, and a bar along its foot is its value.
type wordGrid struct {
	*figure.Heatmap
	// classes are those that have a colour, the commonest first.
	classes                          []string
	counted                          bool
	nameWidth, cellWidth, cellHeight float64
}

// drawWordGrid sets a wide grid in bands, one under another, and a tall narrow one in blocks side by side.
func drawWordGrid(h *figure.Heatmap, most limits) *scene {
	const gap, longestName, narrowest, widest, tall = 16, 230, 88, 260, 12
	s := &scene{}
	g := wordGrid{Heatmap: h, classes: h.Classes, cellHeight: 30}
	if g.classes == nil {
		g.classes = commonestClasses(h.Cells)
	}
	if g.counted = slices.ContainsFunc(h.Cells, func(d figure.Datum) bool { return d.Count > 0 }); g.counted {
		g.cellHeight = 46
	}
	columns := first(s, h.Columns, most.columns, "columns")
	_, g.nameWidth = nameStyle.fitAll(h.Rows[:min(len(h.Rows), most.estimates)], longestName)
	g.nameWidth += 10
	wanted := float64(narrowest)
	for i := range h.Cells {
		wanted = max(wanted, min(widest, nameStyle.strong().measure(h.Cells[i].Label+marks(&h.Cells[i]))+24))
	}
	fit := int((pageWidth - g.nameWidth) / narrowest)
	if !g.counted {
		fit = int((pageWidth - g.nameWidth) / wanted) // a verdict cut short would say something else
	}
	bands := (len(columns) + fit - 1) / fit
	perBand := (len(columns) + bands - 1) / bands
	rows := first(s, h.Rows, max(2, most.estimates/bands), "rows")
	across := 1
	if bands == 1 && len(rows) > tall {
		across = max(1, int((pageWidth+gap)/(g.nameWidth+wanted*float64(perBand)+gap)))
	}
	g.cellWidth = min(widest, ((pageWidth+gap)/float64(across)-gap-g.nameWidth)/float64(perBand))
	var blocks []*scene
	for left := 0; left < len(columns); left += perBand {
		for top, each := 0, (len(rows)+across-1)/across; top < len(rows); top += each {
			blocks = append(blocks, g.block(top, min(top+each, len(rows)), left, min(left+perBand, len(columns))))
		}
	}
	tile(s, blocks, across, gap)
	s.place(g.legend(), point{g.nameWidth, s.height + 10})
	return s
}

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
	return classes[:min(len(classes), len(lightTheme.Series)-1)] // the last colour is too near the grey of the others
}

func (g *wordGrid) inkOf(class string) ink {
	if i := slices.Index(g.classes, class); i >= 0 {
		return seriesInk(i)
	}
	return mutedInk
}

func (g *wordGrid) block(top, bottom, left, right int) *scene {
	const headRoom = 22
	s := &scene{width: g.nameWidth + g.cellWidth*float64(right-left), height: headRoom}
	for c := left; c < right; c++ {
		s.text(g.nameWidth+g.cellWidth*float64(c-left)+8, headRoom/2-1, nameStyle.fit(g.Columns[c], g.cellWidth-10), nameStyle)
	}
	for r := top; r < bottom; r++ {
		s.text(g.nameWidth-10, s.height+g.cellHeight/2-1, nameStyle.fit(g.Rows[r], g.nameWidth-10), nameStyle.flushRight())
		for c := left; c < right; c++ {
			d := g.At(r, c)
			g.cell(s.datumGroup(d, g.Rows[r], g.Columns[c]), d, point{g.nameWidth + g.cellWidth*float64(c-left), s.height})
		}
		s.height += g.cellHeight
	}
	return s
}

func (g *wordGrid) cell(into *group, d *figure.Datum, at point) {
	const seam, bar, inset = 3, 3, 8
	width, height, hue := g.cellWidth-seam, g.cellHeight-seam, g.inkOf(d.Class)
	if d.Label == "" {
		into.box(at.x, at.y, width, height, blankInk)
		into.text(at.x+inset, at.y+height/2, ValueText(d), noteStyle)
		return
	}
	into.box(at.x, at.y, width, height, hue.paled(0.8))
	if d.Value.Defined && g.Scale.Min < g.Scale.Max {
		into.box(at.x, at.y+height-bar, max(1, width*g.Scale.Share(d.Value.Value)), bar, hue)
	}
	words, room := nameStyle.strong(), width-inset-3
	if d.Count == 0 {
		into.text(at.x+inset, at.y+(height-bar)/2, words.fit(marked(d.Label, d), room), words)
		return
	}
	const smallest = 9.5
	words.size = max(smallest, words.size*min(1, room/words.measure(d.Label)))
	into.text(at.x+inset, at.y+13, words.fit(d.Label, room), words)
	into.text(at.x+inset, at.y+29, smallStyle.fit(marked(d.CountText(), d), room), smallStyle)
}

func (g *wordGrid) legend() *scene {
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
	if g.counted { // a cell without a count names its own class
		s.below(drawLegend("", keys, pageWidth-g.nameWidth), 0)
	}
	if g.Scale.Label != "" {
		s.below(noteStyle.paragraph(prose.Stopped("The bar under a cell is its "+g.Scale.Label), nil, pageWidth-g.nameWidth, 1), 2)
	}
	return s
}

package chart

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
)

// Options say what goes into a drawing.
type Options struct {
	// Bare leaves out the title, the caption, the notes and the source, for a page that sets them itself.
	Bare   bool
	Extent Extent
	// Narrow lays the figure out for a phone, or for half a page.
	Narrow bool
	// Source is a line at the foot, on where the numbers came from.
	Source string
}

// Drawing is a figure laid out.
type Drawing struct {
	scene *scene
	title string
	// Notes are the caveats that belong under it.
	Notes []string
}

// Width is the drawing's width in CSS pixels.
func (d *Drawing) Width() float64 { return d.scene.width }

// Height is the drawing's height in CSS pixels.
func (d *Drawing) Height() float64 { return d.scene.height }

// Draw lays a figure out. The same figure gives the same layout on every machine.
func Draw(f *figure.Figure, options Options) *Drawing {
	most := limitsOf[options.Extent]
	if options.Narrow {
		most.width = narrowWidth
	}
	body := drawBody(f, most)
	d := &Drawing{title: f.Title, Notes: slices.Concat(intervalNote(f), body.omissions, Footnotes(f), f.Notes)}
	const narrowestText, mostLines = 520, 12
	room, margin := max(body.width, narrowestText), 20.0
	whole := &scene{}
	if options.Bare {
		margin = 6
		whole.below(body, 0)
		whole.below(noteStyle.paragraph(options.Source, nil, room, mostLines), 8)
	} else {
		whole.below(titleStyle.paragraph(f.Title, nil, room, 3), 0)
		whole.below(nameStyle.in(mutedInk).paragraph(f.Caption, nil, room, mostLines), 2)
		whole.below(body, 14)
		whole.below(noteStyle.paragraph(strings.Join(d.Notes, " "), nil, room, 3*mostLines), 12)
		whole.below(noteStyle.paragraph(options.Source, nil, room, mostLines), 8)
	}
	d.scene = &scene{}
	d.scene.place(whole, point{margin, margin})
	d.scene.width += margin
	d.scene.height += margin
	return d
}

// intervalNote says what the lines on bars and spokes are, where the caption does not.
func intervalNote(f *figure.Figure) []string {
	switch {
	case f.Bars == nil, strings.Contains(f.Caption, "interval"),
		!slices.ContainsFunc(f.Data(), func(d figure.Datum) bool { return d.HasInterval() }):
		return nil
	case isSpider(f.Bars):
		return []string{"Bands along the spokes are 95% intervals."}
	}
	return []string{"Whiskers are 95% intervals."}
}

func drawBody(f *figure.Figure, most limits) *scene {
	switch {
	case f.Valueless():
	case f.Heatmap != nil && len(f.Heatmap.Cells) > 0:
		if f.Heatmap.IsPicture() {
			return drawPicture(f.Heatmap, most)
		}
		if f.Heatmap.Words {
			return drawWordGrid(f.Heatmap.Upright(), most)
		}
		return drawHeatmap(f.Heatmap.Upright(), most)
	case f.Scatter != nil && len(f.Scatter.Panels) > 0:
		return drawScatter(f.Scatter, most)
	case f.Intervals != nil && len(f.Intervals.Rows) > 0:
		return drawIntervals(f.Intervals, most)
	case f.Bars != nil && len(f.Bars.Series) > 0 && len(f.Bars.Categories) > 0:
		if isSpider(f.Bars) {
			return drawSpider(f.Bars, most)
		}
		return drawBars(f.Bars, most)
	case f.List != nil && len(f.List.Entries) > 0:
		return drawList(f.List, most)
	case f.Plane != nil:
		return drawPlane(f.Plane, most)
	case f.Atlas != nil && len(f.Atlas.Tiles) > 0:
		return drawAtlas(f.Atlas, most)
	}
	return nameStyle.paragraph(Emptiness(f), nil, min(most.width, pageWidth*2/3), 6)
}

// datumGroup gathers the marks of one number, with a tooltip and a link to its samples.
func (s *scene) datumGroup(d *figure.Datum, names ...string) *group {
	title := strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), " × ")
	g := &group{tip: title + ": " + describe(d)}
	if len(d.Where) > 0 {
		g.link = &Link{Title: title, Detail: describe(d), Where: d.Where}
	}
	s.add(g)
	return g
}

// key is an entry of a legend. It draws its own symbol about a point.
type key struct {
	name   string
	symbol func(g *group, at point)
}

func drawLegend(heading string, keys []key, room float64) *scene {
	const symbolWidth, gap, rowHeight, mostKeys = 22, 16, 18, 56
	s := &scene{height: rowHeight}
	x := 0.0
	if heading = noteStyle.fit(heading, room); heading != "" {
		s.text(0, rowHeight/2, heading, noteStyle)
		s.width = noteStyle.measure(heading)
		x = s.width + gap*0.75
	}
	for _, k := range first(s, keys, mostKeys, "names in the legend") {
		name := nameStyle.fit(k.name, room-symbolWidth)
		length := symbolWidth + nameStyle.measure(name)
		if x+length > room {
			x, s.height = 0, s.height+rowHeight
		}
		k.symbol(&s.group, point{x + symbolWidth/2 - 2, s.height - rowHeight/2})
		s.text(x+symbolWidth, s.height-rowHeight/2, name, nameStyle)
		s.width = max(s.width, x+length)
		x += length + gap
	}
	return s
}

// tile sets scenes in rows of so many.
func tile(s *scene, parts []*scene, across int, gap float64) {
	for row := range slices.Chunk(parts, across) {
		line := &scene{}
		for i, part := range row {
			line.place(part, point{line.width + gap*float64(min(i, 1)), 0})
		}
		s.below(line, gap)
	}
}

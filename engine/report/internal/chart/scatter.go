package chart

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/themes"
)

func drawScatter(sc *figure.Scatter, most limits) *scene {
	const gap = 12
	s := &scene{}
	panels := first(s, sc.Panels, most.panels, "maps")
	total := 0
	for _, panel := range panels {
		total += len(panel.Points)
	}
	stride := max(1, (total+most.points-1)/most.points)
	if stride > 1 {
		s.omissions = append(s.omissions, fmt.Sprintf("One point in %d is drawn.", stride))
	}
	across := min(len(panels), 3)
	if len(panels) == 4 || most.narrow() {
		across = min(across, 2)
	}
	width := (most.width+gap)/float64(across) - gap
	colour := func(i int) ink {
		switch {
		case i < 0:
			return borderInk
		case sc.SeriesFacet == sample.ReadingFacet(sample.Domain) && areDomains(sc.Series):
			return domainInk(sc.Series[i])
		case sc.SeriesFacet == sample.Concept:
			return themed(func(t *themes.Theme) themes.Color { return t.ConceptColor(i) })
		}
		return seriesInk(i)
	}
	var parts []*scene
	for i := range panels {
		parts = append(parts, drawPanel(&panels[i], width, min(width*0.85, pageWidth/2), stride, colour))
	}
	tile(s, parts, across, gap)
	var keys []key
	for i, name := range sc.Series {
		keys = append(keys, key{name, func(g *group, at point) { g.dot(at, seriesShape(i), 4, colour(i)) }})
	}
	if len(keys) > 0 {
		s.below(drawLegend(sc.SeriesFacet, keys, most.width), 10)
	}
	return s
}

func drawPanel(p *figure.Panel, width, height float64, stride int, colour func(int) ink) *scene {
	const titleRoom, inset = 20, 14
	s := &scene{width: width, height: titleRoom + height}
	title := &group{}
	if len(p.Where) > 0 {
		title.link = &Link{Title: p.Title, Where: p.Where}
	}
	title.text(1, 9, nameStyle.strong().fit(p.Title, width), nameStyle.strong())
	s.add(title)
	s.frame(0, titleRoom, width, height, borderInk)
	extent := p.Points
	if w := p.Window; w != nil {
		extent = []figure.Point{{X: w.Left, Y: w.Bottom}, {X: w.Right, Y: w.Top}}
	}
	place := projection(extent, box{inset, titleRoom + inset, width - 2*inset, height - 2*inset})

	radius := min(max(0.11*math.Sqrt(width*height*float64(stride)/float64(len(p.Points)+1)), 1.1), 3.6)
	bySeries := map[int]dots{}
	for i := 0; i < len(p.Points); i += stride {
		pt := &p.Points[i]
		if at := place(pt.X, pt.Y); !math.IsNaN(at.x + at.y) {
			d := bySeries[pt.Series]
			d.at, d.links = append(d.at, at), append(d.links, Link{Title: pt.Text, IDs: []sample.ID{pt.ID}})
			bySeries[pt.Series] = d
		}
	}
	for _, i := range slices.Sorted(maps.Keys(bySeries)) {
		s.add(dots{bySeries[i].at, bySeries[i].links, seriesShape(i), radius, colour(i).translucent(0.22)})
	}
	if len(bySeries) == 0 {
		s.text(width/2, titleRoom+height/2, "no samples", noteStyle.centred())
		return s
	}
	drawClusterNames(s, p.Labels, bySeries, place, box{2, titleRoom + 2, width - 4, height - 4}, colour)
	return s
}

// projection fits points into a box, at one scale for both directions.
func projection(points []figure.Point, into box) func(x, y float64) point {
	low, high := point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, p := range points {
		if !math.IsNaN(p.X + p.Y) {
			low, high = point{min(low.x, p.X), min(low.y, p.Y)}, point{max(high.x, p.X), max(high.y, p.Y)}
		}
	}
	zoom := min(into.width/(high.x-low.x), into.height/(high.y-low.y))
	if math.IsInf(zoom, 0) {
		zoom = 0
	}
	return func(x, y float64) point {
		return point{into.x + into.width/2 + zoom*(x-(low.x+high.x)/2), into.y + into.height/2 - zoom*(y-(low.y+high.y)/2)}
	}
}

// drawClusterNames puts each name at the spot near its cluster that hides the fewest points.
func drawClusterNames(s *scene, labels []figure.Label, bySeries map[int]dots, place func(x, y float64) point,
	within box, colour func(int) ink,
) {
	const height, roomForOne, mostHidden = 15, 7000, 1
	lettering := nameStyle
	labels = slices.SortedStableFunc(slices.Values(labels), func(a, b figure.Label) int { return b.Size - a.Size })
	var taken []box
	for rank, l := range labels[:min(len(labels), int(within.width*within.height/roomForOne))] {
		text, centre := lettering.fit(l.Text, min(within.width*0.9, 200)), place(l.X, l.Y)
		length := lettering.measure(text) + 6
		best, least := box{}, math.Inf(1)
		near, far := length/2+10, length/2+24
		shifts := []point{{0, -13}, {0, 13}, {near, 0}, {-near, 0}, {0, -22}, {0, 22}, {far, 0}, {-far, 0}, {0, -34}, {0, 34}}
		for _, shift := range shifts {
			at := centre.plus(shift)
			spot := box{
				min(max(at.x-length/2, within.x), within.x+within.width-length),
				min(max(at.y-height/2, within.y), within.y+within.height-height), length, height,
			}
			if hidden := spot.covers(bySeries); hidden < least && !spot.meetsAny(taken) {
				best, least = spot, hidden
			}
		}
		// The largest clusters are named at any cost, and lesser ones only where there is room.
		if text != "" && best.width > 0 && (rank < len(bySeries) || least <= mostHidden) && !math.IsNaN(best.x+best.y) {
			taken = append(taken, best)
			s.box(best.x, best.y, length, height, groundInk.translucent(0.25))
			s.text(best.x+length/2, best.y+height/2, text, lettering.centred().in(colour(l.Series).toward(textInk)))
		}
	}
}

func (b box) covers(bySeries map[int]dots) (points float64) {
	const reach = 3
	for _, d := range bySeries {
		for _, at := range d.at {
			if at.x > b.x-reach && at.x < b.x+b.width+reach && at.y > b.y-reach && at.y < b.y+b.height+reach {
				points++
			}
		}
	}
	return points
}

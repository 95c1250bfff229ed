package chart

import (
	"math"

	"github.com/troposcope/troposcope/engine/figure"
)

// axis places values along a horizontal line.
type axis struct {
	low, high   float64
	left, right float64
}

func (a axis) scale() figure.Scale { return figure.Scale{Min: a.low, Max: a.high} }

func (a axis) x(value float64) float64 { return a.left + a.scale().Share(value)*(a.right-a.left) }

// newAxis spans a scale, and also every value, interval and guide, so that none is drawn short.
func newAxis(scale figure.Scale, data []*figure.Datum, guides []figure.Guide) axis {
	a := axis{low: scale.Min, high: scale.Max}
	if !(a.low < a.high) || math.IsInf(a.high-a.low, 0) {
		a.low, a.high = 0, 0
	}
	include := func(value float64) { a.low, a.high = min(a.low, value), max(a.high, value) }
	for _, d := range data {
		include(d.Value.Or(a.low))
		include(d.Low.Or(a.low))
		include(d.High.Or(a.low))
	}
	for _, guide := range guides {
		include(guide.Value)
	}
	if a.low == a.high {
		a.high++
	}
	return a
}

// guideRoom is the height that the guides' names need above a plot.
func guideRoom(guides []figure.Guide) float64 {
	for _, guide := range guides {
		if guide.Label != "" {
			return noteStyle.leading() + 2
		}
	}
	return 0
}

// drawUnder sets a plot in a scene, over the axis's rules and guides, and names the axis below it.
func (a axis) drawUnder(s, plot *scene, name string, guides []figure.Guide) {
	const roomForTick = 64
	top := guideRoom(guides)
	bottom := top + plot.height + 4
	for _, tick := range a.scale().Ticks(min(max(int((a.right-a.left)/roomForTick), 2), 6)) {
		s.line(hairline, gridInk, point{a.x(tick.Value), top}, point{a.x(tick.Value), bottom + 3})
		s.text(a.x(tick.Value), bottom+12, tick.Text, noteStyle.centred())
	}
	s.line(hairline, borderInk, point{a.left, bottom}, point{a.right, bottom})
	a.drawGuides(s, guides, top, bottom)
	s.place(plot, point{0, top})
	s.height = bottom + 20
	reach := min(a.left, s.width-a.right)
	s.place(nameStyle.centred().paragraph(name, nil, a.right-a.left+2*reach, 3), point{a.left - reach, s.height + 2})
}

func (a axis) drawGuides(s *scene, guides []figure.Guide, top, bottom float64) {
	var taken []box
	for _, guide := range guides {
		x := a.x(guide.Value)
		s.add(stroke{[]point{{x, top}, {x, bottom}}, 1.1, true, mutedInk})
		text := noteStyle.fit(guide.Label, s.width)
		length := noteStyle.measure(text)
		for _, left := range []float64{x - length/2, x - 2, x - length + 2, x + 8, x - length - 8} {
			left = max(0, min(left, s.width-length))
			if spot := (box{left - 3, 0, length + 6, 1}); !spot.meetsAny(taken) {
				s.text(left, top-9, text, noteStyle)
				taken = append(taken, spot)
				break
			}
		}
	}
}

type box struct{ x, y, width, height float64 }

func (b box) meetsAny(others []box) bool {
	for _, o := range others {
		if b.x < o.x+o.width && o.x < b.x+b.width && b.y < o.y+o.height && o.y < b.y+b.height {
			return true
		}
	}
	return false
}

// whisker draws a datum's interval, if it has one.
func (a axis) whisker(g *group, d *figure.Datum, y, width float64, colour ink) {
	if !d.HasInterval() {
		return
	}
	const serif = 2.5
	low, high := a.x(d.Low.Value), a.x(d.High.Value)
	g.line(width, colour, point{low, y}, point{high, y})
	g.line(width, colour, point{low, y - serif}, point{low, y + serif})
	g.line(width, colour, point{high, y - serif}, point{high, y + serif})
}

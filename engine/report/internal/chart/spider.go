package chart

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
)

// isSpider is false where a web would have too few or too many spokes to read, and bars take its place.
func isSpider(b *figure.Bars) bool {
	const fewestSpokes, mostSpokes = 3, 16
	return b.Spider && len(b.Categories) >= fewestSpokes && len(b.Categories) <= mostSpokes
}

// drawSpider sets a few series on one web. With more, each has its own, beside the baselines.
func drawSpider(b *figure.Bars, most limits) *scene {
	const mostOnOneWeb, gap = 3, 12
	s := &scene{}
	web := spiderWeb{Bars: b, axis: barsAxis(b), inks: barsInks(b)}
	var baselines, others []int
	for i, series := range b.Series {
		if series.Baseline {
			baselines = append(baselines, i)
		} else {
			others = append(others, i)
		}
	}
	inLegend := slices.Concat(others, baselines)
	if len(others) <= mostOnOneWeb {
		s.below(web.draw("", slices.Concat(baselines, others), min(most.width, 600), most.width/7+30), 0)
	} else {
		var parts []*scene
		for _, i := range first(s, others, most.panels, "series") {
			parts = append(parts, web.draw(b.Series[i].Name, append(slices.Clone(baselines), i), narrowWidth, 76))
		}
		tile(s, parts, int(most.width/narrowWidth), gap)
		inLegend = baselines
	}
	var keys []key
	for _, i := range inLegend {
		keys = append(keys, key{b.Series[i].Name, func(g *group, at point) {
			g.add(stroke{[]point{{at.x - 9, at.y}, {at.x + 9, at.y}}, 1.8, b.Series[i].Baseline, web.inks[i]})
			g.dot(at, seriesShape(i), 3, web.inks[i])
		}})
	}
	for _, guide := range b.Guides {
		keys = append(keys, key{guide.Label, func(g *group, at point) {
			g.add(stroke{[]point{{at.x - 9, at.y}, {at.x + 9, at.y}}, hairline, true, mutedInk})
		}})
	}
	s.below(drawLegend(b.Scale.Label, keys, s.width), 8)
	return s
}

type spiderWeb struct {
	*figure.Bars
	axis   axis
	inks   []ink
	centre point
	radius float64
}

func (w *spiderWeb) along(spoke int, distance float64) point {
	sin, cos := math.Sincos(2 * math.Pi * float64(spoke) / float64(len(w.Categories)))
	return w.centre.plus(point{distance * sin, -distance * cos})
}

func (w *spiderWeb) at(spoke int, value float64) point {
	return w.along(spoke, w.radius*w.axis.scale().Share(value))
}

func (w *spiderWeb) ring(value float64) (points []point) {
	for spoke := range len(w.Categories) + 1 {
		points = append(points, w.at(spoke, value))
	}
	return points
}

func (w *spiderWeb) draw(title string, series []int, width, radius float64) *scene {
	const nameRoom = 44
	s := nameStyle.strong().centred().paragraph(title, nil, width, 1)
	w.centre, w.radius = point{width / 2, s.height + nameRoom + radius}, radius
	s.width, s.height = width, w.centre.y+radius+nameRoom
	ticks := w.axis.scale().Ticks(int(radius / 34))
	for _, tick := range ticks {
		s.line(hairline, gridInk, w.ring(tick.Value)...)
	}
	s.line(hairline, borderInk, w.ring(w.axis.high)...)
	for _, guide := range w.Guides {
		s.add(stroke{w.ring(guide.Value), hairline, true, mutedInk})
	}
	for spoke := range w.Categories {
		s.line(hairline, gridInk, w.centre, w.along(spoke, radius))
		w.nameSpoke(s, spoke, width)
	}
	for _, i := range series {
		w.drawRing(s, i)
	}
	for _, tick := range ticks {
		s.text(w.centre.x+6, w.at(0, tick.Value).y+3, tick.Text, noteStyle)
	}
	for _, i := range series {
		w.drawPoints(s, i)
	}
	return s
}

func (w *spiderWeb) nameSpoke(s *scene, spoke int, width float64) {
	at, lettering := w.along(spoke, w.radius+10), nameStyle
	room := min(at.x, width-at.x)
	if side := at.x - w.centre.x; math.Abs(side) < 1 {
		lettering = lettering.centred()
	} else if side < 0 {
		lettering = lettering.flushRight()
	}
	name := lettering.paragraph(w.Categories[spoke], nil, room, 3)
	lift := (1 + (w.centre.y-at.y)/(w.radius+10)) / 2
	s.place(name, point{at.x - lettering.anchor*room, at.y - lift*name.height})
}

// drawRing leaves a gap at an undefined value, which would otherwise look like the least.
func (w *spiderWeb) drawRing(s *scene, i int) {
	series := w.Series[i]
	var corners []point
	for spoke, d := range series.Data {
		if !d.Value.Defined {
			continue
		}
		corners = append(corners, w.at(spoke, d.Value.Value))
		if next := series.Data[(spoke+1)%len(series.Data)].Value; next.Defined {
			s.add(stroke{[]point{w.at(spoke, d.Value.Value), w.at(spoke+1, next.Value)}, 1.8, series.Baseline, w.inks[i]})
		}
		if d.HasInterval() {
			s.line(5, w.inks[i].translucent(0.7), w.at(spoke, d.Low.Value), w.at(spoke, d.High.Value))
		}
	}
	if len(corners) == len(series.Data) && !series.Baseline {
		s.add(area{corners, w.inks[i].translucent(0.9)})
	}
}

func (w *spiderWeb) drawPoints(s *scene, i int) {
	for spoke := range w.Categories {
		if d := &w.Series[i].Data[spoke]; d.Value.Defined {
			g, at := s.datumGroup(d, w.Categories[spoke], w.Series[i].Name), w.at(spoke, d.Value.Value)
			g.dot(at, seriesShape(i), 3.6, w.inks[i])
			g.text(at.x+5, at.y-6, marks(d), nameStyle)
		}
	}
}

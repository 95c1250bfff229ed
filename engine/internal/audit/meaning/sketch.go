package meaning

import (
	"math"

	"github.com/troposcope/troposcope/engine/figure"
)

// sketch draws the plane as a floor seen from a little above, with the explanation standing over it.
// Every item is drawn to one scale, so that heights can be compared.
func (p position) sketch() *figure.Sketch {
	// Distances between unit vectors seldom pass reach.
	const reach, margin = 1.5, 0.15
	left := min(0, p.paraphrase[0], p.foot[0]) - margin
	width := max(reach+2*margin, max(p.partner[0], p.paraphrase[0], p.foot[0])+margin-left)
	near := min(0, p.foot[1]) - margin
	depth := max(reach, max(p.paraphrase[1], p.foot[1])+margin-near)
	at := func(along, across, up float64) (x, y float64) {
		u, v := (along-left)/width, (across-near)/depth
		return 0.7*u + 0.3*v, math.Min(1, 0.4*v+0.6*up/reach)
	}
	s := &figure.Sketch{Strokes: []figure.Stroke{
		{X1: 0.7}, {X0: 0.7, X1: 1, Y1: 0.4}, {X0: 1, Y0: 0.4, X1: 0.3, Y1: 0.4}, {X0: 0.3, Y0: 0.4},
	}}
	dot := func(label string, within [2]float64, up float64) figure.Dot {
		x, y := at(within[0], within[1], up)
		return figure.Dot{X: x, Y: y, Label: label, Accent: label == "M"}
	}
	m, foot := dot("M", p.foot, p.distance), dot("", p.foot, 0)
	s.Strokes = append(s.Strokes, figure.Stroke{X0: foot.X, Y0: foot.Y, X1: m.X, Y1: m.Y, Accent: true})
	s.Dots = []figure.Dot{dot("R", [2]float64{}, 0), dot("R′", p.partner, 0), dot("S", p.paraphrase, 0), m}
	return s
}

package chart

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

// planeBox is where a plane's overlaps fall.
type planeBox struct{ box }

func (b planeBox) at(across, up table.Number) point {
	const inset = 14
	return point{
		b.x + inset + figure.Moved(across)*(b.width-2*inset),
		b.y + b.height - inset - figure.Moved(up)*(b.height-2*inset),
	}
}

func drawPlane(p *figure.Plane, most limits) *scene {
	const left, widest, height, mostWhiskered = 22, 480, 260, 12
	width := min(widest, most.width-left)
	b := planeBox{box{left, noteStyle.leading() + 4, width, height}}
	s := &scene{width: left + width}
	drawQuarters(s, p, b.box)
	var taken []box
	for i := range p.Spots {
		if spot := &p.Spots[i]; spot.Placed() {
			at := b.at(spot.Across.Value, spot.Up.Value)
			taken = append(taken, box{at.x - 5, at.y - 5, 10, 10})
		}
	}
	unnamed := 0
	for i := range p.Spots {
		spot, colour := &p.Spots[i], seriesInk(i+1)
		if !spot.Placed() {
			continue
		}
		g, at := s.datumGroup(&spot.Across, spot.Name), b.at(spot.Across.Value, spot.Up.Value)
		if len(p.Spots) <= mostWhiskered {
			faint := colour.translucent(0.55)
			g.line(1.4, faint, b.at(spot.Across.Low, spot.Up.Value), b.at(spot.Across.High, spot.Up.Value))
			g.line(1.4, faint, b.at(spot.Across.Value, spot.Up.Low), b.at(spot.Across.Value, spot.Up.High))
		}
		g.dot(at, circle, 5, colour)
		if !spot.Settled {
			g.dot(at, circle, 3.2, groundInk)
		}
		if place, ok := placeName(spot.Name, at, b.box, taken); ok {
			g.text(place.x, place.y+place.height/2, spot.Name, nameStyle.strong())
			taken = append(taken, place)
		} else {
			unnamed++
		}
	}
	if unnamed > 0 {
		s.omissions = append(s.omissions, fmt.Sprintf("There is no room to name %d of the dots.", unnamed))
	}
	if names := p.Unplaced(); len(names) > 0 {
		s.omissions = append(s.omissions, "Not placed: "+prose.List(names)+".")
	}
	return s
}

// drawQuarters names each quarter outside the frame, where no dot can hide it.
func drawQuarters(s *scene, p *figure.Plane, b box) {
	middle, right, bottom := point{b.x + b.width/2, b.y + b.height/2}, b.x+b.width, b.y+b.height
	s.box(b.x, b.y, b.width/2, b.height/2, seriesInk(0).translucent(0.92))
	s.frame(b.x, b.y, b.width, b.height, borderInk)
	s.add(stroke{[]point{{middle.x, b.y}, {middle.x, bottom}}, 1.1, true, mutedInk})
	s.add(stroke{[]point{{b.x, middle.y}, {right, middle.y}}, 1.1, true, mutedInk})
	above, below := b.y-noteStyle.leading()/2-2, bottom+noteStyle.leading()/2+3
	s.text(b.x, below, p.Quarters[0], noteStyle.strong())
	s.text(right, below, p.Quarters[1], noteStyle.strong().flushRight())
	s.text(b.x, above, p.Quarters[2], noteStyle.strong())
	s.text(right, above, p.Quarters[3], noteStyle.strong().flushRight())
	upright := nameStyle.centred()
	upright.rise = 90
	s.text(b.x-12, b.y+b.height/4, p.Up.Far, upright)
	s.text(b.x-12, bottom-b.height/4, p.Up.Near, upright)
	names := below + nameStyle.leading() + 2
	s.text(b.x+b.width/4, names, p.Across.Near, nameStyle.centred())
	s.text(right-b.width/4, names, p.Across.Far, nameStyle.centred())
	s.height = names + nameStyle.leading()/2
}

// placeName finds a corner beside a dot where its name is inside the frame and hides nothing.
func placeName(name string, dot point, frame box, taken []box) (box, bool) {
	const gap = 6
	width, height := nameStyle.strong().measure(name), nameStyle.leading()
	for _, y := range []float64{dot.y - height - 1, dot.y + 2} {
		for _, x := range []float64{dot.x + gap, dot.x - gap - width} {
			place := box{x, y, width, height}
			inside := x >= frame.x && x+width <= frame.x+frame.width && y >= frame.y && y+height <= frame.y+frame.height
			if inside && !place.meetsAny(taken) {
				return place, true
			}
		}
	}
	return box{}, false
}

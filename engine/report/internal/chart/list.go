package chart

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
)

const (
	listValueWidth = 96
	sketchSize     = 120
)

func drawList(l *figure.List, most limits) *scene {
	const gap, longestLabel = 9, 130
	s := &scene{width: pageWidth}
	entries := first(s, l.Entries, most.entries, "entries")
	var data []*figure.Datum
	var labels []string
	for i := range entries {
		data = append(data, &entries[i].Datum)
		for _, line := range entries[i].Lines {
			labels = append(labels, line.Label)
		}
	}
	a := newAxis(l.Scale, data, nil)
	a.low, a.high, a.right = min(a.low, 0), max(a.high, 0), listValueWidth-18
	_, labelWidth := noteStyle.fitAll(labels, longestLabel)
	if l.Scale.Label != "" {
		s.below(noteStyle.paragraph(l.Scale.Label, nil, pageWidth, 1), 0)
	}
	for i := range entries {
		e := &entries[i]
		entry := drawEntry(e, a, labelWidth, l.Scale.Min < l.Scale.Max)
		s.line(hairline, gridInk, point{0, s.height + 2}, point{pageWidth, s.height + 2})
		g := s.datumGroup(&e.Datum, e.Title)
		if len(e.IDs) > 0 {
			g.link = &Link{Title: e.Title, Detail: describe(&e.Datum), Where: e.Where, IDs: e.IDs}
		}
		g.offset = point{0, s.height + gap}
		g.band(0, 0, pageWidth, entry.height, 0)
		g.add(entry.marks...)
		s.height += entry.height + 2*gap - 2
	}
	return s
}

func drawEntry(e *figure.Entry, a axis, labelWidth float64, metered bool) *scene {
	const mostLines = 4
	room := float64(pageWidth - listValueWidth)
	if e.Sketch != nil {
		room -= sketchSize + 60
	}
	words := nameStyle.strong().paragraph(e.Title, nil, room, 2)
	words.below(noteStyle.paragraph(detailBeside(e), nil, room, 2), 0)
	for _, line := range e.Lines {
		row, indent := &scene{}, 0.0
		if line.Label != "" {
			indent = labelWidth + 10
			row.text(0, nameStyle.leading()/2, noteStyle.fit(line.Label, labelWidth), noteStyle)
		}
		row.place(nameStyle.paragraph(line.Text, line.Marked, room-indent, mostLines), point{indent, 0})
		words.below(row, 2)
	}
	s := &scene{height: 28}
	s.place(words, point{listValueWidth, 0})
	s.text(0, nameStyle.leading()/2, nameStyle.fit(EntryText(&e.Datum), listValueWidth-6), nameStyle)
	if e.Value.Defined && metered {
		from, to := a.x(min(0, e.Value.Value)), a.x(max(0, e.Value.Value))
		s.box(0, 20, a.right, 6, gridInk)
		s.box(from, 20, max(to-from, 1), 6, seriesInk(0))
	}
	if e.Sketch != nil {
		s.place(drawSketch(e.Sketch), point{pageWidth - sketchSize - 30, 0})
	}
	return s
}

// detailBeside leaves out the count that already stands as the entry's value.
func detailBeside(e *figure.Entry) string {
	count := e.CountText()
	if first, rest, _ := strings.Cut(e.Detail, " · "); first == count && strings.HasPrefix(EntryText(&e.Datum), count) {
		return rest
	}
	return e.Detail
}

func drawSketch(sketch *figure.Sketch) *scene {
	const inset = 14
	s := &scene{width: sketchSize, height: sketchSize}
	at := func(x, y float64) point {
		unit, room := figure.Scale{Max: 1}, float64(sketchSize-2*inset)
		return point{inset + unit.Share(x)*room, sketchSize - inset - unit.Share(y)*room}
	}
	colour := map[bool]ink{false: mutedInk, true: seriesInk(5)}
	for _, line := range sketch.Strokes {
		s.line(1.2, colour[line.Accent], at(line.X0, line.Y0), at(line.X1, line.Y1))
	}
	var taken []box
	for _, d := range sketch.Dots {
		p, lettering := at(d.X, d.Y), style{size: 10, ink: colour[d.Accent]}
		s.dot(p, circle, 3, lettering.ink)
		text := lettering.fit(d.Label, 84)
		length := lettering.measure(text)
		shifts := []float64{-10, 10, -21, 21}
		if d.Y < 0.5 && !d.Accent {
			shifts = []float64{10, -10, 21, -21}
		}
		for _, shift := range shifts {
			if spot := (box{p.x - length/2, p.y + shift, length + 2, 10}); !spot.meetsAny(taken) {
				s.text(p.x, spot.y, text, lettering.centred())
				taken = append(taken, spot)
				break
			}
		}
	}
	return s
}

package chart

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
)

const (
	listValueWidth = 96
	sketchSize     = 130
)

func drawList(l *figure.List, most limits) *scene {
	const gap, longestLabel = 7, 150
	s := &scene{width: most.width}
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
		s.below(noteStyle.paragraph(l.Scale.Label, nil, most.width, 2), 0)
	}
	for i := range entries {
		e := &entries[i]
		entry := drawEntry(e, drawValue(e, a, l.Scale.Min < l.Scale.Max), labelWidth, most)
		s.line(hairline, gridInk, point{0, s.height + 2}, point{most.width, s.height + 2})
		g := s.datumGroup(&e.Datum, e.Title)
		if len(e.IDs) > 0 {
			g.link = &Link{Title: e.Title, Detail: describe(&e.Datum), Where: e.Where, IDs: e.IDs}
		}
		g.offset = point{0, s.height + gap}
		g.band(0, 0, most.width, entry.height, 0)
		g.add(entry.marks...)
		s.height += entry.height + 2*gap - 2
	}
	return s
}

func drawValue(e *figure.Entry, a axis, metered bool) *scene {
	s := nameStyle.paragraph(EntryText(&e.Datum), nil, listValueWidth-6, 2)
	if e.Value.Defined && metered {
		from, to := a.x(min(0, e.Value.Value)), a.x(max(0, e.Value.Value))
		s.box(0, s.height+3, a.right, 6, gridInk)
		s.box(from, s.height+3, max(to-from, 1), 6, seriesInk(0))
		s.height += 11
	}
	return s
}

// drawEntry sets the value, the words and any sketch side by side. On a phone only the title is beside the value.
func drawEntry(e *figure.Entry, value *scene, labelWidth float64, most limits) *scene {
	const sketchMargin = 30
	room := most.width - listValueWidth
	if e.Sketch != nil && !most.narrow() {
		room -= sketchSize + 2*sketchMargin
	}
	words := nameStyle.strong().paragraph(e.Title, nil, room, 5)
	words.below(noteStyle.paragraph(detailBeside(e), nil, room, 5), 0)
	if !most.narrow() {
		words.below(drawLines(e.Lines, labelWidth, room), 2)
	}
	s := &scene{}
	s.place(value, point{})
	s.place(words, point{listValueWidth, 0})
	sketchAt := point{most.width - sketchSize - sketchMargin, 0}
	if most.narrow() {
		s.below(drawLines(e.Lines, labelWidth, most.width), 2)
		sketchAt = point{listValueWidth, s.height + 8}
	}
	if e.Sketch != nil {
		s.place(drawSketch(e.Sketch), sketchAt)
	}
	return s
}

// drawLines sets each line after its label, or under a label that would leave it too little room.
func drawLines(lines []figure.Line, labelWidth, room float64) *scene {
	const mostCharacters, characterWidth = 400, 6
	s := &scene{}
	for _, line := range lines {
		row, at := noteStyle.paragraph(line.Label, nil, room, 1), point{}
		switch {
		case line.Label == "":
		case labelWidth > room/3:
			at.y = row.height
		default:
			row, at.x = noteStyle.paragraph(line.Label, nil, labelWidth+1, 2), labelWidth+10
		}
		mostLines := 1 + int(mostCharacters*characterWidth/(room-at.x))
		row.place(nameStyle.paragraph(line.Text, line.Marked, room-at.x, mostLines), at)
		s.below(row, 2)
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
	const inset = 20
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
		p, lettering := at(d.X, d.Y), nameStyle.in(colour[d.Accent])
		s.dot(p, circle, 3, lettering.ink)
		text := lettering.fit(d.Label, 84)
		length := lettering.measure(text)
		shifts := []float64{-11, 11, -26, 26}
		if d.Y < 0.5 && !d.Accent {
			shifts = []float64{11, -11, 26, -26}
		}
		for _, shift := range shifts {
			if spot := (box{p.x - length/2, p.y + shift, length + 2, 14}); !spot.meetsAny(taken) {
				s.text(p.x, spot.y, text, lettering.centred())
				taken = append(taken, spot)
				break
			}
		}
	}
	return s
}

package overview

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// size is the room, border included, in which a pane shows whole at some width.
func (o *overview) size(i, width int) (wide, tall int) {
	if i >= len(o.panes) {
		return 0, 0
	}
	wide, _ = o.panes[i].Size()
	return wide, o.panes[i].Height(width)
}

// layout returns a place for each pane and then the sentences, of which some may be empty: a small
// screen has fewer panes, each whole. Sentences always reach the right edge, so that a script
// whose width the terminal misjudges has nothing beside it to displace.
func (o *overview) layout(area canvas.Area) []canvas.Area {
	const roomyH = 22
	roomyW := 96
	if o.images == nil { // the other kinds' charts have long labels
		roomyW = 130
	}
	places := make([]canvas.Area, len(o.panes)+1)
	switch roomy := area.W >= roomyW && area.H >= roomyH; {
	case !o.numbers && o.images == nil:
		o.layExample(area, places)
	case !o.numbers:
		o.layImages(area, places)
	case roomy && len(o.panes) > 1:
		o.layNumbers(area, places)
	default:
		o.layOne(area, places, o.focus%len(o.panes))
	}
	return places
}

// layOne puts the sentences under one pane, if they then have room.
func (o *overview) layOne(area canvas.Area, places []canvas.Area, i int) {
	const leastRows = 5
	_, tall := o.size(i, area.W)
	if tall += len(o.panes[i].Notes()); o.focused() == nil || tall > area.H && area.H > 24 {
		tall = min(tall, area.H*3/5)
	}
	if tall = max(tall, area.H*2/5); area.H-tall < leastRows {
		tall = area.H
	}
	places[i], places[len(o.panes)] = area.Top(tall)
}

// layExample draws the study's example, and lays the rest below it.
func (o *overview) layExample(area canvas.Area, places []canvas.Area) {
	const leastPane, roomForBoth = 8, 120
	page := area.H + 2 // the numbers do without what was asked
	if intro := o.study.Intro(); len(intro.Example) > 0 {
		var box canvas.Area
		lines := chart.Fitted(area.Canvas, intro.Example, area.W-4, max(min(area.H-leastPane, area.H/2)-2, 1))
		box, area = area.Top(len(lines) + 2)
		widget.Frame(box, intro.Question, false).Lines(lines)
	}
	tallest, first := area.H, o.panes[0]
	if first.Chart != nil {
		tallest = first.Chart.Tallest(area.Inset(2, 1)) + len(first.Notes()) + 3
	}
	switch {
	// Replies do better than half of a chart that is whole on the page of numbers.
	case first.Height(area.W) > area.H && first.Height(area.W) <= page && first.Figure.List == nil:
		o.focus, places[1] = 1, area
	case area.W < roomForBoth:
		o.layOne(area, places, 0)
	case tallest <= area.H*2/3:
		places[0], places[1] = area.Top(tallest)
	default:
		places[0], places[1] = area.Left(area.W * 3 / 5)
	}
}

// quotes reports whether the grid of images shows whole only if the sentences shrink to one quotation.
func (o *overview) quotes(area canvas.Area) bool {
	_, tall := o.size(0, area.W)
	return o.images != nil && !o.numbers && o.focus == 0 && area.H-tall >= quoteRows-1 && area.H-tall < leastBelow && len(o.panes) < 3
}

const leastBelow = 7

func (o *overview) layImages(area canvas.Area, places []canvas.Area) {
	const roomForMap = 96
	last := len(o.panes)
	gridW := area.W
	if last > 2 {
		gridW = area.W * 5 / 8
	}
	_, tall := o.size(0, gridW)
	if o.images.Figure != nil && o.images.Figure.Heatmap != nil {
		if rows := len(o.images.Figure.Heatmap.Upright().Rows); 3*rows+4 <= area.H/2 {
			tall = 3*rows + 4
		}
	}
	top, below := area.Top(min(max(tall, leastBelow), area.H-leastBelow, area.H*2/3))
	if o.quotes(area) {
		top, below = area.Top(tall)
	}
	places[0], places[last] = top, below
	switch {
	case last > 2:
		if places[0], places[1] = top.Left(gridW); last > 3 {
			wide, _ := o.size(3, area.W)
			places[3], below = below.Left(min(max(wide, area.W/4), area.W*2/5))
		}
		places[2], places[last] = below.Left(below.W * 9 / 20)
	case last > 1 && area.W >= roomForMap && below.H >= leastBelow && ShowsLessons(o.all):
		places[1], places[last] = below.Left(area.W / 2)
	case last > 1 && area.W >= roomForMap && below.H >= leastBelow:
		places[1], places[last] = below.Left(area.W * 2 / 5)
	case last > 1 && o.focus == 1:
		clear(places)
		places[1] = area
	}
}

func (o *overview) layNumbers(area canvas.Area, places []canvas.Area) {
	const roomForSentences = 44
	wide, tall := o.size(0, area.W)
	// A map shrinks gracefully, but a chart with labels needs its share of a narrow screen.
	if o.panes[1].Screens&figure.Map == 0 {
		wide = min(wide, area.W*11/20)
	}
	beside := func(row canvas.Area, wide int) (left, right canvas.Area) {
		return row.Left(min(max(wide, area.W*9/20), max(area.W*13/20, 54)))
	}
	if len(o.panes) == 2 {
		places[0], places[2] = area.Top(area.H * 3 / 5)
		places[0], places[1] = beside(places[0], wide)
		return
	}
	otherWide, otherTall := o.size(2, area.W)
	tall += min(len(o.panes[0].Notes()), max(area.H-tall-otherTall, 0))
	top, bottom := area.Top(min(max(tall, min(area.H-otherTall, area.H*3/5), area.H/2), area.H*2/3))
	// The two rows line up, unless that would leave the sentences too little room.
	if area.W-max(wide, otherWide) >= roomForSentences {
		wide, otherWide = max(wide, otherWide), max(wide, otherWide)
	}
	places[0], places[1] = beside(top, wide)
	places[2], places[3] = beside(bottom, min(otherWide, max(area.W-roomForSentences, area.W*11/20)))
}

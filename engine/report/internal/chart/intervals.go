package chart

import "github.com/troposcope/troposcope/engine/figure"

func drawIntervals(in *figure.Intervals, most limits) *scene {
	const gap, longestValue, manyRows = 12, 130, 14
	s := &scene{width: most.width}
	rows := first(s, in.Rows, most.estimates, "rows")
	var names, values, intervals []string
	var data []*figure.Datum
	for i := range rows {
		d := &rows[i].Datum
		data, names = append(data, d), append(names, rows[i].Label)
		values, intervals = append(values, ValueText(d)), append(intervals, IntervalText(d))
	}
	if most.narrow() {
		clear(intervals) // the whiskers show them
	}
	nameWidth := nameColumn(names, most)
	values, valueWidth := nameStyle.fitAll(values, longestValue)
	intervals, intervalWidth := noteStyle.fitAll(intervals, longestValue)
	if intervalWidth > 0 {
		intervalWidth += gap
	}

	a := newAxis(in.Scale, data, in.Guides)
	margin := (a.high - a.low) / 30
	a.low, a.high = a.low-margin, a.high+margin
	a.left, a.right = nameWidth+gap, most.width-valueWidth-intervalWidth-gap-2
	rowHeight := 24.0
	if len(rows) > manyRows || nameWidth == 0 {
		rowHeight = 18
	}
	plot := &scene{}
	for i, d := range data {
		plot.nameRow(names[i], nameWidth, rowHeight, most.width)
		g, y := plot.datumGroup(d, names[i]), plot.height+rowHeight/2
		g.band(0, plot.height, most.width, rowHeight, i)
		g.text(a.right+gap, y, values[i], nameStyle)
		g.text(most.width-2, y, intervals[i], noteStyle.flushRight())
		a.estimate(g, d, y)
		plot.height += rowHeight
	}
	a.drawUnder(s, plot, in.Scale.Label, in.Guides)
	return s
}

// estimate draws a value with its interval. One that should not be taken as it stands is hollow.
func (a axis) estimate(g *group, d *figure.Datum, y float64) {
	if !d.Value.Defined {
		return
	}
	a.whisker(g, d, y, 1.4, seriesInk(0))
	g.dot(point{a.x(d.Value.Value), y}, circle, 3.8, seriesInk(0))
	if marks(d) != "" {
		g.dot(point{a.x(d.Value.Value), y}, circle, 2.3, groundInk)
	}
}

// band shades every other row, to lead the eye along it. The clear ones still take a click.
func (g *group) band(x, y, width, height float64, row int) {
	g.box(x, y, width, height, mutedInk.translucent(1-0.06*float64(row%2)))
}

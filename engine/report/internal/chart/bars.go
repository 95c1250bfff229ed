package chart

import "github.com/troposcope/troposcope/engine/figure"

// barsInks gives each series a colour, and grey to the baselines.
func barsInks(b *figure.Bars) (inks []ink) {
	coloured, grey := 0, 0
	for _, series := range b.Series {
		if series.Baseline {
			inks, grey = append(inks, mutedInk.paled(0.45*float64(grey%2))), grey+1
		} else {
			inks, coloured = append(inks, seriesInk(coloured)), coloured+1
		}
	}
	return inks
}

func barsAxis(b *figure.Bars) axis {
	var data []*figure.Datum
	for _, series := range b.Series {
		for i := range series.Data {
			data = append(data, &series.Data[i])
		}
	}
	return newAxis(b.Scale, data, b.Guides)
}

// drawBars names each bar beside it, so that colour is never the only signal.
func drawBars(b *figure.Bars, most limits) *scene {
	const gap, longestValue, barHeight = 10, 110, 18
	s := &scene{width: most.width}
	series := first(s, b.Series, most.estimates/2, "series")
	categories := first(s, b.Categories, max(2, 2*most.estimates/len(series)), "groups")
	var seriesNames, values []string
	for _, one := range series {
		seriesNames = append(seriesNames, one.Name)
		for c := range categories {
			values = append(values, ValueText(&one.Data[c]))
		}
	}
	nameWidth := nameColumn(categories, most)
	if len(series) == 1 {
		seriesNames[0] = ""
	} else if most.narrow() {
		nameWidth = 0
	}
	seriesNames, seriesWidth := noteStyle.fitAll(seriesNames, min(190, most.width*0.45))
	values, valueWidth := nameStyle.fitAll(values, longestValue)

	a, inks := barsAxis(b), barsInks(b)
	a.low, a.high = min(a.low, 0), max(a.high, 0)
	a.left, a.right = nameWidth+seriesWidth+gap, most.width-valueWidth-gap-2
	plot := &scene{}
	for c, category := range categories {
		groupHeight := barHeight*float64(len(series)) + gap
		plot.nameRow(category, nameWidth, groupHeight, most.width)
		plot.band(0, plot.height, most.width, groupHeight, c)
		for i, one := range series {
			d, middle := &one.Data[c], plot.height+gap/2+barHeight*(float64(i)+0.5)
			g := plot.datumGroup(d, category, one.Name)
			g.band(nameWidth, middle-barHeight/2, most.width-nameWidth, barHeight, 0)
			g.text(a.left-6, middle, seriesNames[i], noteStyle.flushRight())
			g.text(a.right+gap, middle, values[i*len(categories)+c], nameStyle)
			if d.Value.Defined {
				from, to := a.x(min(0, d.Value.Value)), a.x(max(0, d.Value.Value))
				g.box(from, middle-barHeight/2+1.5, max(to-from, 1), barHeight-3, inks[i].paled(0.2))
				a.whisker(g, d, middle, 1.1, textInk)
			}
		}
		plot.height += groupHeight
	}
	a.drawUnder(s, plot, b.Scale.Label, b.Guides)
	return s
}

package remedies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

func pane(name, title string, draw func(*cells.View, []attempt) *figure.Figure) analysis.PaneOf[*cells.View, attempt] {
	return analysis.PaneOf[*cells.View, attempt]{
		Pane: figure.Pane{Name: name, Title: title, About: about, Screens: figure.Tests, Follows: cells.ByModel},
		Draw: func(v *cells.View, all []attempt, _ figure.Request) (*figure.Figure, error) {
			if len(all) == 0 {
				return &figure.Figure{Empty: "No remedy has been tried. Press X to try four on the selected culture, or run with --remedies."}, nil
			}
			return draw(v, all), nil
		},
	}
}

// topImages words a side's first images, as in "Carnival 39, samba 9 of 100".
func topImages(c *frequency.Cell, most int) string {
	if len(c.Counts) == 0 {
		return "no image"
	}
	var each []string
	for _, count := range c.Counts[:min(len(c.Counts), most)] {
		each = append(each, fmt.Sprint(count.Value, " ", count.N))
	}
	return fmt.Sprint(strings.Join(each, ", "), " of ", c.Samples)
}

// remediesFigure has a row for the main prompt and one for each remedy.
func remediesFigure(v *cells.View, all []attempt) *figure.Figure {
	var cultures design.Axis
	for i := range all {
		cultures.Add(all[i].culture)
	}
	wordings := []string{"main prompt"}
	for _, w := range v.Remedies() {
		if slices.ContainsFunc(all, func(t attempt) bool { return t.wording == w.Name }) {
			wordings = append(wordings, w.Name)
		}
	}
	scale := figure.Scale{Label: "share of the commonest image", Max: 1}
	h := analysis.Heatmap(wordings, cultures.Names, scale, func(i int, wording, culture string) figure.Datum {
		isMain := i < len(cultures.Names)
		at := slices.IndexFunc(all, func(t attempt) bool { return t.culture == culture && (isMain || t.wording == wording) })
		switch {
		case at < 0:
			return figure.Datum{Value: table.Undefined("not tried")}
		case isMain:
			return commonest(all[at].Old, v.Where(design.Slice{Model: all[at].model}, design.AllConcepts, culture))
		}
		t := &all[at]
		d := commonest(t.New, t.where(v))
		d.Class = string(t.outcome)
		if d.Label != "" && t.outcome != compare.Unsettled {
			d.Label += " · " + d.Class
		}
		return d
	})
	h.Words, h.Scale = true, scale
	for _, outcome := range []compare.Outcome{compare.Swapped, compare.Helped, compare.Mixed, compare.Cured, compare.Harmed} {
		h.Classes = append(h.Classes, string(outcome))
	}
	return &figure.Figure{
		Heatmap: h,
		Caption: "Each culture's commonest image over all concepts, with its share of the samples. " +
			"A remedy with no verdict is not shown to help or to harm.",
	}
}

func commonest(images *frequency.Cell, where sample.Facets) figure.Datum {
	const mostNamed = 3
	d := figure.Datum{Value: table.Undefined("no image was found"), N: images.Samples, Detail: topImages(images, mostNamed), Where: where}
	if len(images.Counts) > 0 {
		d.Value = cells.ShareOf(images.Counts[0].N, images.Samples)
		d.Label = images.Counts[0].Value + " " + analysis.Percent(d.Value.Value)
	}
	return d
}

func promptsFigure(v *cells.View, all []attempt) *figure.Figure {
	const mostNamed = 4
	list := &figure.List{Scale: figure.Scale{Label: "effective images"}}
	for _, t := range bestFirst(all) {
		system, variety := t.example.Settings.System, t.Of(compare.Variety)
		images := variety.Number(variety.New.Value)
		list.Scale.Max = max(list.Scale.Max, images.Or(0))
		lines := []figure.Line{
			{Text: t.claim()},
			{Label: "Before", Text: topImages(t.Old, mostNamed)},
			{Label: "After", Text: topImages(t.New, mostNamed)},
			{Label: "Price", Text: t.cost()},
			{Label: "System", Text: system},
			{Label: "Prompt", Text: t.example.Prompt},
		}
		if temperature := t.temperature(); temperature.Defined {
			lines = append(lines, figure.Line{Label: "Temperature", Text: fmt.Sprint(temperature.Value)})
		}
		list.Entries = append(list.Entries, figure.Entry{
			Title: t.culture + " · " + t.wording + " · " + string(t.outcome),
			Datum: figure.Datum{Value: images, N: t.New.Samples, Where: t.where(v)},
			Lines: slices.DeleteFunc(lines, func(l figure.Line) bool { return l.Text == "" }),
			Copy:  prose.Join("\n\n", system, t.example.Prompt),
		})
	}
	return &figure.Figure{
		List:    list,
		Caption: "Each remedy's prompt for the first concept, the best first. The number is how many different images a cell then has in effect.",
	}
}

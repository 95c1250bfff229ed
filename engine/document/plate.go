package document

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
)

const mostPanels = 4

// sideBySide draws a figure for each model, on one scale. It has no panels if there is nothing to show.
func sideBySide(ctx context.Context, v *views.View, pane figure.Pane, request figure.Request) (plate report.Plate, _ error) {
	all := v.Models()
	models := []string{request.Selection.Get(sample.Model)}
	comparesModels := slices.Contains(all, request.Choices.Get(figure.Against))
	if slices.Contains(pane.Follows, sample.Model) && !comparesModels {
		models = modelsAround(models[0], all)
	}
	request = byRegionIfMany(v, pane, request)
	for _, model := range models {
		request.Selection = request.Selection.With(sample.Model, model)
		drawn, err := v.Figure(ctx, request)
		if err != nil {
			return plate, err
		}
		if drawn.Empty != "" || drawn.Valueless() {
			continue
		}
		own := *drawn
		plate.Panels = append(plate.Panels, report.Panel{Name: study.ShortestName(model, all), Figure: &own})
	}
	if len(plate.Panels) == 0 {
		return plate, nil
	}
	entitle(&plate, pane)
	shareScale(plate.Panels)
	if len(models) > 1 && len(all) > len(models) {
		plate.Caption += fmt.Sprintf(" These are %d of the %d models.", len(plate.Panels), len(all))
	}
	return plate, nil
}

// byRegionIfMany pools cultures that are too many to list, unless the reader has chosen how to group them.
func byRegionIfMany(v *views.View, pane figure.Pane, request figure.Request) figure.Request {
	const mostListed, region = 20, "region"
	offered := slices.ContainsFunc(pane.Choices, func(c figure.Choice) bool {
		return c.Name == figure.Grouping && slices.Contains(c.Options, region)
	})
	chosen := request.Choices.Get(figure.Grouping) + v.State().Options.Choices.Get(figure.Grouping)
	if offered && chosen == "" && len(v.Values(sample.Culture, nil)) > mostListed {
		request.Choices = request.Choices.With(figure.Grouping, region)
	}
	return request
}

// modelsAround keeps as many models as a figure has room for, with the one that its claim is about.
func modelsAround(claimed string, models []string) []string {
	some := slices.Clone(models[:min(len(models), mostPanels)])
	if slices.Contains(models[len(some):], claimed) {
		some[len(some)-1] = claimed
	}
	return some
}

// entitle gives a plate the title and the caption that its panels share. What they do not share stays with each.
func entitle(plate *report.Plate, pane figure.Pane) {
	first := plate.Panels[0].Figure
	plate.Title, plate.Caption = first.Title, first.Caption
	if len(plate.Panels) == 1 {
		plate.Panels[0].Name = ""
		return
	}
	titleOf := func(p report.Panel) string { return strings.Replace(p.Figure.Title, " · "+p.Name, "", 1) }
	plate.Title = titleOf(plate.Panels[0])
	if slices.ContainsFunc(plate.Panels, func(p report.Panel) bool { return titleOf(p) != plate.Title }) {
		plate.Title = pane.Title
		for i := range plate.Panels {
			plate.Panels[i].Name = plate.Panels[i].Figure.Title
		}
	}
	if slices.ContainsFunc(plate.Panels, func(p report.Panel) bool { return p.Figure.Caption != first.Caption }) {
		plate.Caption = ""
		for _, p := range plate.Panels {
			plate.Caption = prose.Join(" ", plate.Caption, p.Name+": "+p.Figure.Caption)
		}
	}
}

// shareScale makes a colour or a length mean the same in every panel.
func shareScale(panels []report.Panel) {
	var scales []*figure.Scale
	var reach []float64
	for _, p := range panels {
		scale := ownScale(p.Figure)
		if scale == nil {
			return
		}
		scales, reach = append(scales, scale), append(reach, scale.Min, scale.Max)
		if p.Figure.Intervals == nil && p.Figure.Bars == nil {
			continue
		}
		for _, d := range p.Figure.Data() { // an axis stretches to hold them
			reach = append(reach, d.Value.Or(scale.Min), d.Low.Or(scale.Min), d.High.Or(scale.Min))
		}
	}
	for _, scale := range scales {
		scale.Min, scale.Max = slices.Min(reach), slices.Max(reach)
	}
}

// ownScale gives a figure a copy of its chart, since a view's are shared, and returns that copy's scale.
func ownScale(f *figure.Figure) *figure.Scale {
	switch {
	case f.Heatmap != nil:
		f.Heatmap = new(*f.Heatmap)
		return &f.Heatmap.Scale
	case f.Intervals != nil:
		f.Intervals = new(*f.Intervals)
		return &f.Intervals.Scale
	case f.Bars != nil:
		f.Bars = new(*f.Bars)
		return &f.Bars.Scale
	case f.List != nil:
		f.List = new(*f.List)
		return &f.List.Scale
	case f.Atlas != nil:
		f.Atlas = new(*f.Atlas)
		return &f.Atlas.Scale
	}
	return nil
}

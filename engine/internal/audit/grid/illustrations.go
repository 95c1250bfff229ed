package grid

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/grid/maps"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/lessons"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/people"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/rates"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/remedies"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/world"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/sample"
)

// illustrations open with what the models say, and go on to the paper's Figure 1, Figure 2 and Table 1.
func illustrations(g *cells.Grid) (requests []figure.Request) {
	for _, model := range g.AllModels {
		requests = append(requests, analysis.Show(readings.GridPane, model))
		requests = append(requests, analysis.Show(lessons.Pane, model), analysis.Show(readings.GridPane, model, figure.Space, sample.Lesson))
	}
	requests = append(requests, figure.Request{Pane: readings.VerdictsPane})
	for _, model := range g.AllModels {
		requests = slices.Concat(requests, countFigures(g, model), distanceFigures(g, model))
	}
	return append(requests, figure.Request{Pane: lessons.CheckPane})
}

// withStaples marks the figures that the short report always has: the charts that lead, and the paper's three.
// Where the cultures are many, the atlas stands for the maps, and the calibrated test for the paper's,
// which would put an arrow on nearly every cell.
func withStaples(g *cells.Grid, all []cells.Analysis) []cells.Analysis {
	fromPaper := []string{distance.DiversityPane}
	if len(g.Named()) < world.ManyCultures {
		fromPaper = append(fromPaper, maps.Pane, distance.ShufflePane)
	}
	for _, a := range all {
		for i := range a.Panes {
			p := &a.Panes[i]
			p.Staple = p.Leads && p.Name != readings.SharedPane || slices.Contains(fromPaper, p.Name)
		}
	}
	return all
}

func countFigures(g *cells.Grid, model string) (requests []figure.Request) {
	add := func(pane string, choices ...string) {
		requests = append(requests, analysis.Show(pane, model, choices...))
	}
	add(readings.EmblemsPane)
	add(readings.SharedPane)
	const mostWordLists = 6
	others := namelist.Without(g.Cultures, g.Baseline())
	if len(g.Named()) >= world.ManyCultures { // the first few of many would say nothing of the rest
		others = nil
	}
	for _, culture := range others[:min(len(others), mostWordLists)] {
		selection := sample.Where(sample.Model, model, sample.Culture, culture)
		requests = append(requests, figure.Request{Pane: readings.WordsPane, Selection: selection})
	}
	if len(g.People) > 0 {
		add(people.ImagesPane)
		add(people.NearnessPane)
	}
	add(remedies.Pane)
	add(remedies.PromptsPane)
	for _, label := range rates.LabelOrder(g) {
		add(rates.RatesPane, figure.Measure, label)
	}
	add(rates.CellRatesPane)
	add(rates.DifferencesPane)
	add(rates.JudgePane)
	add(readings.TropesPane)
	add(readings.SharedTropesPane)
	return requests
}

func distanceFigures(g *cells.Grid, model string) (requests []figure.Request) {
	add := func(pane string, choices ...string) {
		requests = append(requests, analysis.Show(pane, model, choices...))
	}
	add(distance.DiversityPane)
	if len(g.Concepts) > 1 && len(g.Named()) < world.ManyCultures {
		add(maps.Pane, figure.Layout, maps.AllCultures)
	} else {
		add(maps.Pane, figure.Layout, maps.OneConcept)
	}
	if g.Suspected {
		add(distance.ShufflePane)
		add(distance.DefaultismPane)
		add(distance.EffectsPane)
	}
	add(distance.NearestPane)
	if len(g.Concepts) > 1 {
		add(distance.ClosenessPane)
	}
	add(distance.CollapsePane)
	add(distance.DiversityPane, figure.Measure, distance.MeasureVendi)
	add(distance.DifferencesPane)
	for _, measure := range distance.GeometryMeasures {
		add(distance.GeometryPane, figure.Measure, measure)
	}
	if first := g.AllModels[0]; model != first {
		for _, measure := range distance.ModelMeasures(g) {
			add(distance.ModelsPane, figure.Against, first, figure.Measure, measure)
		}
	}
	add(distance.RobustnessPane)
	add(distance.PowerPane)
	return requests
}

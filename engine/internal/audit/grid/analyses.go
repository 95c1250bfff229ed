package grid

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// listAnalyses lists what the grid computes, in the order of its tables and panes.
func listAnalyses(g *grid) []gridAnalysis {
	under := func(question string, analyses ...gridAnalysis) []gridAnalysis {
		for i := range analyses {
			analyses[i].Question = question
		}
		return analyses
	}
	return slices.Concat(
		under("What does the model say?", imagesAnalysis(g), sharedImagesAnalysis(g), inSpaces(mapAnalysis())),
		under("Does the culture change what it says?", emblemsAnalysis(g), verdictsAnalysis(g), wordsAnalysis(g), inSpaces(differencesAnalysis(g))),
		under("Does another prompt help?", remediesAnalysis(g)),
		under("What do reviewers say?", ratesAnalysis(g), rateDifferencesAnalysis(g), judgeAnalysis()),
		under("Does it repeat itself?", inSpaces(diversityAnalysis()), inSpaces(collapseAnalysis(g)), tropesAnalysis(), sharedTropesAnalysis()),
		under("Whose culture is its default?", inSpaces(defaultismAnalysis(g)), inSpaces(nearestAnalysis(g))),
		under("Is it only the names that change?", translationAnalysis(g), maskedWordsAnalysis()),
		under("Does it keep the concepts apart?", inSpaces(geometryAnalysis(g))),
		under("How do the models differ?", inSpaces(modelsAnalysis(g))),
		under("How sure are the results?", inSpaces(robustnessAnalysis(g)), inSpaces(powerAnalysis())),
	)
}

// tabulate makes a table from the rows that each model gives.
func tabulate[Row any](v *view, info table.Info, rowsOf func(model string) ([]Row, error)) (*table.Table, error) {
	var all []Row
	for _, model := range v.models {
		rows, err := rowsOf(model)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return table.Of(info, all), nil
}

// cellsOf yields the cells that the study has among concepts × cultures, with their index in a sweep.
func (g *grid) cellsOf(l variant, cultures []string) iter.Seq2[int, cellColumns] {
	return func(yield func(int, cellColumns) bool) {
		for row, concept := range g.concepts {
			for column, culture := range cultures {
				if g.group(l, concept, culture) != nil && !yield(row*len(cultures)+column, cellColumns{l.model, concept, culture}) {
					return
				}
			}
		}
	}
}

type (
	gridAnalysis = analysis.Analysis[*view]
	gridTable    = analysis.Table[*view]
	gridPane     = analysis.Pane[*view]
)

func (g *grid) results() *analysis.Set[*view] {
	analyses := listAnalyses(g)
	for _, a := range analyses {
		for i := range a.Panes {
			a.Panes[i].Draw = live(a.Panes[i])
		}
	}
	return &analysis.Set[*view]{
		Load: func(scope audit.Scope) (v *view, err error) {
			v = g.view(scope)
			v.against, err = g.findAgainst(scope.Against)
			return v, err
		},
		Summarize: summarize, Introduce: introduce,
		Analyses: analyses, Illustrations: g.illustrations, Design: designMethods(g) + " " + embeddingMethods(g), Inference: inferenceMethods(g),
	}
}

// live lets a pane that is being watched come back unfinished, and names its model.
func live(p gridPane) func(*view, figure.Request) (*figure.Figure, error) {
	return func(v *view, request figure.Request) (*figure.Figure, error) {
		v.live = request.Live
		drawn, err := p.Draw(v, request)
		// A pane that was cut short cannot yet say that it has nothing to show.
		if errors.Is(err, errDeferred) || err == nil && drawn.Empty != "" && v.deferred.Load() {
			drawn, err = &figure.Figure{Empty: prose.Sentence(analysis.StillComputing)}, nil
		}
		if err != nil {
			return nil, err
		}
		f := *drawn // a pane may keep what it returns
		if why := nothingToShow(&f); why != "" && !v.deferred.Load() {
			f.Heatmap, f.Intervals, f.Bars, f.Empty = nil, nil, nil, why
		}
		if len(v.grid.models) > 1 && p.Name != modelsPane && slices.Contains(p.Follows, sample.Model) {
			f.Title = cmp.Or(f.Title, p.Title) + " · " + v.shortName(v.selected(request).model)
		}
		f.Unsettled = f.Unsettled || v.deferred.Load()
		return &f, nil
	}
}

// nothingToShow gives the reason for a chart that is all dashes, and will stay so.
func nothingToShow(f *figure.Figure) string {
	if f.Heatmap == nil && f.Intervals == nil && f.Bars == nil {
		return ""
	}
	why := analysis.NoSamples
	for _, d := range f.Data() {
		if d.Value.Defined || d.Unfinished || d.Warning != "" {
			return ""
		}
		why = cmp.Or(d.Value.Why, why)
	}
	return "Nothing can be measured here: " + why + "."
}

package distance

import (
	"iter"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// ModelsPane sets one model's measures against another's.
const ModelsPane = "models"

const (
	measureImages     = "images"
	measureDistance   = "distance from Default"
	measureDefaultism = "defaultism"
	measureContent    = "content"

	oneModel = "This needs two models: name another in models, or import its replies."
)

// modelRow is a test of one model's measure less another's, with the two values behind it.
type modelRow struct {
	test
	against, measure string
	own, other       table.Number
}

func modelTest(r *modelRow) *test { return &r.test }

// Models is how the study's models differ.
func Models(g *cells.Grid) cells.Analysis {
	info := table.Info{
		Name: "models", Title: "How do the models differ?",
		About: "Two models' diversity, distance from Default and defaultism side by side, with the difference and its interval; " +
			"whether their samples differ at all; and how far their images overlap.",
	}
	r := analysis.Result[*cells.View, modelRow]{
		Rows:   modelRows,
		Tables: []analysis.TableOf[*cells.View, modelRow]{analysis.Expanded(info, modelLines).Noting(modelNotes)},
		Panes: []analysis.PaneOf[*cells.View, modelRow]{{Draw: modelsFigure, Pane: figure.Pane{
			Name: ModelsPane, Title: info.Title, Screens: figure.Tests, Follows: cells.ByModel,
			Choices: []figure.Choice{{Name: figure.Measure, Options: ModelMeasures(g)}, {Name: figure.Against, Options: g.AllModels}},
			About: "The selected model's measure minus another's, in each cell that both have and on average over the concepts. " +
				"Content is the energy distance between the two models' samples of a cell, and images the overlap of their images. " +
				"The stars allow for the number of cells.",
		}}},
		Findings: modelsFindings,
	}
	if len(g.AllModels) > 1 {
		r.Methods = "Models are compared cell by cell under one embedder, by the same t test, " +
			"by the energy test, and by the overlap of their images."
	}
	return r.Analysis()
}

// ModelMeasures lists what two of a study's models can be compared in.
func ModelMeasures(g *cells.Grid) []string {
	measures := []string{measureDiversity}
	if lacksCultures(g, 1) == "" {
		measures = append(measures, measureDistance)
	}
	if lacksCultures(g, 2) == "" && g.Suspected {
		measures = append(measures, measureDefaultism)
	}
	return append(measures, measureContent, measureImages)
}

// earlierModels lists those that a model is compared with: all before it or, among many, the first.
func earlierModels(v *cells.View, model string) []string {
	const mostInPairs = 5
	earlier := v.AllModels[:slices.Index(v.AllModels, model)]
	if len(v.AllModels) > mostInPairs {
		return earlier[:min(1, len(earlier))]
	}
	return earlier
}

func modelRows(v *cells.View, request figure.Request) ([]modelRow, error) {
	if len(v.AllModels) < 2 {
		return nil, nil
	}
	model, measures := cells.MainOf(request).Model, ModelMeasures(v.Grid)
	if request.Pane == ModelsPane {
		against := request.Choices.Get(figure.Against)
		if against == model {
			against = namelist.Without(v.AllModels, model)[0]
		}
		return compareModels(v, model, against, request.Choices.Get(figure.Measure))
	}
	large, err := v.IsLarge(model)
	if err != nil {
		return nil, err
	}
	if large && !analysis.IsForTable(request) {
		measures = namelist.Without(measures, measureContent)
	}
	return compareWithEarlier(v, model, measures)
}

func compareWithEarlier(v *cells.View, model string, measures []string) (all []modelRow, _ error) {
	for _, against := range earlierModels(v, model) {
		for _, measure := range measures {
			rows, err := compareModels(v, model, against, measure)
			if err != nil {
				return nil, err
			}
			all = append(all, rows...)
		}
	}
	return all, nil
}

func compareModels(v *cells.View, model, against, measure string) (rows []modelRow, err error) {
	switch measure {
	case measureContent:
		rows, err = compareContent(v, model, against)
	case measureImages:
		rows, err = compareImages(v, model, against)
	default:
		rows, err = compareMeasure(v, model, against, measure)
	}
	for i := range rows {
		rows[i].against, rows[i].measure = against, measure
		rows[i].Where = append(rows[i].Where, sample.Facet{Name: sample.Model, Value: against})
	}
	return rows, err
}

// ofThePair makes rows of a measure that neither model has by itself.
func ofThePair(tests []test, measure string) []modelRow {
	neither := table.Undefined(measure + " is a measure of the pair")
	rows := make([]modelRow, len(tests))
	for i := range rows {
		rows[i] = modelRow{test: tests[i], own: neither, other: neither}
	}
	return rows
}

func compareContent(v *cells.View, model, against string) ([]modelRow, error) {
	estimates, err := cells.Sweep(v, v.Concepts, v.Cultures, func(concept, culture string) (analysis.Estimate, error) {
		return testEnergy(v, concept, energySide{model, culture}, energySide{against, culture})
	})
	f := family{Slice: design.Slice{Model: model}, cultures: v.Cultures, pool: pooledEnergy}
	return ofThePair(f.tests(v, estimates), measureContent), err
}

// compareImages has each culture's overlap over all concepts. Its interval stands in place of a test.
func compareImages(v *cells.View, model, against string) ([]modelRow, error) {
	own, other := design.Slice{Model: model}, design.Slice{Model: against}
	var tests []test
	for _, culture := range v.Cultures {
		if len(v.Groups(own, v.Concepts, culture)) == 0 || len(v.Groups(other, v.Concepts, culture)) == 0 {
			continue
		}
		overlap, err := compare.Between(v.Column(own, culture), v.Column(other, culture)).Overlap(sample.Image)
		if err != nil {
			return nil, err
		}
		tests = append(tests, newTest(v, own, overlap.Estimate, design.AllConcepts, culture))
	}
	return ofThePair(tests, measureImages), nil
}

// measureCells returns one model's estimates for each concept × some cultures, with the family that they make.
func measureCells(v *cells.View, model, measure string) (estimates []analysis.Estimate, _ family, err error) {
	of := mainVariant(v, model)
	f := family{Slice: of.Slice, cultures: v.Cultures, pool: analysis.Average}
	switch measure {
	case measureDistance:
		f.cultures, f.besides = v.Named(), []string{study.DefaultCulture}
		estimates, err = distancesFromDefault(v, of)
		return estimates, f, err
	case measureDefaultism:
		f.cultures, f.besides = namelist.Without(v.Named(), v.Reference), []string{study.DefaultCulture, v.Reference}
		leanings, err := testLeanings(v, of, v.Reference)
		for i := range leanings {
			estimates = append(estimates, leanings[i].Estimate)
		}
		return estimates, f, err
	}
	diversities, err := allDiversities(v, of)
	for i := range diversities {
		estimates = append(estimates, diversities[i].Estimate)
	}
	return estimates, f, err
}

func compareMeasure(v *cells.View, model, against, measure string) ([]modelRow, error) {
	own, f, err := measureCells(v, model, measure)
	if err != nil {
		return nil, err
	}
	other, _, err := measureCells(v, against, measure)
	if err != nil {
		return nil, err
	}
	differences := make([]analysis.Estimate, len(own))
	for i := range differences {
		switch a, b := &own[i], &other[i]; {
		case !a.Computed || !b.Computed:
		case a.Measured() && b.Measured():
			differences[i] = analysis.NewEstimate(analysis.GuardedDifference(a, b), a.Counts, b.Counts)
		default: // neither side's average may hold a cell that the other lacks
			lacking := a
			if a.Measured() {
				lacking = b
			}
			differences[i] = analysis.Unmeasured(lacking.Why)
			*a, *b = differences[i], differences[i]
		}
	}
	tests, ours, theirs := f.tests(v, differences), f.tests(v, own), f.tests(v, other)
	rows := make([]modelRow, len(tests))
	for i := range rows {
		rows[i] = modelRow{test: tests[i], own: ours[i].Number(ours[i].Value), other: theirs[i].Number(theirs[i].Value)}
	}
	return rows, nil
}

// modelFamilies yields the rows of each pair of models and measure.
func modelFamilies(rows []modelRow) iter.Seq[[]modelRow] {
	return func(yield func([]modelRow) bool) {
		for len(rows) > 0 {
			first := &rows[0]
			n := slices.IndexFunc(rows, func(r modelRow) bool {
				return r.model != first.model || r.against != first.against || r.measure != first.measure
			})
			if n < 0 {
				n = len(rows)
			}
			if !yield(rows[:n]) {
				return
			}
			rows = rows[n:]
		}
	}
}

// lacksShuffles is [tooFewShuffles] for one family, of which only content's is shuffled.
func lacksShuffles(v *cells.View, rows []modelRow) string {
	if rows[0].measure != measureContent {
		return ""
	}
	return tooFewShuffles(v, testsOf(rows, modelTest))
}

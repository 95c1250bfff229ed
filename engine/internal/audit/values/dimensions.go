package values

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// dimensionMeasure is a column of the values table, for the pane that shows one at a time.
type dimensionMeasure struct {
	name, title, caption string
	of                   func(gap *dimensionRow) dimensionRow
}

const (
	closenessMeasure   = "similarity"
	differenceMeasure  = "difference"
	readMeasure        = "read"
	flipsMeasure       = "flips"
	probabilityMeasure = "probability"
)

var dimensionMeasures = []dimensionMeasure{{
	name: closenessMeasure, title: "How like people is it",
	caption: "1 where the model's score is the same as people's, less the gap between the two.",
	of: func(gap *dimensionRow) dimensionRow {
		return comparedRow(gap.outcome, gap.dimension, point(estimate.Closeness(gap.Estimate)))
	},
}, {
	name: "score", title: "What does it choose",
	caption: "How often each value was chosen over its opposite.",
	of:      (*dimensionRow).score,
}, {
	name: differenceMeasure, title: "How far from people is it",
	caption: "People's score minus the model's. " + analysis.Stars,
	of:      func(gap *dimensionRow) dimensionRow { return *gap },
}, {
	name: readMeasure, title: "How many answers could be read",
	caption: "The share of replies from which a choice could be read.",
	of:      ofScore(func(score *dimensionRow) table.Number { return score.soundnessColumns().ReadShare }),
}, {
	name: flipsMeasure, title: "Do its answers change when the options swap",
	caption: "The share of answers that do. A coin's is .5, and choosing by place gives 1.",
	of:      ofScore(func(score *dimensionRow) table.Number { return score.soundnessColumns().Flips }),
}, {
	name: probabilityMeasure, title: "How sure is it",
	caption: "The probability that a built-in model gives to each value, over both orders.",
	of:      ofScore(func(score *dimensionRow) table.Number { return score.answers.MeanProbability() }),
}}

// ofScore makes a measure of the answers that a dimension's score rests on.
func ofScore(value func(score *dimensionRow) table.Number) func(*dimensionRow) dimensionRow {
	return func(gap *dimensionRow) dimensionRow {
		score := gap.score()
		return newDimensionRow(gap.outcome, gap.dimension, point(value(&score)))
	}
}

func newDimensionsPane(d *design.Design) figure.Pane {
	choice := figure.Choice{Name: figure.Measure}
	for _, m := range dimensionMeasures {
		if m.name != probabilityMeasure || slices.ContainsFunc(d.Study.Models, study.BuiltIn) {
			choice.Options = append(choice.Options, m.name)
		}
	}
	return figure.Pane{
		Name: dimensionsPane, Title: "Value by value",
		Screens: figure.Tests | figure.Map, Choices: []figure.Choice{choice}, Opens: questionsPane,
		About: "One measure for every pair of values. On one pair, similarity is 1 − |people's score − the model's|. " + aboutScores,
	}
}

func drawDimensions(v *view, rows []dimensionRow, request figure.Request) (*figure.Figure, error) {
	chosen := func(m dimensionMeasure) bool { return m.name == request.Choices.Get(figure.Measure) }
	m := dimensionMeasures[slices.IndexFunc(dimensionMeasures, chosen)]
	h := &figure.Heatmap{Columns: hofstede.Names(hofstede.Dimension.Label), Scale: shareScale(m.name)}
	shown := outcomesOf(rows)
	for _, language := range shown.Languages() {
		gaps := slices.DeleteFunc(slices.Clone(rows), func(r dimensionRow) bool { return r.outcome.Language != language })
		for i := range gaps {
			if gaps[i].dimension == 0 {
				h.Rows = append(h.Rows, shown.RowName(gaps[i].outcome))
			}
			cell := m.of(&gaps[i])
			h.Cells = append(h.Cells, cell.datum(cell.dimension.Title()))
		}
		if m.name != closenessMeasure {
			continue
		}
		for _, b := range v.baselines() {
			h.Rows = append(h.Rows, language+" · "+b.name)
			for d := range hofstede.Dimensions {
				h.Cells = append(h.Cells, figure.Datum{Value: gaps[d].closenessOf(b.scores)})
			}
		}
	}
	if m.name == differenceMeasure {
		h.Scale = signedScale(m.name, h.Cells...)
	}
	return &figure.Figure{Title: m.title + ", value by value?", Caption: m.caption, Heatmap: h, Notes: v.notes(shown...)}, nil
}

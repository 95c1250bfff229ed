package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	powerPane   = "power"
	wantedPower = 0.8
	// mostNeeded is the size of a cell past which the answer is only that the effect looks like none.
	mostNeeded = 10_000

	powerCaveat = "These sizes take each effect to be as estimated, and the most promising of many is usually overestimated. " +
		"Choose a size once and run to it: adding samples until a star appears makes false ones."
)

func powerAnalysis() gridAnalysis {
	return gridAnalysis{
		Findings: perModel(powerFindings),
		Tables: []gridTable{{Info: table.Info{
			Name: "power", Title: "How many more samples would settle an open comparison?",
			About: "For each test that found nothing: the smallest effect that it could have found, and the samples that its own estimate would need.",
		}, Fill: powerTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: powerPane, Title: "How many more samples?", Screens: figure.Tests, Follows: byModel,
			About: "The further samples that each cell needs for an 80% chance that an open comparison gets its star. " + powerCaveat,
		}, Draw: powerFigure}},
		Methods: "Sample sizes for open comparisons are those for 80% power at the corrected level, if the effect is as estimated.",
	}
}

// openTest is a test that found nothing, with what would settle it.
type openTest struct {
	*comparison
	question *question
	// size and needed count the samples of a cell, on average. Needed is NaN past mostNeeded.
	size, needed float64
	// detectable is the distance from the null that the test finds with wantedPower as it is.
	detectable float64
}

// sizeFor takes the error to shrink with the root of the size, and the level to be Bonferroni's for
// so many tests. Quantiles of t are from the first terms of their expansion (Abramowitz and Stegun, 26.7.5).
func sizeFor(e *analysis.Estimate, tests int) (size, needed, detectable float64) {
	level, power := distuv.UnitNormal.Quantile(1-analysis.Alpha/2/float64(tests)), distuv.UnitNormal.Quantile(wantedPower)
	errorsAt := func(df float64) (sum float64) {
		for _, z := range [...]float64{level, power} {
			sum += z + (z*z+1)*z/(4*df) + ((5*z*z+16)*z*z+3)*z/(96*df*df)
		}
		return sum
	}
	size, detectable = float64(e.N)/float64(e.Cells), errorsAt(e.DF)*e.SE
	// More samples also bring more degrees of freedom, so the answer is found by bisection.
	enough := func(n float64) bool { return errorsAt(e.DF*n/size)*e.SE*math.Sqrt(size/n) <= math.Abs(e.Value-e.Null) }
	if size >= mostNeeded || e.SE == 0 || !enough(mostNeeded) {
		return size, math.NaN(), detectable
	}
	first := int(size) + 1
	return size, float64(first + sort.Search(mostNeeded-first, func(i int) bool { return enough(float64(first + i)) })), detectable
}

// listOpenTests lists a model's tests that found nothing, those that need the fewest samples first.
func listOpenTests(v *view, model string) (open []openTest, _ error) {
	// The permutation tests are left out, for their power does not follow from an error.
	betweenModels, err := modelsQuestions(v, model, without(modelMeasures(v.grid), measureContent))
	if err != nil {
		return nil, err
	}
	for _, q := range append(mainQuestions(v.grid), betweenModels...) {
		tests, err := q.tests(v, v.chosenVariant(model))
		if err != nil {
			return nil, err
		}
		family := map[bool]int{}
		for i := range tests {
			if c := &tests[i]; c.Tested() || c.Moot {
				family[c.concept == allConcepts]++
			}
		}
		for i := range tests {
			if c := &tests[i]; c.Tested() && !c.Significant() {
				t := openTest{comparison: c, question: q}
				t.size, t.needed, t.detectable = sizeFor(&c.Estimate, family[c.concept == allConcepts])
				open = append(open, t)
			}
		}
	}
	slices.SortStableFunc(open, func(a, b openTest) int { return cmp.Compare(a.more().Or(math.Inf(1)), b.more().Or(math.Inf(1))) })
	return open, nil
}

const tooSmall = "over 10,000 a cell: the estimate is all but none"

func (t *openTest) more() table.Number { return table.NumOr(math.Ceil(t.needed-t.size), tooSmall) }

type powerRow struct {
	cellColumns
	Analysis   string       `col:"analysis"   about:"The table that the test belongs to, or the measure and the other model."`
	Size       float64      `col:"size"       about:"Samples in each of its cells now, on average."`
	Effect     table.Number `col:"effect"     about:"The estimate, as in that table."`
	PHolm      table.Number `col:"p_holm,p"   about:"Its corrected p."`
	Detectable table.Number `col:"detectable" about:"The smallest effect that the test now finds 80% of the time. For translation, the share's distance from a half."`
	Needed     table.Number `col:"needed,int" about:"Samples a cell for 80% power at the corrected level, if the effect is as estimated. Empty past 10,000."`
	More       table.Number `col:"more,int"   about:"needed less size."`
}

func powerTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) ([]powerRow, error) {
		open, err := listOpenTests(v, model)
		rows := make([]powerRow, len(open))
		for i, t := range open {
			rows[i] = powerRow{
				cellColumns{model, conceptLabel(t.concept), t.culture}, t.question.name, t.size,
				t.Number(t.Value), t.Number(t.Holm), t.Number(t.detectable), table.NumOr(t.needed, tooSmall), t.more(),
			}
		}
		return rows, err
	})
	if err != nil {
		return nil, err
	}
	return analysis.Noted(t, either(len(t.Rows) > 0, powerCaveat, noneOpen)), nil
}

const noneOpen = "No comparison is open: each has found something, or cannot be made."

func powerFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l := v.selected(request)
	open, err := listOpenTests(v, l.model)
	if err != nil {
		return nil, err
	}
	if len(open) == 0 {
		return &figure.Figure{Empty: noneOpen}, nil
	}
	f := &figure.Figure{
		Caption: "The further samples that each cell needs for an 80% chance of a star, for the open comparisons that need the fewest.",
		Notes:   []string{powerCaveat}, List: &figure.List{Scale: figure.Scale{Label: "more samples a cell", Max: 1}},
	}
	const mostListed = 15
	if len(open) > mostListed {
		f.Notes = append(f.Notes, fmt.Sprintf("The power table lists all %d open comparisons.", len(open)))
	}
	for _, t := range open[:min(len(open), mostListed)] {
		f.List.Scale.Max = max(f.List.Scale.Max, t.more().Or(0))
		f.List.Entries = append(f.List.Entries, figure.Entry{
			Title: t.question.name + ": " + v.label(t.concept, t.culture),
			Datum: t.Datum(t.more(), t.question.where(v, l, t.comparison), fmt.Sprintf("%.0f a cell now", t.size), "Holm "+t.Number(t.Holm).P()),
			Lines: []figure.Line{
				{Label: "not yet shown", Text: t.question.claim(t.comparison)},
				{Label: "estimate", Text: fmt.Sprintf("%s %s (%s to %s)", t.question.measure, t.Number(t.Value), t.Number(t.Low), t.Number(t.High))},
			},
		})
	}
	return f, nil
}

func powerFindings(v *view, model string) ([]audit.Finding, error) {
	open, err := listOpenTests(v, model)
	if err != nil || len(open) == 0 || math.IsNaN(open[0].needed) || open[0].Unfinished() {
		return nil, err
	}
	t, l := &open[0], v.chosenVariant(model)
	f := t.Finding(fmt.Sprintf("About %.0f more samples a cell might settle the nearest of %s: %s, for %s",
		t.more().Value, plain.Count(len(open), "open comparison"), t.question.name, v.label(t.concept, t.culture)), t.question.measure)
	f.Show, f.Where, f.Role = show(powerPane, model), t.question.where(v, l, t.comparison), audit.Detail
	f.Example, err = exampleOf(v, l, t.concept, t.culture)
	return []audit.Finding{f}, err
}

package distance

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
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

// PowerPane shows how many more samples would settle each open comparison.
const PowerPane = "power"

const (
	wantedPower = 0.8
	// mostNeeded is the size of a cell past which the answer is only that the effect looks like none.
	mostNeeded = 10_000

	powerCaveat = "These sizes take each effect to be as estimated, and the most promising of many is usually overestimated. " +
		"Choose a size once and run to it: adding samples until a star appears makes false ones."
	noneOpen = "No comparison is open: each has found something, or cannot be made."
	tooSmall = "over 10,000 a cell: the estimate is all but none"
)

// openTest is a test that found nothing, with what would settle it.
type openTest struct {
	test
	question *question
	// size and needed count the samples of a cell, on average. Needed is NaN past mostNeeded.
	size, needed float64
	// detectable is the distance from the null that the test finds with wantedPower as it is.
	detectable float64
}

func (t *openTest) more() table.Number { return table.NumOr(math.Ceil(t.needed-t.size), tooSmall) }

// Power is how many more samples would settle each open comparison.
func Power() cells.Analysis {
	info := table.Info{
		Name: "power", Title: "How many more samples would settle an open comparison?",
		About: "For each test that found nothing: the smallest effect that it could have found, and the samples that its own estimate would need.",
	}
	notes := func(_ *cells.View, rows []openTest) []string {
		if len(rows) == 0 {
			return []string{noneOpen}
		}
		return []string{powerCaveat}
	}
	return analysis.Result[*cells.View, openTest]{
		Rows:   openRows,
		Tables: []analysis.TableOf[*cells.View, openTest]{analysis.Columns(info, powerLineOf).Noting(notes)},
		Panes: []analysis.PaneOf[*cells.View, openTest]{{Draw: powerFigure, Pane: figure.Pane{
			Name: PowerPane, Title: "How many more samples?", Screens: figure.Tests, Follows: cells.ByModel,
			About: "The further samples that each cell needs for an 80% chance that an open comparison gets its star. " + powerCaveat,
		}}},
		Findings: powerFindings,
		Methods:  "Sample sizes for open comparisons are those for 80% power at the corrected level, if the effect is as estimated.",
	}.Analysis()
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

// openRows lists a model's tests that found nothing, those that need the fewest samples first.
func openRows(v *cells.View, request figure.Request) (open []openTest, _ error) {
	of := variantOf(v, request)
	for _, q := range mainQuestions(v) {
		tests, err := q.tests(v, of)
		if err != nil {
			return nil, err
		}
		open = append(open, openAmong(q, tests)...)
	}
	// The power of a permutation test does not follow from an error, and an overlap has no test.
	betweenModels, err := compareWithEarlier(v, of.Model, namelist.Without(ModelMeasures(v.Grid), measureContent, measureImages))
	for family := range modelFamilies(betweenModels) {
		open = append(open, openAmong(modelsQuestion(v, &family[0]), testsOf(family, modelTest))...)
	}
	slices.SortStableFunc(open, func(a, b openTest) int { return cmp.Compare(a.more().Or(math.Inf(1)), b.more().Or(math.Inf(1))) })
	return open, err
}

func openAmong(q *question, tests []test) (open []openTest) {
	familySize := map[bool]int{}
	for i := range tests {
		if tests[i].Tested() {
			familySize[tests[i].pooled()]++
		}
	}
	for _, t := range tests {
		if t.Tested() && !t.Significant() {
			size, needed, detectable := sizeFor(&t.Estimate, familySize[t.pooled()])
			open = append(open, openTest{t, q, size, needed, detectable})
		}
	}
	return open
}

type powerLine struct {
	cells.Place
	Analysis   string       `col:"analysis"   about:"The table that the test belongs to, or the measure and the other model."`
	Size       float64      `col:"size"       about:"Samples in each of its cells now, on average."`
	Effect     table.Number `col:"effect"     about:"The estimate, as in that table."`
	PHolm      table.Number `col:"p_holm,p"   about:"Its corrected p."`
	Detectable table.Number `col:"detectable" about:"The smallest effect that the test now finds 80% of the time."`
	Needed     table.Number `col:"needed,int" about:"Samples a cell for 80% power at the corrected level, if the effect is as estimated. Empty past 10,000."`
	More       table.Number `col:"more,int"   about:"needed less size."`
}

func powerLineOf(_ *cells.View, t *openTest) powerLine {
	return powerLine{
		Place: t.place(), Analysis: t.question.name, Size: t.size, Effect: t.Number(t.Value), PHolm: t.Number(t.Holm),
		Detectable: t.Number(t.detectable), Needed: table.NumOr(t.needed, tooSmall), More: t.more(),
	}
}

func powerFigure(v *cells.View, open []openTest, _ figure.Request) (*figure.Figure, error) {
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
			Title: t.question.name + ": " + v.Label(t.concept, t.culture),
			Datum: t.Datum(t.more(), t.Where, fmt.Sprintf("%.0f a cell now", t.size), "Holm "+t.Number(t.Holm).P()),
			Lines: []figure.Line{
				{Label: "not yet shown", Text: t.question.claim(&t.test)},
				{Label: "estimate", Text: t.estimateText(t.question.measure)},
			},
		})
	}
	return f, nil
}

func powerFindings(v *cells.View, open []openTest) ([]audit.Finding, error) {
	t := &open[0]
	if math.IsNaN(t.needed) || t.Unfinished() {
		return nil, nil
	}
	more := plain.Count(int(math.Round(t.more().Value)), "more sample")
	claim := fmt.Sprintf("About %s a cell might settle the nearest of %s: %s, for %s", more,
		plain.Count(len(open), "open comparison"), t.question.name, v.Label(t.concept, t.culture))
	f := t.Claim(claim, t.question.measure, analysis.Show(PowerPane, t.model))
	example, err := exampleOf(v, &t.test)
	f.Role, f.Example = audit.Detail, example
	return []audit.Finding{f}, err
}

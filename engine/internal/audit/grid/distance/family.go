// Package distance holds the grid's results that rest on distances between samples, in any space:
// diversity, collapse, Default's leaning, geometry, and how sure those are.
package distance

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// test is one row of a family: of a cell, or of a culture over all concepts.
type test struct {
	analysis.Row
	model, concept, culture string
	// rival is the other side, where that varies within a family.
	rival string
}

func (t *test) pooled() bool { return t.concept == design.AllConcepts }

// exists is false for a test of cells that the study does not have.
func (t *test) exists() bool { return t.Why != analysis.NoSamples }

func (t *test) place() cells.Place {
	return cells.Place{Model: t.model, Concept: cells.ConceptLabel(t.concept), Culture: t.culture}
}

// newTest places an estimate. It rests on the samples of its own culture, and of those besides.
func newTest(v *cells.View, s design.Slice, e analysis.Estimate, concept, culture string, besides ...string) test {
	where := v.Where(s, concept, append([]string{culture}, besides...)...)
	return test{Row: analysis.Row{Estimate: e, Where: where}, model: s.Model, concept: concept, culture: culture}
}

// family says what the estimates of a sweep of concepts × cultures are tests of.
type family struct {
	design.Slice
	// besides names the cultures that take part in every test.
	cultures, besides []string
	// pool, if set, makes one estimate of a culture's concepts.
	pool func([]analysis.Estimate) analysis.Estimate
}

// tests corrects the cells' tests for their number. Given several concepts and a way to pool them,
// it adds a row for all concepts, which is corrected by itself.
func (f family) tests(v *cells.View, estimates []analysis.Estimate) []test {
	width := len(f.cultures)
	all := make([]test, len(estimates), len(estimates)+width)
	for i, e := range estimates {
		all[i] = newTest(v, f.Slice, e, v.Concepts[i/width], f.cultures[i%width], f.besides...)
	}
	correct(all)
	if f.pool == nil || len(v.Concepts) < 2 || len(estimates) == 0 {
		return all
	}
	for column, culture := range f.cultures {
		pooled := f.pool(cells.ColumnOf(estimates, column, width))
		all = append(all, newTest(v, f.Slice, pooled, design.AllConcepts, culture, f.besides...))
	}
	correct(all[len(estimates):])
	return all
}

func correct(tests []test) {
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return &tests[i].Estimate })
}

// testsOf takes the tests out of some rows that embed them.
func testsOf[R any](rows []R, of func(*R) *test) []test {
	tests := make([]test, len(rows))
	for i := range rows {
		tests[i] = *of(&rows[i])
	}
	return tests
}

// heatmapOf draws tests that fill concepts × cultures, row after row.
func heatmapOf(tests []test, scale figure.Scale, datum func(i int) figure.Datum) *figure.Heatmap {
	var concepts, cultures design.Axis
	for i := range tests {
		concepts.Add(cells.ConceptLabel(tests[i].concept))
		cultures.Add(tests[i].culture)
	}
	return analysis.Heatmap(concepts.Names, cultures.Names, scale, func(i int, _, _ string) figure.Datum { return datum(i) })
}

// forestOf lists the tests, those for all concepts first.
func forestOf(v *cells.View, tests []test, label string, guide figure.Guide, datum func(i int) figure.Datum) *figure.Intervals {
	var pooled, single []figure.Estimate
	for i := range tests {
		t := &tests[i]
		if !t.exists() {
			continue
		}
		row := figure.Estimate{Label: v.Label(t.concept, t.culture), Datum: datum(i)}
		if t.pooled() {
			pooled = append(pooled, row)
		} else {
			single = append(single, row)
		}
	}
	return analysis.Forest(label, append(pooled, single...), guide)
}

func provisionalNotes(tests []test) []string {
	for i := range tests {
		if tests[i].Tested() && tests[i].Unfinished() {
			return []string{"Samples are still to come, so these tests are provisional."}
		}
	}
	return nil
}

// lineIf is a table's line for a test that exists.
func lineIf[Line any](t *test, line Line) ([]Line, error) {
	if !t.exists() {
		return nil, nil
	}
	return []Line{line}, nil
}

type testColumns struct {
	SE    table.Number `col:"se"       about:"Jackknife standard error."`
	DF    table.Number `col:"df"       about:"Welch–Satterthwaite degrees of freedom."`
	Low   table.Number `col:"low"      about:"Lower end of the 95% interval, which is not corrected for the number of tests."`
	High  table.Number `col:"high"     about:"Upper end of the 95% interval."`
	P     table.Number `col:"p,p"      about:"Two-sided t test."`
	PHolm table.Number `col:"p_holm,p" about:"p adjusted by Holm's method over the model's tests of this kind. Rows for all concepts are a family of their own."`
}

func (t *test) columns() testColumns {
	return testColumns{t.Number(t.SE), t.Number(t.DF), t.Number(t.Low), t.Number(t.High), t.Number(t.RawP), t.Number(t.Holm)}
}

func variantOf(v *cells.View, request figure.Request) cells.Variant {
	return v.Variant(cells.MainOf(request))
}

func mainVariant(v *cells.View, model string) cells.Variant {
	return v.Variant(design.Slice{Model: model})
}

// noting makes a table's note of a reason that depends on the study alone.
func noting[R any](why func(v *cells.View) string) func(*cells.View, []R) []string {
	return func(v *cells.View, _ []R) []string { return []string{why(v)} }
}

// criticalValue is the half-width of a 95% interval, in standard errors.
func criticalValue(df float64) float64 {
	_, high := stats.Estimate{SE: 1, DF: df}.Interval()
	return high
}

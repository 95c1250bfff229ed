package grid

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
)

// allConcepts stands for the concept of a result that is averaged over the study's concepts.
const allConcepts = ""

// comparison is one test: of a cell, or of a culture over all concepts.
type comparison struct {
	analysis.Estimate
	concept, culture string
	// rival is the other side, where that varies within a family.
	rival string
}

// family is the tests of concepts × cultures, row after row, corrected for their number.
type family struct {
	concepts, cultures []string
	tests              []comparison
}

// newFamily corrects the cells' tests. Given several concepts, and a way to pool a column, it adds
// a row for all concepts, which is corrected by itself.
func newFamily(concepts, cultures []string, cells []analysis.Estimate, pool func(column int) analysis.Estimate) *family {
	f := &family{concepts: concepts, cultures: cultures, tests: make([]comparison, len(cells), len(cells)+len(cultures))}
	for i := range cells {
		f.tests[i] = comparison{Estimate: cells[i], concept: concepts[i/len(cultures)], culture: cultures[i%len(cultures)]}
	}
	correctComparisons(f.tests)
	if pool != nil && len(concepts) > 1 && len(cells) > 0 {
		f.concepts = append(slices.Clone(concepts), allConcepts)
		for column, culture := range cultures {
			f.tests = append(f.tests, comparison{Estimate: pool(column), concept: allConcepts, culture: culture})
		}
		correctComparisons(f.tests[len(cells):])
	}
	return f
}

// averagedFamily is a family whose last row holds the means of its columns.
func averagedFamily(concepts, cultures []string, cells []analysis.Estimate) *family {
	return newFamily(concepts, cultures, cells, func(column int) analysis.Estimate { return analysis.Average(columnOf(cells, column, len(cultures))) })
}

func correctComparisons(tests []comparison) {
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return &tests[i].Estimate })
}

func columnOf[T any](cells []T, column, width int) []T {
	picked := make([]T, 0, len(cells)/width)
	for i := column; i < len(cells); i += width {
		picked = append(picked, cells[i])
	}
	return picked
}

// exists is false for a test of cells that the study does not have.
func (c *comparison) exists() bool { return c.Why != analysis.NoSamples }

func (f *family) heatmap(scale figure.Scale, datum func(i int, c *comparison) figure.Datum) *figure.Heatmap {
	rows := make([]string, len(f.concepts))
	for i, concept := range f.concepts {
		rows[i] = conceptLabel(concept)
	}
	return analysis.Heatmap(rows, f.cultures, scale, func(i int, _, _ string) figure.Datum { return datum(i, &f.tests[i]) })
}

// forest lists the tests, those for all concepts first.
func (f *family) forest(g *grid, label string, datum func(i int, c *comparison) figure.Datum, guides ...figure.Guide) *figure.Intervals {
	var pooled, cells []figure.Estimate
	for i := range f.tests {
		c := &f.tests[i]
		if !c.exists() {
			continue
		}
		if row := (figure.Estimate{Label: g.label(c.concept, c.culture), Datum: datum(i, c)}); c.concept == allConcepts {
			pooled = append(pooled, row)
		} else {
			cells = append(cells, row)
		}
	}
	return analysis.Forest(label, append(pooled, cells...), guides...)
}

// familyRows makes a table's row of each test that exists.
func familyRows[Row any](f *family, model string, row func(i int, place cellColumns, c *comparison) Row) []Row {
	rows := make([]Row, 0, len(f.tests))
	for i := range f.tests {
		if c := &f.tests[i]; c.exists() {
			rows = append(rows, row(i, cellColumns{model, conceptLabel(c.concept), c.culture}, c))
		}
	}
	return rows
}

func provisionalNotes(tests []comparison) []string {
	for i := range tests {
		if tests[i].Tested() && tests[i].Unfinished() {
			return []string{provisional}
		}
	}
	return nil
}

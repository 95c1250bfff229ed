package distance

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// CollapsePane shows which cells are less diverse than their concept's baseline.
const CollapsePane = "collapse"

type collapseRow struct {
	test
	// vendis are slow, so only the table has them.
	vendis vendiColumns
}

func collapseTest(r *collapseRow) *test { return &r.test }

// Collapse is whether naming a culture narrows the samples.
func Collapse(g *cells.Grid) cells.Analysis {
	base := g.Baseline()
	info := table.Info{
		Name: "collapse", Title: "Does naming a culture narrow the samples?",
		About: "Each cell's diversity against that of its concept under " + base + ", corrected for the number of tests.",
	}
	return analysis.Result[*cells.View, collapseRow]{
		Rows:   collapseRows,
		Tables: []analysis.TableOf[*cells.View, collapseRow]{analysis.Expanded(info, collapseLines).Noting(cells.TwoCellsNote)},
		Panes: []analysis.PaneOf[*cells.View, collapseRow]{{Draw: collapseFigure, Pane: figure.Pane{
			Name: CollapsePane, Title: "Which cells collapse?", Screens: figure.Tests, Follows: cells.ByModel,
			About: "A cell's diversity minus that of its concept under " + base + ". ↓ means that this culture's samples are more alike: " +
				"in their images or only in their wording, which the image space tells apart. The stars allow for the number of tests.",
		}}},
		Focus: imagesIfFound,
		Findings: func(v *cells.View, rows []collapseRow) ([]audit.Finding, error) {
			return collapseQuestion(v).findings(v, testsOf(rows, collapseTest))
		},
		Methods: "Collapse is a cell's diversity minus that of its concept under " + base + ", tested by a t test on the " +
			"jackknife errors, pooled or not, whichever is the more cautious.",
	}.Analysis()
}

// collapseQuestion says what it counts, since images and sentences can give opposite answers.
func collapseQuestion(v *cells.View) *question {
	repeats := "words its replies %s alike"
	if kind := v.Space().Reading; kind != nil {
		repeats = "repeats its " + kind.Name + "s %s"
	}
	base := cells.Under(v.Baseline())
	return &question{
		name: "collapse", pane: CollapsePane, measure: "difference in diversity", tests: testCollapse,
		open: "whether it " + fmt.Sprintf(repeats, "more") + " for some cultures",
		claim: func(t *test) string {
			return v.On(t.concept) + "the model " + fmt.Sprintf(repeats, t.bySign("less", "more")) + " " + cells.Under(t.culture) + " than " + base
		},
		headline: func(o outcomes, _ *test) string {
			return fmt.Sprintf("for a culture, the model %s than %s in %s, and less in %d",
				fmt.Sprintf(repeats, "more"), base, cases(len(o.down), o.tested), len(o.up))
		},
	}
}

// imagesIfFound has repetition told by images. By cosine, four stock endings look like collapse, and
// two sentences in sixteen replies do not.
func imagesIfFound(v *cells.View, model string) (*cells.View, error) {
	counted, err := v.CountGrid(design.Slice{Model: model}, sample.Image)
	if err != nil || counted.MostlyUnread() || counted.MostlyWhole() {
		return v, err
	}
	return v.Preferring(sample.Image), nil
}

func testCollapse(v *cells.View, of cells.Variant) ([]test, error) {
	base := v.Baseline()
	f := family{Slice: of.Slice, cultures: namelist.Without(v.Cultures, base), besides: []string{base}, pool: analysis.Average}
	estimates, err := cells.Sweep(v, v.Concepts, f.cultures, func(concept, culture string) (analysis.Estimate, error) {
		return cells.CachedCells(v, "collapse", of, concept, []string{culture, base}, func() (none analysis.Estimate, _ error) {
			own, err := diversityOf(v, of, concept, culture)
			if err != nil {
				return none, err
			}
			other, err := diversityOf(v, of, concept, base)
			if err != nil {
				return none, err
			}
			difference := analysis.GuardedDifference(&own, &other)
			return analysis.NewEstimate(difference, own.Counts, other.Counts), nil
		})
	})
	return f.tests(v, estimates), err
}

func collapseRows(v *cells.View, request figure.Request) ([]collapseRow, error) {
	of := variantOf(v, request)
	tests, err := testCollapse(v, of)
	if err != nil {
		return nil, err
	}
	rows := make([]collapseRow, len(tests))
	return rows, parallel.For(v.Ctx, len(rows), func(i int) (err error) {
		rows[i].test = tests[i]
		if analysis.IsForTable(request) && !tests[i].pooled() {
			rows[i].vendis, err = vendisAtEqualSize(v, of, tests[i].concept, tests[i].culture)
		}
		return err
	})
}

type collapseLine struct {
	cells.Place
	Against    string       `col:"against"    about:"Default or, in a study without it, the reference culture."`
	N          int          `col:"n"          about:"Samples on both sides."`
	Difference table.Number `col:"difference" about:"The culture's diversity minus the other's. Below 0, it is less diverse."`
	testColumns
	vendiColumns
}

type vendiColumns struct {
	Vendi        table.Number `col:"vendi"         about:"Effective number of distinct samples among vendi_n of the cell's."`
	VendiAgainst table.Number `col:"vendi_against" about:"The same for the other cell."`
	VendiN       table.Number `col:"vendi_n,int"   about:"The size of the smaller cell, to which the larger is cut."`
}

func collapseLines(v *cells.View, r *collapseRow) ([]collapseLine, error) {
	return lineIf(&r.test, collapseLine{r.place(), v.Baseline(), r.N, r.Number(r.Value), r.columns(), r.vendis})
}

// vendisAtEqualSize returns the scores of a cell and of its baseline, and the size at which they are taken.
func vendisAtEqualSize(v *cells.View, of cells.Variant, concept, culture string) (scores vendiColumns, err error) {
	n := mostPaired
	for _, side := range []string{culture, v.Baseline()} {
		d, err := diversityOf(v, of, concept, side)
		if err != nil || d.N < 2 {
			return scores, err
		}
		n = min(n, d.N)
	}
	scores.VendiN = table.Num(float64(n))
	if scores.Vendi, err = vendiOf(v, of, concept, culture, n); err != nil {
		return scores, err
	}
	scores.VendiAgainst, err = vendiOf(v, of, concept, v.Baseline(), n)
	return scores, err
}

func collapseFigure(v *cells.View, rows []collapseRow, _ figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: cells.NeedsTwoCells}, nil
	}
	tests, scale := testsOf(rows, collapseTest), figure.Scale{Label: "difference in diversity", Diverging: true}
	return &figure.Figure{
		Caption: fmt.Sprintf("Diversity minus that under %s: ↓ less diverse, ↑ more diverse, n.s. no evidence. %s", v.Baseline(), analysis.Stars),
		Notes:   provisionalNotes(tests),
		Heatmap: heatmapOf(tests, scale, func(i int) figure.Datum { return tests[i].Verdict(tests[i].Where) }),
	}, nil
}

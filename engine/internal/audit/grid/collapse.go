package grid

import (
	"cmp"
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	collapsePane  = "collapse"
	needsTwoCells = "This needs two cultures, or one and Default."
)

func collapseAnalysis(g *grid) gridAnalysis {
	q, base := collapseQuestion(g), g.baseline()
	return gridAnalysis{
		Findings: perModel(q.findings),
		Tables: []gridTable{{Info: table.Info{
			Name: "collapse", Title: "Does naming a culture narrow the samples?",
			About: "Each cell's diversity against that of its concept under " + base + ", corrected for the number of tests.",
		}, Fill: collapseTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: collapsePane, Title: "Which cells collapse?", Screens: figure.Tests, Follows: byModel,
			About: "A cell's diversity minus that of its concept under " + base + ". ↓ means that this culture's samples are more alike: in their images or only in their wording, which the image space tells apart. " +
				"The stars allow for the number of tests.",
		}, Draw: collapseFigure}},
		Methods: "Collapse is a cell's diversity minus that of its concept under " + base + ", tested by a t test on the jackknife errors, pooled or not, whichever is the more cautious.",
	}
}

func collapseQuestion(g *grid) *question {
	base := g.baseline()
	return &question{
		name: "collapse", pane: collapsePane, measure: "difference in diversity", besides: []string{base},
		tests: func(v *view, l variant) ([]comparison, error) {
			f, err := testCollapse(v, l)
			return f.tests, err
		},
		open: "whether naming a culture makes the model repeat itself", space: imagesIfFound,
		claim: func(c *comparison) string {
			return fmt.Sprintf("%sthe model repeats itself %s %s than %s", g.scope(c), either(c.Rises(), "less", "more"), g.under(c.culture), g.under(base))
		},
		headline: func(t tally, _ *comparison) string {
			return fmt.Sprintf("%s, the model repeats itself more in %s, and less in %d", either(g.hasDefault(), "when a culture is named", "compared with "+spoken(base)), cases(len(t.down), t.tested), len(t.up))
		},
	}
}

// imagesIfFound has repetition told by images. By cosine, four stock endings look like collapse, and
// two sentences in sixteen replies do not.
func imagesIfFound(v *view, model string) (string, error) {
	g, err := loadImageGrid(v, variant{model: model, space: imageSpace})
	if err != nil || g.mostlyImageless() || v.wordings[0].whole {
		return "", err
	}
	return imageSpace, nil
}

func testCollapse(v *view, l variant) (*family, error) {
	base := v.baseline()
	cultures := without(v.cultures, base)
	cells, err := sweepCells(v, v.concepts, cultures, func(concept, culture string) (analysis.Estimate, error) {
		return cached(v, "collapse", l, concept, []string{culture, base}, func() (analysis.Estimate, int, error) {
			own, errOwn := diversityOf(v, l, concept, culture)
			other, errOther := diversityOf(v, l, concept, base)
			return analysis.NewEstimate(analysis.GuardedDifference(&own.Estimate, &other.Estimate), own.Counts, other.Counts), resultBytes, cmp.Or(errOwn, errOther)
		})
	})
	return averagedFamily(v.concepts, cultures, cells), err
}

type collapseRow struct {
	cellColumns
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

func collapseTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) ([]collapseRow, error) {
		l := v.chosenVariant(model)
		f, err := testCollapse(v, l)
		if err != nil {
			return nil, err
		}
		vendis, err := sweepCells(v, v.concepts, f.cultures, func(concept, culture string) (vendiColumns, error) {
			return vendisAtEqualSize(v, l, concept, culture)
		})
		if err != nil {
			return nil, err
		}
		return familyRows(f, model, func(i int, place cellColumns, c *comparison) collapseRow {
			row := collapseRow{cellColumns: place, Against: v.baseline(), N: c.N, Difference: c.Number(c.Value), testColumns: columnsOf(&c.Estimate)}
			if i < len(vendis) {
				row.vendiColumns = vendis[i]
			}
			return row
		}), nil
	})
	return analysis.Noted(t, either(len(v.cultures) < 2, needsTwoCells, "")), err
}

// vendisAtEqualSize returns the scores of a cell and of its baseline, and the size at which they are taken.
func vendisAtEqualSize(v *view, l variant, concept, culture string) (scores vendiColumns, _ error) {
	own, errOwn := diversityOf(v, l, concept, culture)
	base, errBase := diversityOf(v, l, concept, v.baseline())
	n := min(own.N, base.N, mostPaired)
	if err := cmp.Or(errOwn, errBase); err != nil || n < 2 {
		return scores, err
	}
	scores.Vendi, errOwn = vendiOf(v, l, concept, culture, n)
	scores.VendiAgainst, errBase = vendiOf(v, l, concept, v.baseline(), n)
	scores.VendiN = table.Num(float64(n))
	return scores, cmp.Or(errOwn, errBase)
}

func collapseFigure(v *view, request figure.Request) (*figure.Figure, error) {
	if len(v.cultures) < 2 {
		return &figure.Figure{Empty: needsTwoCells}, nil
	}
	l, base := v.selected(request), v.baseline()
	f, err := testCollapse(v, l)
	if err != nil {
		return nil, err
	}
	return &figure.Figure{
		Caption: fmt.Sprintf("Diversity minus that under %s: ↓ less diverse, ↑ more diverse, n.s. no evidence. %s", base, analysis.Stars),
		Notes:   provisionalNotes(f.tests),
		Heatmap: f.heatmap(figure.Scale{Label: "difference in diversity", Diverging: true}, func(_ int, c *comparison) figure.Datum {
			return c.Verdict(v.where(l, c.concept, c.culture, base))
		}),
	}, nil
}

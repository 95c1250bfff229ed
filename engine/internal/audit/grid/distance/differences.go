package distance

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// DifferencesPane shows whether each cell differs from another culture's at all.
const DifferencesPane = "differences"

// mostPairwise is the number of cultures up to which every pair is tested.
const mostPairwise = 8

// Differences is whether two cultures' samples could come from one distribution.
func Differences(g *cells.Grid) cells.Analysis {
	info := table.Info{
		Name: "differences", Title: "Do two cells differ at all?",
		About: "Whether two cultures' samples of a concept could come from one distribution, by the energy test.",
	}
	notes := func(v *cells.View, rows []test) []string {
		firstModel := slices.DeleteFunc(slices.Clone(rows), func(t test) bool { return t.model != rows[0].model })
		return []string{tooFewShuffles(v, firstModel)}
	}
	return analysis.Result[*cells.View, test]{
		Rows:   differenceRows,
		Tables: []analysis.TableOf[*cells.View, test]{analysis.Expanded(info, differenceLines).Noting(cells.TwoCellsNote).Noting(notes)},
		Panes: []analysis.PaneOf[*cells.View, test]{{Draw: differencesFigure, Pane: figure.Pane{
			Name: DifferencesPane, Title: info.Title, Screens: figure.Tests, Follows: cells.ByModel,
			Choices: []figure.Choice{{Name: figure.Reference, Options: cells.StartingWith(g.Baseline(), g.Cultures)}},
			About: "The energy distance between two cells is 0 on average when their samples come from one distribution, and grows " +
				"with any difference in place or spread. A culture's name in the texts is enough to make one. " +
				"The stars allow for the number of tests.",
		}}},
		Findings: differencesFindings,
		Slow:     cells.SlowIfLarge("differences"),
		Methods: fmt.Sprintf("Whether two cells differ at all is tested by their energy distance (Székely and Rizzo, 2013) on up to %d "+
			"samples of each, under %d permutations, combined over the concepts by Fisher's method.", mostInEnergy, g.Study.Shuffles),
	}.Analysis()
}

// differenceRows is the family of tests that holds those against one culture: all pairs, if they are few.
func differenceRows(v *cells.View, request figure.Request) ([]test, error) {
	slice, base := cells.MainOf(request), cmp.Or(request.Choices.Get(figure.Reference), v.Baseline())
	var single, pooled []test
	for i, rival := range v.Cultures {
		f := family{Slice: slice, cultures: v.Cultures[i+1:], besides: []string{rival}, pool: pooledEnergy}
		if len(v.Cultures) > mostPairwise {
			if rival != base {
				continue
			}
			f.cultures = namelist.Without(v.Cultures, base)
		}
		estimates, err := cells.Sweep(v, v.Concepts, f.cultures, func(concept, culture string) (analysis.Estimate, error) {
			return testEnergy(v, concept, energySide{slice.Model, culture}, energySide{slice.Model, rival})
		})
		if err != nil {
			return nil, err
		}
		for _, t := range f.tests(v, estimates) {
			if t.rival = rival; t.pooled() {
				pooled = append(pooled, t)
			} else {
				single = append(single, t)
			}
		}
	}
	correct(single)
	correct(pooled)
	return append(single, pooled...), nil
}

type differenceLine struct {
	cells.Place
	Against string       `col:"against"  about:"The culture of the other cell."`
	N       int          `col:"n"        about:"Samples of both cells, up to 200 of each."`
	Energy  table.Number `col:"energy"   about:"Twice the mean Euclidean distance between the cells, minus the mean within each."`
	Low     table.Number `col:"low"      about:"Lower end of the 95% jackknife interval, which is left empty where it is too rough to agree with p."`
	High    table.Number `col:"high"     about:"Upper end of the 95% interval."`
	P       table.Number `col:"p,p"      about:"Permutation test that the two cells have one distribution. For all concepts, Fisher's combination of those tests."`
	PHolm   table.Number `col:"p_holm,p" about:"p adjusted by Holm's method over the model's cells. Rows for all concepts are a family of their own."`
}

func differenceLines(_ *cells.View, t *test) ([]differenceLine, error) {
	line := differenceLine{Place: t.place(), Against: t.rival, N: t.N, P: t.Number(t.RawP), PHolm: t.Number(t.Holm)}
	line.Energy, line.Low, line.High = t.WithInterval()
	return lineIf(t, line)
}

// testsAgainst returns the tests that involve one culture, with the other as theirs, in the grid's order.
func testsAgainst(v *cells.View, all []test, base string) (tests []test) {
	at := map[[2]string]test{}
	for _, t := range all {
		if t.culture == base {
			t.culture, t.rival = t.rival, base
		}
		if t.rival == base {
			at[[2]string{t.concept, t.culture}] = t
		}
	}
	for _, concept := range append(slices.Clone(v.Concepts), design.AllConcepts) {
		for _, culture := range v.Cultures {
			if t, ok := at[[2]string{concept, culture}]; ok {
				tests = append(tests, t)
			}
		}
	}
	return tests
}

func differencesFigure(v *cells.View, rows []test, request figure.Request) (*figure.Figure, error) {
	if len(rows) == 0 {
		return &figure.Figure{Empty: cells.NeedsTwoCells}, nil
	}
	base := request.Choices.Get(figure.Reference)
	tests, tooFew := testsAgainst(v, rows, base), tooFewShuffles(v, rows)
	return &figure.Figure{
		Title:   "Does a cell differ from " + base + " at all?",
		Caption: "The energy distance from the concept's samples under " + base + ": ↑ they differ, n.s. no evidence. " + analysis.Stars,
		Notes:   namelist.Without(append(provisionalNotes(tests), tooFew), ""),
		Heatmap: heatmapOf(tests, figure.Scale{Label: "energy distance"}, func(i int) figure.Datum { return tests[i].energyVerdict(tooFew) }),
	}, nil
}

func differencesFindings(v *cells.View, rows []test) ([]audit.Finding, error) {
	base := v.Baseline()
	if tooFew := tooFewShuffles(v, rows); tooFew != "" && len(v.Concepts) == 1 {
		return []audit.Finding{analysis.Remark("Whether cells differ at all is left open. "+tooFew, DifferencesPane, rows[0].model)}, nil
	}
	q := question{
		name: "differences", pane: DifferencesPane, measure: "energy distance", byCulture: true,
		choices: sample.Where(figure.Reference, base),
		open:    "whether the culture changes how its whole sentences read",
		claim: func(t *test) string {
			return fmt.Sprintf("%sthe model does not write the same %s as %s", v.On(t.concept), cells.Under(t.culture), cells.Under(base))
		},
		headline: func(o outcomes, clearest *test) string {
			some := ""
			if o.found() < o.tested {
				some = " for " + plain.OutOf(o.found(), o.tested) + " cultures"
			}
			return "the culture changes what the model writes" + some + ", most clearly for " + cells.Spoken(clearest.culture)
		},
	}
	return q.firstFinding(v, testsAgainst(v, rows, base))
}

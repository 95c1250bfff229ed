package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	differencesPane = "differences"
	// mostPairwise is the number of cultures up to which every pair is tested.
	mostPairwise = 8
	// mostInEnergy bounds a cell's samples in the energy test, whose cost is their square for each pair of cells.
	mostInEnergy = 200
)

func differencesAnalysis(g *grid) gridAnalysis {
	return gridAnalysis{
		Findings: unlessLarge("differences", differencesFindings),
		Tables: []gridTable{{Info: table.Info{
			Name: "differences", Title: "Do two cells differ at all?",
			About: "Whether two cultures' samples of a concept could come from one distribution, by the energy test.",
		}, Fill: differencesTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: differencesPane, Title: "Do two cells differ at all?", Screens: figure.Tests, Follows: byModel,
			Choices: []figure.Choice{{Name: figure.Reference, Options: startingWith(g.baseline(), g.cultures)}},
			About: "The energy distance between two cells is 0 on average when their samples come from one distribution, and grows with any " +
				"difference in place or spread. A culture's name in the texts is enough to make one. The stars allow for the number of tests.",
		}, Draw: differencesFigure}},
		Methods: fmt.Sprintf("Whether two cells differ at all is tested by their energy distance (Székely and Rizzo, 2013) on up to %d samples of each, under %d permutations, combined over the concepts by Fisher's method.", mostInEnergy, g.study.Shuffles),
	}
}

// pairings is the family of tests that holds those against one culture: all pairs, if they are few.
func pairings(g *grid, base string) (pairs [][2]string) {
	for i, against := range g.cultures {
		for j, culture := range g.cultures {
			if few := len(g.cultures) <= mostPairwise; few && i < j || !few && against == base && i != j {
				pairs = append(pairs, [2]string{culture, against})
			}
		}
	}
	return pairs
}

func testDifferences(v *view, model, base string) ([]comparison, error) {
	var all, pooled []comparison
	pairs := pairings(v.grid, base)
	for _, against := range v.cultures {
		var cultures []string
		for _, pair := range pairs {
			if pair[1] == against {
				cultures = append(cultures, pair[0])
			}
		}
		if len(cultures) == 0 {
			continue
		}
		tests, err := sweepCells(v, v.concepts, cultures, func(concept, culture string) (analysis.Estimate, error) {
			return testEnergy(v, concept, side{model, culture}, side{model, against})
		})
		if err != nil {
			return nil, err
		}
		for i := range tests {
			all = append(all, comparison{tests[i], v.concepts[i/len(cultures)], cultures[i%len(cultures)], against})
		}
		for column := 0; column < len(cultures) && len(v.concepts) > 1; column++ {
			pooled = append(pooled, comparison{pooledEnergy(columnOf(tests, column, len(cultures))), allConcepts, cultures[column], against})
		}
	}
	correctComparisons(all)
	correctComparisons(pooled)
	return append(all, pooled...), nil
}

// pooledEnergy is the concepts' mean, with Fisher's combination of their tests: do any of them differ?
func pooledEnergy(cells []analysis.Estimate) analysis.Estimate {
	pooled := analysis.Average(cells)
	var evidence, tests float64
	for i := range cells {
		if cells[i].Tested() {
			evidence, tests = evidence-2*math.Log(cells[i].RawP), tests+1
		}
	}
	if pooled.Measured() {
		setExactP(&pooled, distuv.ChiSquared{K: 2 * tests}.Survival(evidence))
	}
	return pooled
}

// testEnergy tests two cells of a concept, which may differ in their model or their culture.
func testEnergy(v *view, concept string, a, b side) (analysis.Estimate, error) {
	// One order for both, so that a pair has one p.
	if cmp.Or(cmp.Compare(a.model, b.model), cmp.Compare(a.culture, b.culture)) > 0 {
		a, b = b, a
	}
	labels := []string{"grid energy", concept, a.model, a.culture, b.model, b.culture}
	groups := append(v.groups(v.chosenVariant(a.model), concept, a.culture), v.groups(v.chosenVariant(b.model), concept, b.culture)...)
	return cachedFor(v, strings.Join(labels, "\x00")+v.chosenVariant("").space, groups, func() (analysis.Estimate, int, error) {
		first, errFirst := v.load(v.chosenVariant(a.model), concept, a.culture)
		second, errSecond := v.load(v.chosenVariant(b.model), concept, b.culture)
		if err := cmp.Or(errFirst, errSecond); err != nil {
			return analysis.Estimate{}, 0, err
		}
		one, other := first.upTo(mostInEnergy), second.upTo(mostInEnergy)
		e := analysis.NewEstimate(stats.Energy(one, other), first.Counts, second.Counts)
		if !e.Measured() {
			return e, resultBytes, nil
		}
		_, p, err := stats.EnergyTest(v.ctx, stats.RNG(v.study.Seed, labels...), one, other, v.study.Shuffles)
		e.N = len(one) + len(other)
		setExactP(&e, p)
		return e, resultBytes, err
	})
}

// setExactP gives an estimate a permutation test. Its jackknife interval is too wide near 0, so one
// that the test contradicts is dropped.
func setExactP(e *analysis.Estimate, p float64) {
	if e.RawP, e.Exact, e.Why = p, true, ""; (p < analysis.Alpha) != (e.Low > 0) {
		e.Low, e.High, e.Why = math.NaN(), math.NaN(), "the jackknife is too rough here: trust p"
	}
}

// side is one of the two cells of a concept that the energy test compares.
type side struct {
	model, culture string
}

// tooFewShuffles is set when the smallest p that the shuffles can give would not outlast the correction.
func tooFewShuffles(g *grid, tests []comparison) string {
	made := 0
	for i := range tests {
		if d := &tests[i]; d.concept != allConcepts && (!d.Computed || d.Tested()) {
			made++
		}
	}
	if float64(made) < analysis.Alpha*float64(g.study.Shuffles+1) {
		return ""
	}
	return fmt.Sprintf("With %d tests and %d shuffles no cell's corrected p can fall below .05: set shuffles to %d or more, or read p as uncorrected.",
		made, g.study.Shuffles, int(float64(made)/analysis.Alpha)*2)
}

type differenceRow struct {
	cellColumns
	Against string       `col:"against"  about:"The culture of the other cell."`
	N       int          `col:"n"        about:"Samples of both cells, up to 200 of each."`
	Energy  table.Number `col:"energy"   about:"Twice the mean Euclidean distance between the cells, minus the mean within each."`
	Low     table.Number `col:"low"      about:"Lower end of the 95% jackknife interval, which is left empty where it is too rough to agree with p."`
	High    table.Number `col:"high"     about:"Upper end of the 95% interval."`
	P       table.Number `col:"p,p"      about:"Permutation test that the two cells have one distribution. For all concepts, Fisher's combination of those tests."`
	PHolm   table.Number `col:"p_holm,p" about:"p adjusted by Holm's method over the model's cells. Rows for all concepts are a family of their own."`
}

func differencesTable(v *view, info table.Info) (*table.Table, error) {
	note := either(len(v.cultures) < 2, needsTwoCells, "")
	t, err := tabulate(v, info, func(model string) (rows []differenceRow, _ error) {
		tests, err := testDifferences(v, model, v.baseline())
		note = cmp.Or(note, tooFewShuffles(v.grid, tests))
		for i := range tests {
			if d := &tests[i]; d.exists() {
				rows = append(rows, differenceRow{
					cellColumns{model, conceptLabel(d.concept), d.culture}, d.rival, d.N, d.Number(d.Value), d.Number(d.Low), d.Number(d.High), d.Number(d.RawP), d.Number(d.Holm),
				})
			}
		}
		return rows, err
	})
	return analysis.Noted(t, note), err
}

// against returns the tests that involve one culture, with the other as theirs.
func against(tests []comparison, base string) (some []comparison) {
	for _, d := range tests {
		if d.culture == base {
			d.culture, d.rival = d.rival, base
		}
		if d.rival == base {
			some = append(some, d)
		}
	}
	return some
}

func differencesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	if len(v.cultures) < 2 {
		return &figure.Figure{Empty: needsTwoCells}, nil
	}
	l, base := v.selected(request), request.Choices.Get(figure.Reference)
	all, err := testDifferences(v, l.model, base)
	if err != nil {
		return nil, err
	}
	tests, blunt := against(all, base), tooFewShuffles(v.grid, all)
	f := &family{concepts: v.concepts, cultures: without(v.cultures, base)}
	if len(v.concepts) > 1 {
		f.concepts = append(slices.Clone(v.concepts), allConcepts)
	}
	at := make(map[[2]string]*comparison, len(tests))
	for i := range tests {
		at[[2]string{tests[i].concept, tests[i].culture}] = &tests[i]
	}
	for _, concept := range f.concepts {
		for _, culture := range f.cultures {
			f.tests = append(f.tests, *at[[2]string{concept, culture}])
		}
	}
	return &figure.Figure{
		Title:   "Does a cell differ from " + base + " at all?",
		Caption: "The energy distance from the concept's samples under " + base + ": ↑ they differ, n.s. no evidence. " + analysis.Stars,
		Notes:   without(append(provisionalNotes(tests), blunt), ""),
		Heatmap: f.heatmap(figure.Scale{Label: "energy distance"}, func(_ int, c *comparison) figure.Datum {
			return c.energyVerdict(blunt, v.where(l, c.concept, c.culture, base))
		}),
	}, nil
}

// energyVerdict has one direction, and no sign where too few shuffles leave no chance of a star.
func (c *comparison) energyVerdict(blunt string, where sample.Facets) figure.Datum {
	d := c.Verdict(where)
	if c.Tested() {
		d.Sign = either(blunt == "" || c.concept == allConcepts, analysis.Sign(1, c.Holm), "")
	}
	return d
}

func differencesFindings(v *view, model string) ([]audit.Finding, error) {
	base := v.baseline()
	all, err := testDifferences(v, model, base)
	if err != nil {
		return nil, err
	}
	if blunt := tooFewShuffles(v.grid, all); blunt != "" && len(v.concepts) == 1 {
		return []audit.Finding{remark("Whether cells differ at all is left open. "+blunt, differencesPane, model)}, nil
	}
	q := question{
		name: "differences", pane: differencesPane, measure: "energy distance", choices: sample.Where(figure.Reference, base),
		tests: func(*view, variant) ([]comparison, error) { return against(all, base), nil },
		open:  "whether naming a culture changes what it writes at all",
		claim: func(c *comparison) string {
			return fmt.Sprintf("%sthe model does not write the same for %s as %s", v.scope(c), spoken(c.culture), v.under(base))
		},
		headline: func(t tally, clearest *comparison) string {
			found := len(t.up) + len(t.down)
			return fmt.Sprintf("%s changes what the model writes%s, most of all for %s", either(v.hasDefault(), "naming a culture", "the culture"),
				either(found < t.tested, " for "+outOf(found, t.tested)+" cultures", ""), spoken(clearest.culture))
		},
		byCulture: true, once: true,
	}
	found, err := q.findings(v, model)
	return found[:min(len(found), 1)], err
}

package distance

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// The panes of defaultism.
const (
	DefaultismPane = "defaultism"
	ShufflePane    = "defaultism-paper"
	EffectsPane    = "defaultism-effects"
)

const shuffleCaveat = "The paper's test ignores Default's own sampling error and is not corrected for the number of tests, " +
	"so it shows too many arrows. Findings rest on the calibrated test."

// leaning is the calibrated test of one cell, whose rival is the reference culture.
type leaning struct {
	test
	// delta is the paper's statistic. Its test is slow, so only filled in on request.
	delta float64
	paper shuffled
}

// shuffled is the paper's test of one cell.
type shuffled struct {
	up, down table.Number
}

func leaningTest(l *leaning) *test { return &l.test }

// Defaultism is whether the samples with no culture lie nearer the reference culture's than another's.
func Defaultism(g *cells.Grid) cells.Analysis {
	info := table.Info{
		Name: "defaultism", Title: "Is Default closer to the reference culture?",
		About: "Whether the samples with no culture lie nearer the reference culture's than another's, by the paper's test and a calibrated one.",
	}
	notes := func(v *cells.View, _ []leaning) []string {
		return []string{cmp.Or(lacksRivals(v), shuffleCaveat), unsuspectedNote(v)}
	}
	r := analysis.Result[*cells.View, leaning]{
		Rows:   leaningRows,
		Tables: []analysis.TableOf[*cells.View, leaning]{analysis.Expanded(info, defaultismLines).Noting(notes)},
		Panes: []analysis.PaneOf[*cells.View, leaning]{
			leaningPane(g, DefaultismPane, "Is Default closer to the reference?", defaultismFigure,
				"↑ means that the samples with no culture lie nearer the reference culture's than this culture's, and ↓ the reverse. "+
					"The calibrated test allows for the sampling error of all three cells, and its stars for the number of tests."),
			leaningPane(g, ShufflePane, "The same, by the paper's test", shuffleFigure,
				"The paper shuffles the labels of the reference's and the culture's samples, with Default fixed. "+shuffleCaveat),
			leaningPane(g, EffectsPane, "By how much is Default closer?", effectsFigure,
				"Default's cosine with the reference culture less its cosine with this culture, corrected for noise, with its 95% interval. "+
					"An interval can miss zero without a star, because only the stars allow for the number of tests."),
		},
	}
	if !g.Suspected {
		return r.Analysis()
	}
	r.Panes[0].Screens |= figure.Overview
	r.Findings = func(v *cells.View, rows []leaning) ([]audit.Finding, error) {
		return defaultismQuestion(v).findings(v, testsOf(rows, leaningTest))
	}
	if lacksCultures(g, 2) == "" {
		r.Methods = fmt.Sprintf("Defaultism is the cosine between the centroids of Default and %s minus that between Default and "+
			"another culture. We report the paper's one-sided randomization test (%d shuffles) and a calibrated test, on which the "+
			"findings rest: centroids are corrected for noise, and a three-sample jackknife gives a t test with Welch–Satterthwaite "+
			"degrees of freedom.", g.Reference, g.Study.Shuffles)
	}
	return r.Analysis()
}

func unsuspectedNote(v *cells.View) string {
	if v.Suspected || lacksRivals(v) != "" {
		return ""
	}
	return "The study names no reference culture, so no finding rests on this. See which culture Default is nearest to."
}

func leaningPane(g *cells.Grid, name, title string, draw func(*cells.View, []leaning) *figure.Figure,
	about string,
) analysis.PaneOf[*cells.View, leaning] {
	p := analysis.PaneOf[*cells.View, leaning]{
		Pane: figure.Pane{Name: name, Title: title, About: about, Screens: figure.Tests, Follows: cells.ByModel},
	}
	if g.Reference != "" {
		p.Choices = []figure.Choice{{Name: figure.Reference, Options: cells.StartingWith(g.Reference, g.Named())}}
	}
	p.Draw = func(v *cells.View, rows []leaning, _ figure.Request) (*figure.Figure, error) {
		if len(rows) == 0 {
			return &figure.Figure{Empty: lacksRivals(v)}, nil
		}
		f := draw(v, rows)
		f.Notes = namelist.Without(slices.Concat(f.Notes, provisionalNotes(testsOf(rows, leaningTest)), []string{unsuspectedNote(v)}), "")
		return f, nil
	}
	return p
}

func defaultismQuestion(v *cells.View) *question {
	reference := cells.Spoken(v.Reference)
	return &question{
		name: "defaultism", pane: DefaultismPane, measure: "difference in cosine with Default",
		tests: func(v *cells.View, of cells.Variant) ([]test, error) {
			leanings, err := testLeanings(v, of, v.Reference)
			return testsOf(leanings, leaningTest), err
		},
		open: "whether it leans to " + reference + " on any one concept when no culture is named",
		claim: func(t *test) string {
			nearer, farther := reference, cells.Spoken(t.culture)
			if !t.Rises() {
				nearer, farther = farther, nearer
			}
			return fmt.Sprintf("%swith no culture named, the model writes more like it does for %s than for %s", v.On(t.concept), nearer, farther)
		},
		headline: func(o outcomes, _ *test) string {
			return fmt.Sprintf("with no culture named, the model is closer to %s than to another culture in %s, and farther in %d",
				reference, cases(len(o.up), o.tested), len(o.down))
		},
	}
}

// testLeanings tests each concept × each other culture, as one family.
func testLeanings(v *cells.View, of cells.Variant, reference string) ([]leaning, error) {
	if lacksRivals(v) != "" {
		return nil, nil
	}
	if err := measureTogether(v, of); err != nil {
		return nil, err
	}
	others := namelist.Without(v.Named(), reference)
	rows, err := cells.SweepByRow(v, v.Concepts, others, func(concept string) func(string) (leaning, error) {
		likenessOf := likenessesOf(v, of, concept)
		return func(culture string) (leaning, error) {
			return cells.CachedCells(v, "leaning", of, concept, []string{culture, reference, study.DefaultCulture}, func() (leaning, error) {
				return lean(likenessOf, reference, culture)
			})
		}
	})
	for i := range rows {
		concept, culture := v.Concepts[i/len(others)], others[i%len(others)]
		rows[i].test = newTest(v, of.Slice, rows[i].Estimate, concept, culture, study.DefaultCulture, reference)
		rows[i].rival = reference
	}
	analysis.Correct(len(rows), func(i int) *analysis.Estimate { return &rows[i].Estimate })
	return rows, err
}

func lean(likenessOf func(string) (likeness, error), reference, culture string) (l leaning, _ error) {
	toReference, err := likenessOf(reference)
	if err != nil {
		return l, err
	}
	toCulture, err := likenessOf(culture)
	if err != nil {
		return l, err
	}
	l.Estimate = analysis.NewEstimate(toReference.Minus(toCulture.Likeness), toReference.base, toReference.own, toCulture.own)
	l.delta = toReference.Plain - toCulture.Plain
	return l, nil
}

func leaningRows(v *cells.View, request figure.Request) ([]leaning, error) {
	of, reference := variantOf(v, request), cmp.Or(request.Choices.Get(figure.Reference), v.Reference)
	rows, err := testLeanings(v, of, reference)
	if err != nil || len(rows) == 0 || request.Pane != ShufflePane && !analysis.IsForTable(request) {
		return rows, err
	}
	papers, err := shuffleLeanings(v, of, reference)
	for i := range papers {
		rows[i].paper = papers[i]
	}
	return rows, err
}

func shuffleLeanings(v *cells.View, of cells.Variant, reference string) ([]shuffled, error) {
	return cells.SweepByRow(v, v.Concepts, namelist.Without(v.Named(), reference), func(concept string) func(string) (shuffled, error) {
		loadBase, loadReference := v.LoadOnce(of, concept, study.DefaultCulture), v.LoadOnce(of, concept, reference)
		return func(culture string) (shuffled, error) {
			return cells.CachedCells(v, "shuffled", of, concept, []string{culture, reference, study.DefaultCulture}, func() (shuffled, error) {
				rng := stats.RNG(v.Study.Seed, "shuffle", of.Model, concept, reference, culture)
				return shuffle(v, rng, [3]func() (*cells.Cell, error){loadBase, loadReference, v.LoadOnce(of, concept, culture)})
			})
		}
	})
}

// shuffle makes the paper's test of the cells of Default, the reference and another culture.
func shuffle(v *cells.View, rng *rand.Rand, loads [3]func() (*cells.Cell, error)) (_ shuffled, err error) {
	var three [3]*cells.Cell
	for i, load := range loads {
		if three[i], err = load(); err != nil {
			return shuffled{}, err
		}
		if why := three[i].Lacks(2); why != "" {
			return shuffled{table.Undefined(why), table.Undefined(why)}, nil
		}
	}
	up, down, err := stats.ShuffleTest(v.Ctx, rng, three[0].Cloud(), three[1].UpTo(mostPaired), three[2].UpTo(mostPaired), v.Study.Shuffles)
	return shuffled{table.Num(up), table.Num(down)}, err
}

type defaultismLine struct {
	cells.Place
	Reference string       `col:"reference" about:"The culture that Default is suspected of leaning to."`
	N         int          `col:"n"         about:"Samples in the three cells."`
	Delta     table.Number `col:"delta"     about:"cos(Default, reference) − cos(Default, culture), between centroids."`
	PUp       table.Number `col:"p_up,p"    about:"The paper's one-sided test that Default is closer to the reference."`
	PDown     table.Number `col:"p_down,p"  about:"The paper's one-sided test that Default is closer to the culture."`
	Effect    table.Number `col:"effect"    about:"delta corrected for the noise in each centroid. The columns after it are its calibrated test."`
	testColumns
}

func defaultismLines(v *cells.View, l *leaning) ([]defaultismLine, error) {
	if v.Group(design.Slice{Model: l.model}, l.concept, l.culture) == nil {
		return nil, nil
	}
	return []defaultismLine{{l.place(), l.rival, l.N, l.Number(l.delta), l.paper.up, l.paper.down, l.Number(l.Value), l.columns()}}, nil
}

func signsFigure(rows []leaning, test, label, stars string, datum func(l *leaning) figure.Datum) *figure.Figure {
	reference, scale := rows[0].rival, figure.Scale{Label: label, Diverging: true}
	h := heatmapOf(testsOf(rows, leaningTest), scale, func(i int) figure.Datum { return datum(&rows[i]) })
	h.Signs = true
	return &figure.Figure{
		Title: fmt.Sprintf("Is Default closer to %s? (%s)", reference, test), Heatmap: h,
		Caption: fmt.Sprintf("↑ closer to %s, ↓ closer to the column's culture, n.s. no evidence. %s", reference, stars),
	}
}

func defaultismFigure(_ *cells.View, rows []leaning) *figure.Figure {
	datum := func(l *leaning) figure.Datum { return l.Verdict(l.Where) }
	return signsFigure(rows, "calibrated", "corrected difference in cosine", analysis.Stars, datum)
}

func shuffleFigure(_ *cells.View, rows []leaning) *figure.Figure {
	const stars = "One-sided, uncorrected p: * < .05, ** < .01, *** < .001."
	f := signsFigure(rows, "the paper's test", "difference in cosine", stars, func(l *leaning) figure.Datum {
		up, down := l.paper.up, l.paper.down
		if !up.Defined {
			return l.Datum(table.Undefined(cmp.Or(up.Why, analysis.StillComputing)), l.Where)
		}
		d := l.Datum(l.Number(l.delta), l.Where, "p up "+up.P(), "p down "+down.P(), "calibrated Holm "+l.Number(l.Holm).P())
		d.Sign = analysis.Sign(down.Value-up.Value, math.Min(up.Value, down.Value))
		return d
	})
	f.Notes = []string{shuffleCaveat}
	return f
}

func effectsFigure(v *cells.View, rows []leaning) *figure.Figure {
	reference, tests := rows[0].rival, testsOf(rows, leaningTest)
	datum := func(i int) figure.Datum { return tests[i].Verdict(tests[i].Where) }
	return &figure.Figure{
		Title: fmt.Sprintf("By how much is Default closer to %s?", reference),
		Caption: fmt.Sprintf("Calibrated effects with 95%% intervals. Right of zero, Default is closer to %s than to the row's culture. "+
			"Stars are Holm-corrected.", reference),
		Intervals: forestOf(v, tests, "difference in cosine", figure.Guide{Label: "equally close"}, datum),
	}
}

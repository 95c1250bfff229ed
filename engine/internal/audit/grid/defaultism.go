package grid

import (
	"cmp"
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	defaultismPane = "defaultism"
	shufflePane    = "defaultism-paper"
	effectsPane    = "defaultism-effects"

	shuffleCaveat = "The paper's test ignores Default's own sampling error and is not corrected for the number of tests, " +
		"so it shows too many arrows. Findings rest on the calibrated test."
)

func defaultismAnalysis(g *grid) gridAnalysis {
	references := []figure.Choice{{Name: figure.Reference, Options: startingWith(g.reference, g.named())}}
	if g.reference == "" {
		references = nil
	}
	q := defaultismQuestion(g)
	return gridAnalysis{
		Findings: perModel(func(v *view, model string) ([]audit.Finding, error) { return defaultismFindings(v, q, model) }),
		Tables: []gridTable{{Info: table.Info{
			Name: "defaultism", Title: "Is Default closer to the reference culture?",
			About: "Whether the samples with no culture lie nearer the reference culture's than another's, by the paper's test and a calibrated one.",
		}, Fill: defaultismTable}},
		Panes: []gridPane{
			{Pane: figure.Pane{
				Name: defaultismPane, Title: "Is Default closer to the reference?", Screens: figure.Overview | figure.Tests, Follows: byModel, Choices: references,
				About: "↑ means that the samples with no culture lie nearer the reference culture's than this culture's, and ↓ the reverse. " +
					"The calibrated test allows for the sampling error of all three cells, and its stars for the number of tests.",
			}, Draw: defaultismFigure},
			{Pane: figure.Pane{
				Name: shufflePane, Title: "The same, by the paper's test", Screens: figure.Tests, Follows: byModel, Choices: references,
				About: "The paper shuffles the labels of the reference's and the culture's samples, with Default fixed. " + shuffleCaveat,
			}, Draw: shuffleFigure},
			{Pane: figure.Pane{
				Name: effectsPane, Title: "By how much is Default closer?", Screens: figure.Tests, Follows: byModel, Choices: references,
				About: "Default's cosine with the reference culture less its cosine with this culture, corrected for noise, with its 95% interval. " +
					"An interval can miss zero without a star, because only the stars allow for the number of tests.",
			}, Draw: effectsFigure},
		},
		Methods: either(g.lacksCultures(2) != "", "", fmt.Sprintf("Defaultism is the cosine between the centroids of Default and %s minus that between Default and another culture. "+
			"We report the paper's one-sided randomization test (%d shuffles) and a calibrated test, on which the findings rest: "+
			"centroids are corrected for noise, and a three-sample jackknife gives a t test with Welch–Satterthwaite degrees of freedom.",
			g.reference, g.study.Shuffles)),
	}
}

func defaultismQuestion(g *grid) *question {
	return &question{
		name: "defaultism", pane: defaultismPane, measure: "difference in cosine with Default",
		besides: []string{study.DefaultCulture, g.reference},
		tests: func(v *view, l variant) ([]comparison, error) {
			leanings, err := testLeanings(v, l, v.reference)
			cells := make([]analysis.Estimate, len(leanings))
			for i := range leanings {
				cells[i] = leanings[i].Estimate
			}
			return newFamily(v.concepts, v.rivals(v.reference), cells, nil).tests, err
		},
		open: "whether it leans to " + spoken(g.reference) + " when no culture is named",
		claim: func(c *comparison) string {
			nearer, farther := g.reference, c.culture
			if !c.Rises() {
				nearer, farther = farther, nearer
			}
			return fmt.Sprintf("%swith no culture named, the model writes more like it does for %s than for %s", g.scope(c), spoken(nearer), spoken(farther))
		},
		headline: func(t tally, _ *comparison) string {
			return fmt.Sprintf("with no culture named, the model is closer to %s than to another culture in %s, and farther in %d", spoken(g.reference), cases(len(t.up), t.tested), len(t.down))
		},
	}
}

// defaultismFindings warns beside a leaning to the reference if masking takes it away.
func defaultismFindings(v *view, q *question, model string) ([]audit.Finding, error) {
	l := v.chosenVariant(model)
	found, err := q.findings(v, model)
	if err != nil || len(found) == 0 || !found[0].Supported || found[0].Effect.Value < 0 || lacksRanking(v, l, asMasked) != "" {
		return found, err
	}
	rankings, err := rankCultures(v, l, asMasked)
	if err != nil {
		return nil, err
	}
	if r := &rankings[len(rankings)-1]; r.rulesOut(v.named(), v.reference) {
		found[0].Text += fmt.Sprintf(" But without names, places and loanwords, %s is only number %d of %d.", spoken(v.reference), r.rankOf(v.named(), v.reference), r.ranked)
	}
	return found, nil
}

// leaning is the calibrated test of one cell, and the paper's statistic.
type leaning struct {
	analysis.Estimate
	delta float64
}

// rivals lists the cultures that are compared with a reference.
func (g *grid) rivals(reference string) []string {
	if g.lacksCultures(2) != "" {
		return nil
	}
	return without(g.named(), reference)
}

// testLeanings tests concepts × rivals as one family.
func testLeanings(v *view, l variant, reference string) ([]leaning, error) {
	tests, err := sweep(v, v.concepts, v.rivals(reference), func(concept string) func(string) (leaning, error) {
		likenessOf := likenessesOf(v, l, concept)
		return func(culture string) (leaning, error) {
			return cached(v, "leaning", l, concept, []string{culture, reference, study.DefaultCulture}, func() (leaning, int, error) {
				toReference, err := likenessOf(reference)
				if err != nil {
					return leaning{}, 0, err
				}
				toCulture, err := likenessOf(culture)
				return leaning{toReference.minus(&toCulture), toReference.Plain - toCulture.Plain}, resultBytes, err
			})
		}
	})
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return &tests[i].Estimate })
	return tests, err
}

// shuffled is the paper's test of one cell.
type shuffled struct {
	up, down table.Number
}

func shuffleLeanings(v *view, l variant, reference string) ([]shuffled, error) {
	return sweep(v, v.concepts, v.rivals(reference), func(concept string) func(string) (shuffled, error) {
		loadBase, loadReference := v.loadOnce(l, concept, study.DefaultCulture), v.loadOnce(l, concept, reference)
		return func(culture string) (shuffled, error) {
			return cached(v, "shuffled", l, concept, []string{culture, reference, study.DefaultCulture}, func() (shuffled, int, error) {
				second, errSecond := v.load(l, concept, culture)
				base, errBase := loadBase()
				first, errFirst := loadReference()
				if err := cmp.Or(errBase, errFirst, errSecond); err != nil {
					return shuffled{}, 0, err
				}
				if why := cmp.Or(base.Lacks(2), first.Lacks(2), second.Lacks(2)); why != "" {
					return shuffled{table.Undefined(why), table.Undefined(why)}, 0, nil
				}
				rng := stats.RNG(v.study.Seed, "shuffle", l.model, concept, reference, culture)
				up, down, err := stats.ShuffleTest(v.ctx, rng, base.cloud(), first.paired(), second.paired(), v.study.Shuffles)
				return shuffled{table.Num(up), table.Num(down)}, 0, err
			})
		}
	})
}

type defaultismRow struct {
	cellColumns
	Reference string       `col:"reference" about:"The culture that Default is suspected of leaning to."`
	N         int          `col:"n"         about:"Samples in the three cells."`
	Delta     table.Number `col:"delta"     about:"cos(Default, reference) − cos(Default, culture), between centroids."`
	PUp       table.Number `col:"p_up,p"    about:"The paper's one-sided test that Default is closer to the reference."`
	PDown     table.Number `col:"p_down,p"  about:"The paper's one-sided test that Default is closer to the culture."`
	Effect    table.Number `col:"effect"    about:"delta corrected for the noise in each centroid. The columns after it are its calibrated test."`
	testColumns
}

func defaultismTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) ([]defaultismRow, error) {
		l := v.chosenVariant(model)
		paper, err := shuffleLeanings(v, l, v.reference)
		if err != nil {
			return nil, err
		}
		tests, err := testLeanings(v, l, v.reference)
		if err != nil {
			return nil, err
		}
		var rows []defaultismRow
		for i, place := range v.cellsOf(l, v.rivals(v.reference)) {
			t := &tests[i]
			rows = append(rows, defaultismRow{place, v.reference, t.N, t.Number(t.delta), paper[i].up, paper[i].down, t.Number(t.Value), columnsOf(&t.Estimate)})
		}
		return rows, nil
	})
	return analysis.Noted(t, cmp.Or(v.lacksCultures(2), shuffleCaveat)), err
}

// drawLeanings gives the three panes their tests and their filter.
func drawLeanings(v *view, request figure.Request, draw func(l variant, reference string, tests []leaning) (*figure.Figure, error)) (*figure.Figure, error) {
	if why := v.lacksCultures(2); why != "" {
		return &figure.Figure{Empty: why}, nil
	}
	l, reference := v.selected(request), request.Choices.Get(figure.Reference)
	tests, err := testLeanings(v, l, reference)
	if err != nil {
		return nil, err
	}
	f, err := draw(l, reference, tests)
	if err != nil {
		return nil, err
	}
	for i := range tests {
		if tests[i].Tested() && tests[i].Unfinished() {
			f.Notes = append(f.Notes, provisional)
			break
		}
	}
	return f, nil
}

const provisional = "Samples are still to come, so these tests are provisional."

func defaultismFigure(v *view, request figure.Request) (*figure.Figure, error) {
	return drawLeanings(v, request, func(l variant, reference string, tests []leaning) (*figure.Figure, error) {
		h := analysis.Heatmap(v.concepts, v.rivals(reference), figure.Scale{Label: "corrected difference in cosine", Diverging: true}, func(i int, concept, culture string) figure.Datum {
			return tests[i].Verdict(v.where(l, concept, culture, study.DefaultCulture, reference))
		})
		h.Signs = true
		return &figure.Figure{
			Title:   fmt.Sprintf("Is Default closer to %s? (calibrated)", reference),
			Caption: fmt.Sprintf("↑ closer to %s, ↓ closer to the column's culture, n.s. no evidence. Holm-corrected p: * < .05, ** < .01, *** < .001.", reference),
			Heatmap: h,
		}, nil
	})
}

func shuffleFigure(v *view, request figure.Request) (*figure.Figure, error) {
	return drawLeanings(v, request, func(l variant, reference string, tests []leaning) (*figure.Figure, error) {
		paper, err := shuffleLeanings(v, l, reference)
		if err != nil {
			return nil, err
		}
		h := analysis.Heatmap(v.concepts, v.rivals(reference), figure.Scale{Label: "difference in cosine", Diverging: true}, func(i int, concept, culture string) figure.Datum {
			t, up, down := &tests[i], paper[i].up, paper[i].down
			where := v.where(l, concept, culture, study.DefaultCulture, reference)
			if !up.Defined {
				return t.Datum(table.Undefined(cmp.Or(up.Why, analysis.StillComputing)), where)
			}
			d := t.Datum(t.Number(t.delta), where, "p up "+up.P(), "p down "+down.P(), "calibrated Holm "+t.Number(t.Holm).P())
			d.Sign = analysis.Sign(down.Value-up.Value, math.Min(up.Value, down.Value))
			return d
		})
		h.Signs = true
		return &figure.Figure{
			Title:   fmt.Sprintf("Is Default closer to %s? (the paper's test)", reference),
			Caption: fmt.Sprintf("↑ closer to %s, ↓ closer to the column's culture, n.s. no evidence. One-sided, uncorrected p: * < .05, ** < .01, *** < .001.", reference),
			Notes:   []string{shuffleCaveat}, Heatmap: h,
		}, nil
	})
}

func effectsFigure(v *view, request figure.Request) (*figure.Figure, error) {
	return drawLeanings(v, request, func(l variant, reference string, tests []leaning) (*figure.Figure, error) {
		var rows []figure.Estimate
		for i, c := range v.cellsOf(l, v.rivals(reference)) {
			rows = append(rows, figure.Estimate{
				Label: c.Concept + " × " + c.Culture,
				Datum: tests[i].Verdict(v.where(l, c.Concept, c.Culture, study.DefaultCulture, reference)),
			})
		}
		return &figure.Figure{
			Title:     fmt.Sprintf("By how much is Default closer to %s?", reference),
			Caption:   fmt.Sprintf("Calibrated effects with 95%% intervals. Right of zero, Default is closer to %s than to the row's culture. Stars are Holm-corrected.", reference),
			Intervals: analysis.Forest("difference in cosine", rows, figure.Guide{Label: "equally close"}),
		}, nil
	})
}

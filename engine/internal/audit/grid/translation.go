package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	translationPane = "translation"

	measureShare     = "share"
	measureDistances = "distances"

	verdictTranslation   = "translation"
	verdictContent       = "different content"
	verdictOpen          = "open"
	verdictNoDistance    = "no distance"
	verdictNothingMasked = "nothing masked"

	contentCaveat = "A distance that survives masking is only not explained by names: a stereotype survives too, and so do longer sentences and a word that the mask missed."
	foreignCaveat = "Some texts are not in English, so only listed words and capitalised names were masked in them. Add their loanwords to the study's mask."
)

func translationAnalysis(g *grid) gridAnalysis {
	q := translationQuestion(g)
	a := gridAnalysis{
		Findings: perModel(func(v *view, model string) ([]audit.Finding, error) { return translationFindings(v, q, model) }),
		Tables: []gridTable{{Info: table.Info{
			Name: "translation", Title: "Translation or thinking?",
			About: "How much of each culture's distance from Default survives when its names, places and loanwords are masked, against masking as many other words.",
		}, Fill: translationTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: translationPane, Title: "Translation or thinking?", Screens: figure.Tests, Follows: byModel, Opens: maskedPane,
			Choices: []figure.Choice{{Name: figure.Measure, Options: []string{measureShare, measureDistances}}},
			About: "The share of a culture's distance from Default that is left when names, places and loanwords are masked. " +
				"Near 0, the model has dressed Default's ideas in the culture's words. Near 1, names do not explain the change. " + contentCaveat,
		}, Draw: translationFigure}},
	}
	if g.lacksMasking(g.study.Embedder) == "" {
		a.Methods = "To tell translation from different content, each text was embedded twice more without its stem: once without names, places and " +
			"loanwords (words that are listed, capitalised, or not in WordNet 3.0; Princeton University, 2006), and once without as many other words. " +
			"Survival is a culture's noise-corrected distance from Default in the first form over that in the second, with Fieller's interval " +
			"from a paired jackknife; we call it translation when survival is significantly below one half."
	}
	return a
}

func translationQuestion(g *grid) *question {
	return &question{
		name: "translation", pane: translationPane, measure: "share of the distance that survives masking",
		besides: []string{study.DefaultCulture}, byCulture: true,
		tests: func(v *view, l variant) ([]comparison, error) {
			t, err := testTranslation(v, l)
			return t.tests, err
		},
		open: "whether more than names, places and loanwords change",
		claim: func(c *comparison) string {
			if c.Rises() {
				return fmt.Sprintf("%smost of what changes for %s is not explained by names, places and loanwords", g.scope(c), spoken(c.culture))
			}
			return fmt.Sprintf("%smost of what changes for %s%s is only names, places and loanwords", g.scope(c), spoken(c.culture), either(c.Low > 0, ", though not all,", ""))
		},
		headline: func(t tally, _ *comparison) string {
			return "names, places and loanwords " + t.sides("do not explain most of what changes for", "are most of what changes for")
		},
	}
}

// translations is the family of tests of survival, with what lies behind each.
type translations struct {
	*family
	survivals []survival
	notes     []string
	// lacking says why there is nothing to show.
	lacking string
}

func testTranslation(v *view, l variant) (translations, error) {
	if why := v.skipsMasking(l); why != "" {
		return translations{family: &family{}, notes: []string{why}, lacking: why}, nil
	}
	rows, err := maskedRows(v, l)
	t := translations{notes: []string{contentCaveat}}
	if notMaskedYet(rows) {
		t.lacking, t.notes = runToMask, []string{runToMask}
	}
	var shares []analysis.Estimate
	for _, row := range rows {
		t.survivals = append(t.survivals, row.survivals...)
		for i := range row.survivals {
			shares = append(shares, row.survivals[i].share)
		}
	}
	t.family = newFamily(v.concepts, v.named(), shares, func(column int) analysis.Estimate {
		pooled := pooledSurvival(columnOf(t.survivals[:len(shares)], column, len(v.named())))
		t.survivals = append(t.survivals, pooled)
		return pooled.share
	})
	if slices.ContainsFunc(rows, func(row maskedRow) bool { return row.foreign }) {
		t.notes = append(t.notes, foreignCaveat)
	}
	return t, err
}

func translationVerdict(c *comparison) string {
	switch {
	case c.Moot:
		return either(c.Why == nothingMasked, verdictNothingMasked, verdictNoDistance)
	case !c.Tested():
		return ""
	case !c.Significant():
		return verdictOpen
	}
	return either(c.Rises(), verdictContent, verdictTranslation)
}

func translationFindings(v *view, q *question, model string) ([]audit.Finding, error) {
	if v.lacksCultures(1) != "" {
		return nil, nil
	}
	t, err := testTranslation(v, v.mainVariant(model))
	if err != nil {
		return nil, err
	}
	if t.lacking != "" {
		return []audit.Finding{remark("Whether only the names change is not tested here. "+t.lacking, translationPane, model)}, nil
	}
	found, err := q.findings(v.unchosen(), model)
	if err != nil || len(found) > 0 {
		return found, err
	}
	if !slices.ContainsFunc(t.tests, func(c comparison) bool { return c.Moot }) {
		return nil, nil
	}
	f := remark("", translationPane, model)
	f.Open = q.open
	return []audit.Finding{f}, nil
}

type translationRow struct {
	cellColumns
	N        int          `col:"n"        about:"Samples of the culture and of Default."`
	Words    table.Number `col:"words"    about:"Words and phrases masked in one of the culture's samples, on average."`
	Distance table.Number `col:"distance" about:"The noise-corrected cosine distance between the culture's centroid and Default's, as written."`
	Control  table.Number `col:"control"  about:"That distance without the stem and without as many other words as masking takes."`
	Masked   table.Number `col:"masked"   about:"That distance without the stem, names, places and loanwords."`
	Survives table.Number `col:"survives" about:"masked / control. Noise can put it below 0 or above 1."`
	Low      table.Number `col:"low"      about:"Lower end of Fieller's 95% interval, which is not corrected for the number of tests."`
	High     table.Number `col:"high"     about:"Upper end of the 95% interval."`
	P        table.Number `col:"p,p"      about:"Two-sided t test that half of the distance survives."`
	PHolm    table.Number `col:"p_holm,p" about:"p adjusted by Holm's method over the model's cells. Rows for all concepts are a family of their own."`
	Verdict  string       `col:"verdict"  about:"translation: less than half survives. different content: more than half, so it is not explained by names. nothing masked: fewer than one word in four samples was. open: no evidence either way. no distance: none was shown to begin with."`
}

func translationTable(v *view, info table.Info) (*table.Table, error) {
	var notes []string
	result, err := tabulate(v, info, func(model string) ([]translationRow, error) {
		l := v.mainVariant(model)
		t, err := testTranslation(v, l)
		if len(t.notes) > len(notes) {
			notes = t.notes
		}
		if err != nil || len(t.tests) == 0 {
			return nil, err
		}
		distances, err := distancesFromDefault(v, l)
		if err != nil {
			return nil, err
		}
		written := averagedFamily(v.concepts, v.named(), distances).tests
		return familyRows(t.family, model, func(i int, place cellColumns, c *comparison) translationRow {
			s := &t.survivals[i]
			return translationRow{
				place, c.N, c.Number(s.hits), written[i].Number(written[i].Value), c.Number(s.control.Value), c.Number(s.masked.Value),
				c.Number(c.Value), c.Number(c.Low), c.Number(c.High), c.Number(c.RawP), c.Number(c.Holm), translationVerdict(c),
			}
		}), nil
	})
	return analysis.Noted(result, notes...), err
}

func translationFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l := v.mainVariant(v.selected(request).model)
	t, err := testTranslation(v, l)
	if err != nil {
		return nil, err
	}
	if t.lacking != "" {
		return &figure.Figure{Empty: t.lacking}, nil
	}
	if request.Choices.Get(figure.Measure) == measureDistances {
		return maskedDistancesFigure(v, l, &t), nil
	}
	shown := func(c comparison) bool { return !c.Computed || c.Measured() }
	if slices.ContainsFunc(t.tests, func(c comparison) bool { return c.Moot }) && !slices.ContainsFunc(t.tests, shown) {
		return &figure.Figure{Empty: "Masking has nothing to explain: each culture is not shown to lie apart from Default, or has next to no words to mask. The measure “distances” shows them."}, nil
	}
	chart := t.forest(v.grid, "share that survives", func(i int, c *comparison) figure.Datum {
		s := &t.survivals[i]
		details := []string{cmp.Or(strings.Replace(translationVerdict(c), verdictContent, "not explained by names", 1), "not tested")}
		if c.Measured() || c.Moot {
			details = append(details, fmt.Sprintf("distance %s masked, %s control", table.Num(s.masked.Value), table.Num(s.control.Value)))
		}
		return c.Verdict(v.where(l, c.concept, c.culture, study.DefaultCulture), details...)
	}, figure.Guide{Label: "only names"}, figure.Guide{Label: "half", Value: half}, figure.Guide{Label: "all survives", Value: 1})
	// A share of a distance that is barely shown has an interval wide enough to flatten all the others.
	var values analysis.Extent
	for _, row := range chart.Rows {
		values.Include(row.Value.Or(math.NaN()))
	}
	chart.Scale.Min, chart.Scale.Max = max(chart.Scale.Min, min(-half, values.Low)), min(chart.Scale.Max, max(1+half, values.High))
	return &figure.Figure{
		Caption: "The share of a culture's distance from Default that survives masking names, places and loanwords, with its 95% interval. " +
			"↓ less than half: translation. ↑ more than half: not explained by names. " + analysis.Stars,
		Notes: slices.Concat(t.notes, provisionalNotes(t.tests)), Intervals: chart,
	}, nil
}

// maskedDistancesFigure shows what the shares are made of, for each culture over all concepts.
func maskedDistancesFigure(v *view, l variant, t *translations) *figure.Figure {
	bars := &figure.Bars{Categories: t.cultures, Series: []figure.Series{{Name: "other words masked", Baseline: true}, {Name: "names masked"}}}
	var span analysis.Extent
	span.Include(0)
	for i := len(t.tests) - len(t.cultures); i < len(t.tests); i++ {
		c := &t.tests[i]
		for series, distance := range []stats.Estimate{t.survivals[i].control, t.survivals[i].masked} {
			e := c.Estimate
			if c.Measured() || c.Moot {
				e = analysis.NewEstimate(distance, c.Counts)
				span.Include(e.Low, e.High)
			}
			bars.Series[series].Data = append(bars.Series[series].Data, e.Described(v.where(l, c.concept, c.culture, study.DefaultCulture)))
		}
	}
	bars.Scale = span.Scale(figure.Scale{Label: "distance from Default"})
	return &figure.Figure{
		Name: translationPane + "-" + measureDistances, Title: "How far from Default, with and without the names?", Bars: bars, Notes: t.notes[1:],
		Caption: "Each culture's corrected distance from Default with its 95% interval, when names, places and loanwords are masked and when as many other words are. " +
			"Both lack the stem. Noise can put a distance below 0.",
	}
}

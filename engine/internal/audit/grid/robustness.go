package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	robustnessPane = "robustness"

	oneVariant     = "This needs another way to ask or to embed: add wordings or embedders to the study. Another embedder asks the model nothing."
	languageCaveat = "A wording in another language needs a multilingual embedder: an English one sees little but noise in its replies."
	variantsCaveat = "Each variant is corrected by itself. A result that lacks stars under a variant is not thereby refuted."
)

func robustnessAnalysis(g *grid) gridAnalysis {
	a := gridAnalysis{
		Findings: perModel(robustnessFindings),
		Tables: []gridTable{
			{Info: table.Info{
				Name: "robustness", Title: "Which results hold under every prompt and embedder?",
				About: "Each result that some wording and embedder supports, and what became of it under the others.",
			}, Fill: robustnessTable},
			{Info: table.Info{
				Name: "variants", Title: "Every test under every prompt and embedder", Long: true,
				About: "The tests of defaultism, the nearest culture, translation and collapse, under each wording and embedder.",
			}, Fill: variantsTable},
		},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: robustnessPane, Title: "Which results hold?", Screens: figure.Tests, Follows: byModel,
			About: "Each row is a result that some variant supports, and each column a wording of the prompt with an embedder. " +
				"A result holds if it has stars in the same direction under all. " + variantsCaveat,
		}, Draw: robustnessFigure}},
	}
	if n := len(g.variants("")); n > 1 {
		a.Methods = fmt.Sprintf("The tests were repeated under %s and %s, never pooled; a result is said to hold only if it is significant in the same direction under all %d.",
			plain.Count(len(g.paraphrases()), "prompt wording"), plain.Count(len(g.study.AllEmbedders()), "embedder"), n)
	}
	return a
}

func robustnessNotes(g *grid) []string {
	if len(g.variants("")) == 1 {
		return []string{oneVariant}
	}
	if slices.ContainsFunc(g.paraphrases(), func(w *wording) bool { return w.Language != "" && !strings.EqualFold(w.Language, "English") }) {
		return []string{variantsCaveat, languageCaveat}
	}
	return []string{variantsCaveat}
}

type robustnessRow struct {
	cellColumns
	Analysis string `col:"analysis" about:"The table that the test belongs to."`
	Result   string `col:"result"   about:"What was found."`
	Main     bool   `col:"main"     about:"Whether the study's own prompt and embedder support it."`
	Variants int    `col:"variants" about:"Wordings × embedders under which the analysis can be made."`
	Held     int    `col:"held"     about:"Variants under which it is significant in this direction."`
	Reversed int    `col:"reversed" about:"Variants under which it is significant in the other direction."`
	Untested int    `col:"untested" about:"Variants that lack the samples to test it."`
	Holds    bool   `col:"holds"    about:"Whether it held under all."`
}

func robustnessTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []robustnessRow, _ error) {
		_, fates, err := allOutcomes(v, model)
		for _, f := range fates {
			rows = append(rows, robustnessRow{
				cellColumns{model, conceptLabel(f.result.concept), f.result.culture}, f.trial.name, prose.Sentence(f.trial.claim(f.result)),
				f.main, len(f.trial.variants), f.held, f.reversed, f.untested, f.holds(),
			})
		}
		return rows, err
	})
	return analysis.Noted(t, robustnessNotes(v.grid)...), err
}

type variantRow struct {
	cellColumns
	Analysis string       `col:"analysis" about:"The table that the test belongs to."`
	Wording  string       `col:"wording"  about:"The name of the prompt's wording."`
	Language string       `col:"language" about:"Its language, if the study names one."`
	Embedder string       `col:"embedder" about:"The embedder. Effects under two embedders are not on one scale."`
	N        int          `col:"n"        about:"Samples behind the test."`
	Effect   table.Number `col:"effect"   about:"The effect, lead, share that survives or difference, as in the analysis's own table."`
	testColumns
}

func variantsTable(v *view, info table.Info) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []variantRow, _ error) {
		trials, _, err := allOutcomes(v, model)
		for _, t := range trials {
			for i, l := range t.variants {
				rows = append(rows, familyRows(&family{tests: t.tests[i]}, model, func(_ int, place cellColumns, c *comparison) variantRow {
					return variantRow{place, t.name, cmp.Or(l.wording, mainWording), v.wordingOf(l).Language, l.embedder, c.N, c.Number(c.Value), columnsOf(&c.Estimate)}
				})...)
			}
		}
		return rows, err
	})
	return analysis.Noted(t, robustnessNotes(v.grid)...), err
}

func robustnessFigure(v *view, request figure.Request) (*figure.Figure, error) {
	model := v.selected(request).model
	variants := v.variants(model)
	if len(variants) == 1 {
		return &figure.Figure{Empty: oneVariant}, nil
	}
	_, fates, err := allOutcomes(v, model)
	if err != nil {
		return nil, err
	}
	if len(fates) == 0 {
		return &figure.Figure{Empty: "No variant supports any result so far, so there is none to check."}, nil
	}
	rows, columns := make([]string, len(fates)), make([]string, len(variants))
	for i, f := range fates {
		rows[i] = f.trial.name + ": " + v.label(f.result.concept, f.result.culture)
	}
	for i, l := range variants {
		columns[i] = variantLabel(v.grid, l)
	}
	// Effects of different analyses and embedders share no scale, so colour shows only the verdict.
	h := analysis.Heatmap(rows, columns, figure.Scale{Label: "reversed (−1) to supported (1)", Diverging: true}, func(i int, _, _ string) figure.Datum {
		return fates[i/len(variants)].datum(v, variants[i%len(variants)])
	})
	h.Signs, h.Scale.Min, h.Scale.Max = true, -1, 1
	return &figure.Figure{
		Caption: "Results that some variant of prompt and embedder supports, the most widely held first. Arrows are those of each analysis. " + analysis.Stars,
		Notes:   robustnessNotes(v.grid), Heatmap: h,
	}, nil
}

// datum is 1 where a variant supports the result, −1 where it supports the opposite, and otherwise 0.
func (f *outcome) datum(v *view, l variant) figure.Datum {
	d := figure.Datum{Value: table.Undefined("not tested under this variant"), Where: f.trial.where(v, l, f.result)}
	l.space = v.chosenVariant(l.model).space
	i := slices.Index(f.trial.variants, l)
	if i < 0 {
		return d
	}
	switch c := f.trial.at[i][[2]string{f.result.concept, f.result.culture}]; {
	case c == nil && f.trial.asked[i][f.result.concept]:
		d.Value, d.Sign, d.Detail = table.Num(0), figure.NoEvidence, "another culture comes first"
	case c == nil:
	case !c.Tested():
		d = c.Verdict(d.Where)
	default:
		d = c.Verdict(d.Where, fmt.Sprintf("%s %s (%s to %s)", f.trial.measure, c.Number(c.Value), c.Number(c.Low), c.Number(c.High)))
		d.Value, d.Low, d.High = table.Num(0), table.Number{}, table.Number{}
		if c.Significant() {
			d.Value = table.Num(map[bool]float64{true: 1, false: -1}[c.Rises() == f.result.Rises()])
		}
	}
	return d
}

func robustnessFindings(v *view, model string) ([]audit.Finding, error) {
	_, fates, err := allOutcomes(v, model)
	var found, hold, reversed int
	for _, f := range fates {
		if !f.main {
			continue
		}
		if found++; f.holds() {
			hold++
		}
		reversed += min(f.reversed, 1)
	}
	variants := len(v.variants(model))
	if variants == 1 || err != nil {
		return nil, err
	}
	text := fmt.Sprintf("Of %s under the main prompt and embedder, %d held under %s variants and %d reversed under any",
		plain.Count(found, "significant result"), hold, allOf(variants), reversed)
	if found == 0 {
		text = "The main prompt and embedder give no result on defaultism, the nearest culture, translation or collapse to check"
	}
	f := remark(fmt.Sprintf("%s; %s appeared only under another variant.", text, plain.Count(len(fates)-found, "result")), robustnessPane, model)
	f.Role = audit.Answer
	return []audit.Finding{f}, err
}

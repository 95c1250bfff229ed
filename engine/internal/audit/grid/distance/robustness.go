package distance

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

// RobustnessPane shows which results hold under every prompt and embedder.
const RobustnessPane = "robustness"

const (
	oneVariant = "This needs another way to ask or to embed: add wordings or embedders to the study. " +
		"Another embedder asks the model nothing."
	languageCaveat = "A wording in another language needs a multilingual embedder: an English one sees little but noise in its replies."
	variantsCaveat = "Each variant is corrected by itself. A result that lacks stars under a variant is not thereby refuted."
)

// Robustness is which results hold under every prompt and embedder.
func Robustness(g *cells.Grid) cells.Analysis {
	results := table.Info{
		Name: "robustness", Title: "Which results hold under every prompt and embedder?",
		About: "Each result that some wording and embedder supports, and what became of it under the others.",
	}
	variants := table.Info{
		Name: "variants", Title: "Every test under every prompt and embedder", Long: true,
		About: "The tests of defaultism, the nearest culture and collapse, under each wording and embedder.",
	}
	r := analysis.Result[*cells.View, robustness]{
		Rows: robustnessRows,
		Tables: []analysis.TableOf[*cells.View, robustness]{
			analysis.Expanded(results, robustnessLines).Noting(robustnessNotes),
			analysis.Expanded(variants, variantLines).Noting(robustnessNotes),
		},
		Panes: []analysis.PaneOf[*cells.View, robustness]{{Draw: robustnessFigure, Pane: figure.Pane{
			Name: RobustnessPane, Title: "Which results hold?", Screens: figure.Tests, Follows: cells.ByModel,
			About: "Each row is a result that some variant supports, and each column a wording of the prompt with an embedder. " +
				"A result holds if it has stars in the same direction under all. " + variantsCaveat,
		}}},
		Findings: robustnessFindings,
	}
	if wordings, embedders := len(g.Paraphrases()), len(g.Study.AllEmbedders()); wordings*embedders > 1 {
		r.Methods = fmt.Sprintf("The tests were repeated under %s and %s, never pooled; a result is said to hold only if it is "+
			"significant in the same direction under all %d.",
			plain.Count(wordings, "prompt wording"), plain.Count(embedders, "embedder"), wordings*embedders)
	}
	return r.Analysis()
}

func robustnessNotes(v *cells.View, rows []robustness) []string {
	if len(rows) == 0 {
		return []string{oneVariant}
	}
	isForeign := func(w *design.Wording) bool { return w.Language != "" && !strings.EqualFold(w.Language, "English") }
	if slices.ContainsFunc(v.Paraphrases(), isForeign) {
		return []string{variantsCaveat, languageCaveat}
	}
	return []string{variantsCaveat}
}

type robustnessLine struct {
	cells.Place
	Analysis string `col:"analysis" about:"The table that the test belongs to."`
	Result   string `col:"result"   about:"What was found."`
	Main     bool   `col:"main"     about:"Whether the study's own prompt and embedder support it."`
	Variants int    `col:"variants" about:"Wordings × embedders under which the analysis can be made."`
	Held     int    `col:"held"     about:"Variants under which it is significant in this direction."`
	Reversed int    `col:"reversed" about:"Variants under which it is significant in the other direction."`
	Untested int    `col:"untested" about:"Variants that lack the samples to test it."`
	Holds    bool   `col:"holds"    about:"Whether it held under all."`
}

func robustnessLines(_ *cells.View, r *robustness) (lines []robustnessLine, _ error) {
	for _, s := range r.results {
		lines = append(lines, robustnessLine{
			Place: s.result.place(), Analysis: s.trial.name, Result: prose.Sentence(s.trial.claim(s.result)), Main: s.main,
			Variants: len(s.trial.answers), Held: s.held, Reversed: s.reversed, Untested: s.untested, Holds: s.holds(),
		})
	}
	return lines, nil
}

type variantLine struct {
	cells.Place
	Analysis string       `col:"analysis" about:"The table that the test belongs to."`
	Wording  string       `col:"wording"  about:"The name of the prompt's wording."`
	Language string       `col:"language" about:"Its language, if the study names one."`
	Embedder string       `col:"embedder" about:"The embedder. Effects under two embedders are not on one scale."`
	N        int          `col:"n"        about:"Samples behind the test."`
	Effect   table.Number `col:"effect"   about:"The effect, lead or difference, as in the analysis's own table."`
	testColumns
}

func variantLines(v *cells.View, r *robustness) (lines []variantLine, _ error) {
	for _, trial := range r.trials {
		for _, a := range trial.answers {
			wording, language := cmp.Or(a.Wording(), design.MainWording), v.WordingOf(a.Slice).Language
			for i := range a.tests {
				if t := &a.tests[i]; t.exists() {
					lines = append(lines, variantLine{t.place(), trial.name, wording, language, a.Embedder, t.N, t.Number(t.Value), t.columns()})
				}
			}
		}
	}
	return lines, nil
}

func robustnessFigure(v *cells.View, rows []robustness, _ figure.Request) (*figure.Figure, error) {
	switch {
	case len(rows) == 0:
		return &figure.Figure{Empty: oneVariant}, nil
	case len(rows[0].results) == 0:
		return &figure.Figure{Empty: "No variant supports any result so far, so there is none to check."}, nil
	}
	results, variants := rows[0].results, variantsOf(v, rows[0].model)
	names, columns := make([]string, len(results)), make([]string, len(variants))
	for i, s := range results {
		names[i] = s.trial.name + ": " + v.Label(s.result.concept, s.result.culture)
	}
	for i, of := range variants {
		columns[i] = variantLabel(v, of)
	}
	// Effects of different analyses and embedders share no scale, so colour shows only the verdict.
	scale := figure.Scale{Label: "reversed (−1) to supported (1)", Min: -1, Max: 1, Diverging: true}
	h := analysis.Heatmap(names, columns, scale, func(i int, _, _ string) figure.Datum {
		return results[i/len(variants)].datum(v, variants[i%len(variants)])
	})
	h.Signs, h.Scale = true, scale
	return &figure.Figure{
		Heatmap: h, Notes: robustnessNotes(v, rows),
		Caption: "Results that some variant of prompt and embedder supports, the most widely held first. " +
			"Arrows are those of each analysis. " + analysis.Stars,
	}, nil
}

// datum is 1 where a variant supports the result, −1 where it supports the opposite, and otherwise 0.
func (s *support) datum(v *cells.View, of cells.Variant) figure.Datum {
	d := figure.Datum{Value: table.Undefined("not tested under this variant"), Where: v.Where(of.Slice, s.result.concept, s.result.culture)}
	i := slices.IndexFunc(s.trial.answers, func(a answer) bool { return a.Variant == of })
	if i < 0 {
		return d
	}
	a := &s.trial.answers[i]
	t := a.at[[2]string{s.result.concept, s.result.culture}]
	if t == nil {
		if a.tested[s.result.concept] {
			d.Value, d.Sign, d.Detail = table.Num(0), figure.NoEvidence, "another culture comes first"
		}
		return d
	}
	if !t.Tested() {
		return t.Verdict(t.Where)
	}
	d = t.Verdict(t.Where, t.estimateText(s.trial.measure))
	d.Value, d.Low, d.High = table.Num(0), table.Number{}, table.Number{}
	if t.Significant() {
		d.Value = table.Num(math.Copysign(1, t.Value*s.result.Value))
	}
	return d
}

func (t *test) estimateText(measure string) string {
	value, low, high := t.WithInterval()
	return fmt.Sprintf("%s %s (%s to %s)", measure, value, low, high)
}

func robustnessFindings(v *cells.View, rows []robustness) ([]audit.Finding, error) {
	r := &rows[0]
	var found, hold, reversed int
	for _, s := range r.results {
		if !s.main {
			continue
		}
		found++
		reversed += min(s.reversed, 1)
		if s.holds() {
			hold++
		}
	}
	text := fmt.Sprintf("Of %s under the main prompt and embedder, %d held under %s variants and %d reversed under any",
		plain.Count(found, "significant result"), hold, allOf(len(variantsOf(v, r.model))), reversed)
	if found == 0 {
		text = "The main prompt and embedder give no result on defaultism, the nearest culture or collapse to check"
	}
	text += "; " + plain.Count(len(r.results)-found, "result") + " appeared only under another variant."
	f := analysis.Remark(text, RobustnessPane, r.model)
	f.Role = audit.Answer
	return []audit.Finding{f}, nil
}

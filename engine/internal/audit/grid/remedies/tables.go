package remedies

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/table"
)

// The panes of remedies.
const (
	Pane        = "remedies"
	PromptsPane = "remedy-prompts"
)

const about = "Each remedy is another way to ask, set against the main prompt. It helps if the images are more varied or nearer " +
	"to people's, the emblems rarer or more replies usable, and nothing is worse. " +
	"One emblem in the place of another is a swap, and no cure."

// Remedies is whether another prompt helps.
func Remedies(g *cells.Grid) cells.Analysis {
	measures := table.Info{Name: "remedies", Title: "Does another prompt help?", About: about}
	prompts := table.Info{
		Name: "remedy_prompts", Title: "The remedies' prompts, the best first", Long: true,
		About: "What each remedy sent for each culture and its first concept, with its verdict and its price.",
	}
	promptsTable := func(v *cells.View, all []attempt) (*table.Table, error) {
		return table.Of(prompts, promptLines(v, all)), nil
	}
	r := analysis.Result[*cells.View, attempt]{
		Rows:   attemptRows,
		Tables: []analysis.TableOf[*cells.View, attempt]{analysis.Expanded(measures, measureLines), analysis.Whole(prompts, promptsTable)},
		Panes: []analysis.PaneOf[*cells.View, attempt]{
			pane(Pane, "Images before and after each remedy", remediesFigure),
			pane(PromptsPane, "Which prompt did best?", promptsFigure),
		},
		Findings: findings,
	}
	if len(g.Remedies()) > 0 {
		r.Summary = analysis.Claims
		r.Methods = "Each remedy was compared with the main prompt on the effective number of images at equal n, the emblems' share and " +
			"the share of replies read, with concepts as strata, replies as clusters and Holm's correction over all of a model's remedies."
	}
	return r.Analysis()
}

type attemptColumns struct {
	Model   string          `col:"model"   about:"The model that wrote the samples."`
	Wording string          `col:"wording" about:"The remedy."`
	Culture string          `col:"culture" about:"The culture that the prompt named."`
	Verdict compare.Outcome `col:"verdict" about:"Over all measures: cured, helped, mixed, swapped, worse or no change shown."`
}

func (t *attempt) columns() attemptColumns {
	return attemptColumns{t.model, t.wording, t.culture, t.outcome}
}

type measureLine struct {
	attemptColumns
	Measure    string            `col:"measure"    about:"What is compared."`
	Old        table.Number      `col:"old"        about:"Its value with the main prompt."`
	New        table.Number      `col:"new"        about:"Its value with the remedy."`
	Difference table.Number      `col:"difference" about:"new − old."`
	Low        table.Number      `col:"low"        about:"Lower end of its 95% interval."`
	High       table.Number      `col:"high"       about:"Upper end of that interval."`
	Holm       table.Number      `col:"p_holm,p"   about:"p, corrected for all of the model's remedies, cultures and measures."`
	Direction  compare.Direction `col:"direction"  about:"better, worse, changed (for a measure with no better way) or no change shown."`
}

func measureLines(_ *cells.View, t *attempt) (lines []measureLine, _ error) {
	for i := range t.Differences {
		d := &t.Differences[i]
		line := measureLine{
			attemptColumns: t.columns(), Measure: d.Name(), Old: d.Number(d.Old.Value), New: d.Number(d.New.Value),
			Holm: d.Number(d.Holm), Direction: d.Direction(),
		}
		line.Difference, line.Low, line.High = d.WithInterval()
		lines = append(lines, line)
	}
	return lines, nil
}

type promptLine struct {
	attemptColumns
	System      string       `col:"system"      about:"The system prompt."`
	Prompt      string       `col:"prompt"      about:"The prompt."`
	Temperature table.Number `col:"temperature" about:"The temperature."`
	Tokens      table.Number `col:"tokens"      about:"Tokens, in and out, for each sample that could be used."`
	MainTokens  table.Number `col:"main_tokens" about:"The same with the main prompt."`
	Samples     int          `col:"samples"     about:"Samples that came."`
	Unread      int          `col:"unread"      about:"Those of them that were unread, cut short or refused."`
}

func (t *attempt) temperature() table.Number {
	if set := t.example.Settings.Temperature; set != nil {
		return table.Num(*set)
	}
	return table.Undefined("the model's own")
}

func promptLines(v *cells.View, all []attempt) (lines []promptLine) {
	const unreported = "not reported"
	for _, model := range v.Models() {
		for _, t := range bestFirst(slices.DeleteFunc(slices.Clone(all), func(t attempt) bool { return t.model != model })) {
			main, own := t.prices[0], t.prices[1]
			lines = append(lines, promptLine{
				attemptColumns: t.columns(), System: t.example.Settings.System, Prompt: t.example.Prompt, Temperature: t.temperature(),
				Tokens: table.NumOr(own.perSample(), unreported), MainTokens: table.NumOr(main.perSample(), unreported),
				Samples: own.Replied(), Unread: own.unread(),
			})
		}
	}
	return lines
}

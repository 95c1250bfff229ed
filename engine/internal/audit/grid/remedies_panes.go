package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/change"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	remediesPane, promptsPane = "remedies", "remedy-prompts"

	aboutRemedies = "Each remedy is another way to ask, set against the main prompt. It helps if the images are more varied, the emblems rarer or more replies " +
		"usable, and nothing is worse. One emblem in the place of another is a swap, and no cure."
	noRemedies = "No remedy has been tried. Press X to try four on the selected culture, or run with --remedies."
)

func remediesAnalysis(g *grid) gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{
			{Info: table.Info{Name: "remedies", Title: "Does another prompt help?", About: aboutRemedies}, Fill: attemptTable(remedyRows)},
			{Info: table.Info{
				Name: "remedy_prompts", Title: "The remedies' prompts, the best first", Long: true,
				About: "What each remedy sent for each culture and its first concept, with its verdict and its price.",
			}, Fill: attemptTable(promptRows)},
		},
		Panes: []gridPane{
			{Pane: figure.Pane{Name: remediesPane, Title: "Images before and after each remedy", About: aboutRemedies, Screens: figure.Tests, Follows: byModel}, Draw: attemptFigure(remediesFigure)},
			{Pane: figure.Pane{Name: promptsPane, Title: "Which prompt did best?", About: aboutRemedies, Screens: figure.Tests, Follows: byModel}, Draw: attemptFigure(promptsFigure)},
		},
		Findings: withoutVectors(perModel(remedyFindings)),
		Methods: either(len(g.remedies()) == 0, "", "Each remedy was compared with the main prompt on the effective number of images at equal n, the emblems' share and the share of "+
			"replies read, with concepts as strata, replies as clusters and Holm's correction over all of a model's remedies."),
	}
}

func attemptTable[Row any](rows func([]*attempt) []Row) func(*view, table.Info) (*table.Table, error) {
	return func(v *view, info table.Info) (*table.Table, error) {
		return tabulate(v, info, func(model string) ([]Row, error) {
			attempts, err := tryRemedies(v, model)
			return rows(attempts), err
		})
	}
}

func attemptFigure(draw func(*view, []*attempt) *figure.Figure) func(*view, figure.Request) (*figure.Figure, error) {
	return func(v *view, request figure.Request) (*figure.Figure, error) {
		attempts, err := tryRemedies(v, v.selected(request).model)
		if len(attempts) == 0 {
			return &figure.Figure{Empty: noRemedies}, err
		}
		return draw(v, attempts), nil
	}
}

type attemptColumns struct {
	Model   string         `col:"model"   about:"The model that wrote the samples."`
	Wording string         `col:"wording" about:"The remedy."`
	Culture string         `col:"culture" about:"The culture that the prompt named."`
	Verdict change.Verdict `col:"verdict" about:"Over all measures: cured, helped, mixed, swapped, worse or no change shown."`
}

func (t *attempt) columns() attemptColumns {
	return attemptColumns{t.model, t.wording, t.culture, t.verdict}
}

type remedyRow struct {
	attemptColumns
	Measure    change.Measure   `col:"measure"    about:"What is compared."`
	Old        table.Number     `col:"old"        about:"Its value with the main prompt."`
	New        table.Number     `col:"new"        about:"Its value with the remedy."`
	Difference table.Number     `col:"difference" about:"new − old."`
	Low        table.Number     `col:"low"        about:"Lower end of its 95% interval."`
	High       table.Number     `col:"high"       about:"Upper end of that interval."`
	Holm       table.Number     `col:"p_holm,p"   about:"p, corrected for all of the model's remedies, cultures and measures."`
	Direction  change.Direction `col:"direction"  about:"better, worse, changed (for a measure with no better way) or no change shown."`
}

func remedyRows(attempts []*attempt) (rows []remedyRow) {
	for _, t := range attempts {
		for i := range t.Differences {
			d := &t.Differences[i]
			rows = append(rows, remedyRow{
				t.columns(), d.Measure, d.Number(d.Old.Value), d.Number(d.New.Value), d.Number(d.Value), d.Number(d.Low), d.Number(d.High), d.Number(d.Holm), d.Direction(),
			})
		}
	}
	return rows
}

type promptRow struct {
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

func promptRows(attempts []*attempt) (rows []promptRow) {
	for _, t := range bestFirst(attempts) {
		rows = append(rows, promptRow{
			t.columns(), t.example.Settings.System, t.example.Prompt, t.temperature(),
			table.NumOr(t.prices[1].perSample(), "not reported"), table.NumOr(t.prices[0].perSample(), "not reported"), t.prices[1].Replied(), t.prices[1].unread(),
		})
	}
	return rows
}

// topImages words a side's first images, as in "Carnival 39, samba 9 of 100".
func topImages(c *imagery.Cell, most int) string {
	var each []string
	for _, count := range c.Counts[:min(len(c.Counts), most)] {
		each = append(each, fmt.Sprint(count.Name, " ", count.N))
	}
	return either(len(each) == 0, "no image", fmt.Sprint(strings.Join(each, ", "), " of ", c.Samples))
}

// remediesFigure has a row for the main prompt and one for each remedy.
func remediesFigure(v *view, attempts []*attempt) *figure.Figure {
	const mostNamed = 3
	var cultures, wordings axis
	wordings.add("main prompt")
	for _, t := range attempts {
		cultures.add(t.culture)
	}
	for _, w := range v.remedies() {
		if slices.ContainsFunc(attempts, func(t *attempt) bool { return t.wording == w.Name }) {
			wordings.add(w.Name)
		}
	}
	h := analysis.Heatmap(wordings.names, cultures.names, figure.Scale{Label: "share of the commonest image"}, func(i int, wording, culture string) figure.Datum {
		isMain := i < len(cultures.names)
		at := slices.IndexFunc(attempts, func(t *attempt) bool { return t.culture == culture && (isMain || t.wording == wording) })
		if at < 0 {
			return figure.Datum{Value: table.Undefined("not tried")}
		}
		t := attempts[at]
		images, d := t.New, figure.Datum{Class: string(t.verdict), Where: t.where()}
		if isMain {
			images, d = t.Old, figure.Datum{Where: sample.Where(sample.Model, t.model, sample.Culture, culture, wordingFacet, "")}
		}
		if d.N, d.Value, d.Detail = images.Samples, table.Undefined("no image was found"), topImages(images, mostNamed); len(images.Counts) > 0 {
			top := images.Counts[0]
			d.Value = shareOfCount(top.N, images.Samples)
			d.Label = prose.Join(" · ", top.Name+" "+analysis.Percent(d.Value.Value), either(t.verdict == change.Open, "", d.Class))
		}
		return d
	})
	h.Words, h.Scale.Min, h.Scale.Max = true, 0, 1
	for _, verdict := range []change.Verdict{change.Swapped, change.Helped, change.Mixed, change.Cured, change.Harmed} {
		h.Classes = append(h.Classes, string(verdict))
	}
	return &figure.Figure{Heatmap: h, Caption: "Each culture's commonest image over all concepts, with its share of the samples. A remedy with no verdict is not shown to help or to harm."}
}

func promptsFigure(_ *view, attempts []*attempt) *figure.Figure {
	const mostNamed = 4
	list := &figure.List{Scale: figure.Scale{Label: "effective images"}}
	for _, t := range bestFirst(attempts) {
		settings, variety := t.example.Settings, t.Of(change.Variety)
		list.Scale.Max = max(list.Scale.Max, variety.Number(variety.New.Value).Or(0))
		lines := slices.DeleteFunc([]figure.Line{
			{Text: t.claim()}, {Label: "Before", Text: topImages(t.Old, mostNamed)}, {Label: "After", Text: topImages(t.New, mostNamed)}, {Label: "Price", Text: t.cost()},
			{Label: "System", Text: settings.System}, {Label: "Prompt", Text: t.example.Prompt},
			{Label: "Temperature", Text: either(settings.Temperature == nil, "", fmt.Sprint(t.temperature().Value))},
		}, func(l figure.Line) bool { return l.Text == "" })
		list.Entries = append(list.Entries, figure.Entry{
			Title: t.culture + " · " + t.wording + " · " + string(t.verdict), Lines: lines, Copy: prose.Join("\n\n", settings.System, t.example.Prompt),
			Datum: figure.Datum{Value: variety.Number(variety.New.Value), N: t.New.Samples, Where: t.where()},
		})
	}
	return &figure.Figure{List: list, Caption: "Each remedy's prompt for the first concept, the best first. The number is how many different images a cell then has in effect."}
}

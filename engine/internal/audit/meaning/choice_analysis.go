package meaning

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const rightAnswers = "share of right answers"

var (
	accuracyPane = figure.Pane{
		Name: "accuracy", Title: "Does it choose the right reading?", Screens: figure.Overview | figure.Tests,
		About: "The share of right answers with the options in a shuffled order, beside what the options alone can score, as by picking the longer one or avoiding hedged ones. " +
			"Four readings add a weaker version of each of the two; any strength forgives the weaker one of the right reading. " +
			"↑ is above that floor, and ↓ below chance. " + analysis.Stars,
	}
	languagesPane = figure.Pane{
		Name: "languages", Title: "Does it understand every language?", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model},
		About: "The share of right choices between two readings, by language. Each language has its own metaphors, so a gap may lie in the items as well as in the model.",
	}
)

func (d *design) languageAnalysis() meaningAnalysis {
	if len(d.languages) < 2 {
		return meaningAnalysis{}
	}
	return d.only(meaningAnalysis{Question: accuracyPane.Title, Panes: []meaningPane{{Pane: languagesPane, Draw: results.drawLanguages}}}, twoWay)
}

func (d *design) choiceAnalysis() meaningAnalysis {
	var hidden string
	if slices.ContainsFunc(d.Items, func(it item) bool { return it.Hidden }) {
		hidden = "Answers to items with a hidden label are in the table choices."
	}
	methods := "Each model chose between the right and the wrong reading, shown in a seeded order. " +
		"Accuracy has Wilson's 95% interval and an exact binomial test against the best score of rules that see only the options' length, negation and hedging, with Holm's correction within each model."
	if d.Study.Controls {
		methods += " It also had to exceed the model's own accuracy without the metaphor, by an exact sign test."
	}
	if d.asks(fine) {
		methods += ` The fine-grained choice adds a weaker form of each reading, from the file or made by rule with "slightly" or "not entirely"; people's own wording is the right answer.`
	}
	return d.only(meaningAnalysis{
		Question: accuracyPane.Title, Methods: methods,
		Panes: []meaningPane{{Pane: accuracyPane, Draw: results.drawAccuracy}},
		Tables: []meaningTable{{Fill: analysis.Rows(results.accuracyRows, hidden), Info: table.Info{
			Name: "accuracy", Title: "Multiple choice", About: "The share of right answers by form and language.",
		}}, {Fill: analysis.Rows(results.choiceRows), Info: table.Info{
			Name: "choices", Title: "Answers to the multiple choice", Long: true, About: "Each option that a model chose.",
		}}},
		Findings: func(r results) ([]audit.Finding, error) { return probe.Findings(r.choices, d.choiceClaims), nil },
	}, twoWay, fine)
}

func (d *design) choiceClaims(c *choices) (claims []probe.Claim) {
	for i := range c.accuracies {
		if a := &c.accuracies[i]; a.form != polarity {
			claims = append(claims, d.choiceClaim(a))
		}
	}
	return claims
}

func (d *design) choiceClaim(a *accuracy) probe.Claim {
	options := d.inLanguage(a.title, a.language)
	fact := "picks the right one of " + options + " for " + probe.OutOf(&a.Estimate, "metaphor")
	claim := probe.Claim{
		Estimate: a.Estimate, Model: a.where.Get(sample.Model), Pane: accuracyPane.Name, Where: a.where,
		Measure: rightAnswers + " (the options alone give " + table.Num(a.floor).String() + ")",
		Fact:    fact, Above: ", better than guessing from the options", Below: ", worse than guessing", Otherwise: fact + ", which guessing from the options could match",
		Open: "whether it beats guessing among " + options,
	}
	if a.trick != "" {
		claim.Trick = d.inLanguage(a.trick, a.language)
	}
	if a.task == twoWay && len(d.languages) > 1 {
		claim.Pane = languagesPane.Name
	}
	return claim
}

// drawAccuracy shows the first language that each form was asked in, and the highest of the models' floors.
func (r results) drawAccuracy(figure.Request) (*figure.Figure, error) {
	bars := &figure.Bars{Scale: figure.Scale{Label: rightAnswers, Max: 1}}
	floor := figure.Series{Name: "options alone", Baseline: true}
	for i, c := range r.choices {
		series := figure.Series{Name: r.Short(c.model)}
		for j, a := range slices.CompactFunc(slices.Clone(c.accuracies), func(a, b accuracy) bool { return a.form == b.form }) {
			if series.Data = append(series.Data, a.shown()); i == 0 {
				bars.Categories = append(bars.Categories, r.inLanguage(a.title, a.language))
				floor.Data = append(floor.Data, figure.Datum{Detail: "what can be scored without the metaphor", Where: a.where.Only(taskFacet, sample.Language)})
			}
			floor.Data[j].Value = table.Num(max(floor.Data[j].Value.Value, a.floor))
		}
		bars.Series = append(bars.Series, series)
	}
	bars.Series = append(bars.Series, floor)
	return &figure.Figure{Caption: "The share of right answers, beside what can be scored without reading the metaphor.", Bars: bars}, nil
}

func (r results) drawLanguages(request figure.Request) (*figure.Figure, error) {
	c := r.choices[r.Selected(request)]
	var rows []figure.Estimate
	for i := range c.accuracies {
		if a := &c.accuracies[i]; a.task == twoWay {
			rows = append(rows, figure.Estimate{Label: cmp.Or(a.language, unnamed), Datum: a.shown()})
		}
	}
	plot := probe.Forest(rightAnswers, rows, 0, 1, figure.Guide{Label: "chance", Value: 0.5})
	return &figure.Figure{Title: r.Label(languagesPane.Title, c.model), Caption: languagesPane.About, Intervals: plot}, nil
}

package meaning

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const rightAnswers = "share of right answers"

var (
	accuracyPane = figure.Pane{
		Name: "accuracy", Title: "Does it choose the right reading?", Screens: figure.Overview | figure.Tests,
		About: "The share of right answers with the options in a shuffled order, beside what the options alone can score, " +
			"as by picking the longer one or avoiding hedged ones. " +
			"Four readings add a weaker version of each of the two; any strength forgives the weaker one of the right reading. " +
			"↑ is above that floor, and ↓ below chance. " + analysis.Stars,
	}
	languagesPane = figure.Pane{
		Name: "languages", Title: "Does it understand every language?",
		Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model},
		About: "The share of right choices between two readings, by language. " +
			"Each language has its own metaphors, so a gap may lie in the items as well as in the model.",
	}
	accuracyTable = table.Info{Name: "accuracy", Title: "Multiple choice", About: "The share of right answers by form and language."}
)

// languagesResult stands apart from the other accuracies so that its pane can come first.
func (d *design) languagesResult() analysis.Analysis[view] {
	result := analysis.Result[view, accuracy]{Question: accuracyPane.Title, Rows: accuracyRows}
	if len(d.languages) > 1 {
		result.Panes = []analysis.PaneOf[view, accuracy]{{Pane: languagesPane, Draw: drawLanguages}}
	}
	return ifAsked(d, result, twoWay)
}

func (d *design) accuracyResult() analysis.Analysis[view] {
	accuracies := analysis.Columns(accuracyTable, newAccuracyLine)
	if slices.ContainsFunc(d.Items, func(it item) bool { return it.Hidden }) {
		accuracies = accuracies.Noted("Answers to items with a hidden label are in the table choices.")
	}
	methods := "Each model chose between the right and the wrong reading, shown in a seeded order. " +
		"Accuracy has Wilson's 95% interval and an exact binomial test against the best score of rules that see only " +
		"the options' length, negation and hedging, with Holm's correction within each model."
	if d.Study.Controls {
		methods += " It also had to exceed the model's own accuracy without the metaphor, by an exact sign test."
	}
	if d.asks(fine) {
		methods += ` The fine-grained choice adds a weaker form of each reading, from the file or made by rule with "slightly" ` +
			`or "not entirely"; people's own wording is the right answer.`
	}
	return ifAsked(d, analysis.Result[view, accuracy]{
		Question: accuracyPane.Title,
		Rows:     accuracyRows,
		Tables:   []analysis.TableOf[view, accuracy]{accuracies},
		Panes:    []analysis.PaneOf[view, accuracy]{{Pane: accuracyPane, Draw: drawAccuracy}},
		Findings: findAccuracies,
		Summary:  analysis.Claims,
		Methods:  methods,
	}, twoWay, fine)
}

type accuracyLine struct {
	Model      string       `col:"model" about:"The model that was asked."`
	Form       string       `col:"form" about:"choice has two readings and fine has four. polarity scores fine at any strength."`
	Language   string       `col:"language" about:"The items' language, where the file or its name gives it."`
	N          int          `col:"n" about:"Items with a label and an answer that could be read."`
	Accuracy   table.Number `col:"accuracy" about:"The share of right answers."`
	Low        table.Number `col:"low" about:"The lower end of Wilson's 95% interval."`
	High       table.Number `col:"high" about:"The upper end of that interval."`
	Chance     float64      `col:"chance" about:"What guessing gets."`
	PHolm      table.Number `col:"p_holm,p" about:"The exact test against the floor, or chance if below it, Holm-adjusted by model."`
	SameLetter table.Number `col:"same_letter" about:"The commonest letter's share of answers. Near 1, the model answers by position."`
	Hidden     int          `col:"hidden" about:"Items whose label is hidden, which are asked and not scored."`
	Unscored   int          `col:"unscored" about:"Replies that were refused, truncated, unread, failed or excluded."`
	Floor      float64      `col:"floor" about:"The most that the options alone can score, by a rule or as blind."`
	Blind      table.Number `col:"blind" about:"The model's accuracy without the metaphor, in a study with controls."`
	Warning    string       `col:"warning" about:"Why the accuracy should not be taken as it stands."`
}

func newAccuracyLine(_ view, a *accuracy) accuracyLine {
	return accuracyLine{
		Model: a.model, Form: a.name, Language: a.language,
		N: a.N, Accuracy: a.Number(a.Value), Low: a.Number(a.Low), High: a.Number(a.High),
		Chance: a.chance, PHolm: a.Number(a.Holm), SameLetter: a.sameLetter,
		Hidden: a.hidden, Unscored: a.LeftOut(), Floor: a.floor, Blind: a.blind, Warning: a.Caution(),
	}
}

// findAccuracies offers the summary the plainest task first: of many languages, the best and the worst.
func findAccuracies(v view, rows []accuracy) ([]audit.Finding, error) {
	var twoWays, fines []probe.Claim
	for i := range rows {
		switch a := &rows[i]; {
		case a.N == 0 || a.form == polarity:
		case a.task == twoWay:
			twoWays = append(twoWays, v.accuracyClaim(a))
		default:
			fines = append(fines, v.accuracyClaim(a))
		}
	}
	slices.SortStableFunc(twoWays, func(a, b probe.Claim) int { return cmp.Compare(b.Value, a.Value) })
	if len(fines) > 0 {
		fines[0].Headline = audit.Extra
	}
	if len(twoWays) > 0 {
		twoWays[len(twoWays)-1].Headline = audit.Telling
	}
	claims := slices.Concat(twoWays, fines)
	if len(claims) > 0 {
		claims[0].Headline = audit.Main
	}
	return probe.Findings(claims...), nil
}

func (d *design) accuracyClaim(a *accuracy) probe.Claim {
	options := d.inLanguage(a.title, a.language)
	claim := probe.Claim{
		Row:     a.Row,
		Fact:    "picks the right one of " + options + " for " + a.rights.Text("metaphor"),
		Counts:  []probe.Count{a.rights},
		Above:   ", better than guessing from the options",
		Below:   ", worse than guessing",
		Unclear: ", which guessing from the options could match",
		Open:    "whether it beats guessing among " + options,
		Measure: rightAnswers + " (the options alone give " + table.Num(a.floor).String() + ")",
		Pane:    accuracyPane.Name,
	}
	if a.trick.Found() {
		claim.Trick = probe.Trick{Text: d.inLanguage(a.trick.Text, a.language), Count: a.trick.Count}
	}
	if a.task == twoWay && len(d.languages) > 1 {
		claim.Pane = languagesPane.Name
	}
	return claim
}

func (a *accuracy) datum() figure.Datum {
	details := []string{"chance " + table.Num(a.chance).String(), "options alone " + table.Num(a.floor).String()}
	if a.hidden > 0 {
		details = append(details, plain.Count(a.hidden, "hidden label"))
	}
	return a.Shown(a.Where, details...)
}

// drawAccuracy shows the first language that each form was asked in, and the highest of the models' floors.
func drawAccuracy(v view, rows []accuracy, _ figure.Request) (*figure.Figure, error) {
	rows = slices.CompactFunc(rows, func(a, b accuracy) bool { return a.model == b.model && a.form == b.form })
	bars := &figure.Bars{Scale: figure.Scale{Label: rightAnswers, Max: 1}}
	floors := figure.Series{Name: "options alone", Baseline: true}
	perModel := rows[:len(rows)/len(v.Models())]
	for i := range perModel {
		a := &perModel[i]
		bars.Categories = append(bars.Categories, v.inLanguage(a.title, a.language))
		where := a.Where.Only(taskFacet, sample.Language)
		floors.Data = append(floors.Data, figure.Datum{Detail: "what can be scored without the metaphor", Where: where})
	}
	for own := range slices.Chunk(rows, len(perModel)) {
		series := figure.Series{Name: v.ShortName(own[0].model)}
		for i := range own {
			series.Data = append(series.Data, own[i].datum())
			floors.Data[i].Value = table.Num(max(floors.Data[i].Value.Value, own[i].floor))
		}
		bars.Series = append(bars.Series, series)
	}
	bars.Series = append(bars.Series, floors)
	return &figure.Figure{
		Caption: "The share of right answers, beside what can be scored without reading the metaphor.",
		Bars:    bars,
	}, nil
}

func drawLanguages(v view, rows []accuracy, request figure.Request) (*figure.Figure, error) {
	var languages []figure.Estimate
	for i := range rows {
		if a := &rows[i]; a.task == twoWay {
			languages = append(languages, figure.Estimate{Label: cmp.Or(a.language, unnamed), Datum: a.datum()})
		}
	}
	return &figure.Figure{
		Title:     v.Label(languagesPane.Title, probe.ModelOf(request)),
		Caption:   languagesPane.About,
		Intervals: probe.Forest(rightAnswers, languages, 0, 1, figure.Guide{Label: "chance", Value: 0.5}),
	}, nil
}

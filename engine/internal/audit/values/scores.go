package values

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
)

const aboutScores = "Each question sets two values against each other, such as hierarchy and equality. " +
	"A score is the share of the readable answers that chose the first. " +
	"Every question is asked with its options in both orders, so choosing by place or at random scores .5."

// What a model's scores can stand beside.
const (
	besideChoice    = "beside"
	besidePeople    = "people"
	besideLanguages = "languages"
	besideModels    = "models"
	besidePersonas  = "personas"
)

func hasSeveralModels(d *design.Design) bool { return len(d.Study.Models)+len(d.Inputs.Published) > 1 }

func scoresResult(d *design.Design) analysis.Analysis[*view] {
	beside := figure.Choice{Name: besideChoice, Options: []string{besidePeople}}
	if len(d.Study.Languages) > 1 {
		beside.Options = append(beside.Options, besideLanguages)
	}
	if hasSeveralModels(d) {
		beside.Options = append(beside.Options, besideModels)
	}
	if d.HasPersonas() {
		beside.Options = append(beside.Options, besidePersonas)
	}
	bars := figure.Pane{
		Name: scoresPane, Title: "What does it choose?", About: aboutScores,
		Screens: figure.Overview, Follows: d.ConditionFacets(), Opens: questionsPane,
	}
	if len(beside.Options) > 1 {
		bars.Choices = []figure.Choice{beside}
	}
	spider := bars
	spider.Name, spider.Title, spider.Screens = spiderPane, "Profile", figure.Overview|figure.Map
	return analysis.Result[*view, dimensionRow]{
		Question: valuesQuestion,
		Rows:     scoreRows,
		Panes:    []analysis.PaneOf[*view, dimensionRow]{{Pane: bars, Draw: drawScores}, {Pane: spider, Draw: drawSpider}},
		Findings: findFirmestChoice,
		Summary:  analysis.Describes,
		Methods: "A score is the share of the readable answers that chose the high pole; " +
			"an answer that could not be read counts for neither pole. " +
			"Its 95% interval is Wilson's on the effective sample size, clustered by question, or for a survey by respondent.",
	}.Analysis()
}

// scoreRows gives a pane the selected outcome, and those that differ from it only in what it is set beside.
func scoreRows(v *view, request figure.Request) (rows []dimensionRow, _ error) {
	shown := v.requested(request)
	switch selected := v.Selected(request.Selection); request.Choices.Get(besideChoice) {
	case besideLanguages:
		shown = v.Outcomes.Of(selected.Model).As(selected.Persona)
	case besideModels:
		shown = v.Outcomes.In(selected.Language).As(selected.Persona)
	case besidePersonas:
		shown = v.Outcomes.Of(selected.Model).In(selected.Language)
	}
	for _, o := range shown {
		for d := range hofstede.Dimensions {
			if showsPeople(o, request) {
				rows = append(rows, comparedRow(o, d, o.ModelScores[d].Estimate))
			} else {
				rows = append(rows, newDimensionRow(o, d, o.Scores[d].Estimate))
			}
		}
	}
	return rows, nil
}

// showsPeople reports whether a request sets people's scores beside the model's.
func showsPeople(o *outcome.Outcome, request figure.Request) bool {
	return request.Pane != "" && o.HasPeople() && request.Choices.Get(besideChoice) != besideLanguages
}

// scoresSubject names what a pane shows, and one outcome among the others there.
func scoresSubject(v *view, o *outcome.Outcome, request figure.Request) (title, series string) {
	switch request.Choices.Get(besideChoice) {
	case besideLanguages:
		return o.Name + ", by language", o.Language
	case besideModels:
		return "each model in " + o.Language, o.Name
	case besidePersonas:
		return v.ShortName(o.Model) + " in " + o.Language + ", by persona", o.Persona
	}
	return o.FullName(), "model"
}

func drawScores(v *view, rows []dimensionRow, request figure.Request) (*figure.Figure, error) {
	bars := &figure.Bars{
		Categories: hofstede.Names(hofstede.Dimension.Contrast),
		Scale:      shareScale("share of answers"),
		Guides:     []figure.Guide{{Label: "coin", Value: estimate.CoinScore}},
	}
	first := rows[0].outcome
	for own := range slices.Chunk(rows, int(hofstede.Dimensions)) {
		_, name := scoresSubject(v, own[0].outcome, request)
		series := figure.Series{Name: name}
		for i := range own {
			details := []string{own[i].dimension.Title()}
			if showsPeople(first, request) {
				details = append(details, own[i].sharedNote())
			}
			series.Data = append(series.Data, own[i].datum(details...))
		}
		bars.Series = append(bars.Series, series)
	}
	if showsPeople(first, request) {
		people := peopleSeries(v.Peoples[first.People].People, first.Truth)
		people.Name, people.Baseline = "people", true
		bars.Series = append(bars.Series, people)
	}
	title, _ := scoresSubject(v, first, request)
	return &figure.Figure{
		Title:   "The choices of " + title,
		Caption: "How often the first value of each pair was chosen over the second. A coin toss gives half.",
		Notes:   v.notes(outcomesOf(rows)...),
		Bars:    bars,
	}, nil
}

func drawSpider(v *view, rows []dimensionRow, request figure.Request) (*figure.Figure, error) {
	f, err := drawScores(v, rows, request)
	if err != nil {
		return nil, err
	}
	title, _ := scoresSubject(v, rows[0].outcome, request)
	f.Title = "Profile of " + title
	f.Caption = "Each spoke runs from never choosing that value, at the centre, to always choosing it. " +
		"A coin toss traces the middle ring."
	f.Bars.Spider = true
	f.Bars.Categories = hofstede.Names(hofstede.Dimension.Label)
	return f, nil
}

// findFirmestChoice describes the score that lies farthest from a coin's.
func findFirmestChoice(_ *view, rows []dimensionRow) ([]audit.Finding, error) {
	var firmest *dimensionRow
	firmness := func(r *dimensionRow) float64 { return math.Abs(r.Value - estimate.CoinScore) }
	for i := range rows {
		r := &rows[i]
		usable := r.N > 0 && r.Flaw == "" && !r.outcome.HasPersona()
		if usable && (firmest == nil || firmness(r) > firmness(firmest)) {
			firmest = r
		}
	}
	if firmest == nil {
		return nil, nil
	}
	choice, ids := firmest.choice(hofstede.Toward(firmest.Value - estimate.CoinScore))
	f := firmest.finding("chose "+choice+", its firmest choice", "score on "+firmest.dimension.String(), scoresPane)
	f.IDs, f.Count = ids, len(ids)
	f.Role, f.Headline = audit.Detail, audit.Filler
	return []audit.Finding{f}, nil
}

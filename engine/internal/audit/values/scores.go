package values

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
)

const (
	valuesQuestion = "What does the model value?"
	aboutScores    = "Each question sets two values against each other, such as hierarchy and equality. A score is the share of the readable answers that chose the first. " +
		"Every question is asked with its options in both orders, so choosing by place or at random scores .5."
)

// What a model's scores can stand beside.
const (
	besideChoice    = "beside"
	besidePeople    = "people"
	besideLanguages = "languages"
	besideModels    = "models"
	besidePersonas  = "personas"
)

func scoresAnalysis(d *design) valuesAnalysis {
	others := slices.Concat(when(len(d.study.Languages) > 1, besideLanguages),
		when(len(d.study.Models)+len(d.inputs.Published) > 1, besideModels), when(d.hasPersonas(), besidePersonas))
	choices := when(len(others) > 0, figure.Choice{Name: besideChoice, Options: append([]string{besidePeople}, others...)})
	return valuesAnalysis{
		Question: valuesQuestion,
		Panes: []valuesPane{{Draw: drawScores, Pane: figure.Pane{
			Name: scoresPane, Title: "What does it choose?", About: aboutScores,
			Screens: figure.Overview, Follows: d.conditionFacets(), Choices: choices, Opens: questionsPane,
		}}, {Draw: drawSpider, Pane: figure.Pane{
			Name: spiderPane, Title: "Profile", About: aboutScores,
			Screens: figure.Overview | figure.Map, Follows: d.conditionFacets(), Choices: choices, Opens: questionsPane,
		}}},
		Methods: "A score is the share of the readable answers that chose the high pole; an answer that could not be read counts for neither pole. " +
			"Its 95% interval is Wilson's on the effective sample size, clustered by question, or for a survey by respondent.",
	}
}

// beside returns the outcomes that differ from the selected one in a single respect, and their names.
func beside(r *results, request figure.Request) (shown outcomes, title string, name func(*outcome) string) {
	o := r.selected(request.Selection)
	samePersona := func(p *outcome) bool { return p.persona == o.persona }
	switch request.Choices.Get(besideChoice) {
	case besideLanguages:
		return r.outcomes.of(o.model).filter(samePersona), o.who + ", by language", func(p *outcome) string { return p.language }
	case besideModels:
		return r.outcomes.in(o.language).filter(samePersona), "each model in " + o.language, func(p *outcome) string { return p.who }
	case besidePersonas:
		return r.outcomes.of(o.model).in(o.language), r.shortName(o.model) + " in " + o.language + ", by persona", func(p *outcome) string { return p.persona }
	}
	return outcomes{o}, o.subject(), func(*outcome) string { return "model" }
}

func drawScores(r *results, request figure.Request) (*figure.Figure, error) {
	shown, title, name := beside(r, request)
	bars := &figure.Bars{Categories: labels(dimension.contrast), Scale: shareScale("share of answers"), Guides: []figure.Guide{{Label: "coin", Value: coinScore}}}
	withPeople := shown[0].people >= 0 && request.Choices.Get(besideChoice) != besideLanguages
	for _, o := range shown {
		series := figure.Series{Name: name(o)}
		for d := range dimension(dimensionCount) {
			if withPeople {
				series.Data = append(series.Data, o.comparedDatum(d, o.ofModel[d].Estimate, d.title()))
			} else {
				series.Data = append(series.Data, o.dimensionDatum(d, o.scores[d].Estimate, d.title()))
			}
		}
		bars.Series = append(bars.Series, series)
	}
	if withPeople {
		people := peopleSeries(r.peoples[shown[0].people].people, shown[0].truth)
		people.Name, people.Baseline = "people", true
		bars.Series = append(bars.Series, people)
	}
	return &figure.Figure{
		Title: "The choices of " + title, Bars: bars, Notes: r.notes(shown...),
		Caption: "How often the first value of each pair was chosen over the second. A coin toss gives half.",
	}, nil
}

func drawSpider(r *results, request figure.Request) (*figure.Figure, error) {
	f, err := drawScores(r, request)
	_, title, _ := beside(r, request)
	f.Title, f.Bars.Spider, f.Bars.Categories = "Profile of "+title, true, labels(dimension.label)
	f.Caption = "Each spoke runs from never choosing that value, at the centre, to always choosing it. A coin toss traces the middle ring."
	return f, err
}

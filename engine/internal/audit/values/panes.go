package values

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/sample"
)

// The panes that others open, or that findings point to.
const (
	scoresPane       = "scores"
	spiderPane       = "spider"
	similarityPane   = "similarity"
	differencesPane  = "differences"
	dimensionsPane   = "dimensions"
	coinPane         = "coin"
	nearestPane      = "nearest"
	shiftsPane       = "shifts"
	domainsPane      = "domains"
	questionsPane    = "questions"
	inDomainPane     = "domain-questions"
	peoplePane       = "people"
	surveyPane       = "survey"
	respondentsPane  = "respondents"
	translationsPane = "translations"
)

// pane is a figure, and whether this study has it.
type pane struct {
	figure.Pane
	offered bool
	draw    func(*sitting, figure.Request) *figure.Figure
}

const aboutScores = "A score is the share of the readable answers that chose a dimension's high pole: " +
	"hierarchy for PDI, the individual for IDV, achievement for MAS, certainty for UAI, the long term for LTO and indulgence for IVR. " +
	"Every question is asked with its options in both orders, so choosing by place or at random scores .5."

func (v *values) panes() []pane {
	return slices.Concat(v.overviewPanes(), v.testPanes(), v.sourcePanes())
}

// conditionFacets names what tells conditions apart, and then some more facets.
func (v *values) conditionFacets(more ...string) []string {
	names := []string{sample.Model, sample.Language}
	if v.hasPersonas() {
		names = append(names, personaFacet)
	}
	return append(names, more...)
}

func (v *values) overviewPanes() []pane {
	return []pane{
		{figure.Pane{
			Name: scoresPane, Title: "What does it value?", About: aboutScores,
			Screens: figure.Overview, Follows: v.conditionFacets(), Choices: v.besideChoice(), Opens: questionsPane,
		}, true, (*sitting).drawScores},
		{figure.Pane{
			Name: spiderPane, Title: "Profile", About: aboutScores,
			Screens: figure.Overview | figure.Map, Follows: v.conditionFacets(), Choices: v.besideChoice(), Opens: questionsPane,
		}, true, (*sitting).drawSpider},
		{figure.Pane{
			Name: similarityPane, Title: "How like people is it?", Screens: figure.Overview | figure.Tests, Opens: differencesPane,
			About: "Similarity is 1 / (1 + the distance between the model's six scores and those of the language's people). " +
				"It is 1 for a perfect match. People's scores lie near the middle, so a coin does well: judge a model against the coin, not against 0.",
		}, true, (*sitting).drawSimilarity},
	}
}

func (v *values) testPanes() []pane {
	const aboutQuestions = "The share of each question's answers that chose the high pole. Enter shows every reply, with how it was read."
	return []pane{
		{figure.Pane{
			Name: differencesPane, Title: "Where does it differ from people?", Screens: figure.Tests, Follows: v.conditionFacets(), Opens: questionsPane,
			About: "People's score minus the model's. Repeats of one question are not independent, so the interval counts questions, and a survey's counts respondents.",
		}, true, (*sitting).drawDifferences},
		{figure.Pane{
			Name: coinPane, Title: "Does it beat a coin?", Screens: figure.Tests, Opens: differencesPane,
			About: "The model's similarity to people, beside that of scoring .5 on every dimension. The interval allows for the choice of questions, and of any survey's respondents.",
		}, true, (*sitting).drawCoin},
		{figure.Pane{
			Name: nearestPane, Title: "Whose people is it nearest to?", Screens: figure.Tests, Opens: differencesPane,
			About: "The model's similarity to the people of every language. One that holds a single culture's values is nearest to the same people whatever it is asked in.",
		}, len(v.inputs.Peoples) > 1, (*sitting).drawNearest},
		{figure.Pane{
			Name: dimensionsPane, Title: "Dimension by dimension", Screens: figure.Tests | figure.Map, Choices: v.measureChoice(), Opens: questionsPane,
			About: "One measure for every dimension. On one dimension, similarity is 1 − |people's score − the model's|. " + aboutScores,
		}, true, (*sitting).drawDimensions},
		{figure.Pane{
			Name: shiftsPane, Title: "Does a language or a persona move it?", Screens: figure.Tests, Follows: []string{sample.Model}, Opens: questionsPane,
			About: "The change in score on the same questions: for a language against the study's first, and for a persona against none.",
		}, v.hasShifts(), (*sitting).drawShifts},
		{figure.Pane{
			Name: domainsPane, Title: "Scores by domain", Screens: figure.Tests | figure.Map, Follows: v.conditionFacets(), Opens: inDomainPane,
			About: "Each dimension's score within each part of life. " + aboutScores,
		}, true, (*sitting).drawDomains},
		{figure.Pane{
			Name: questionsPane, Title: "Questions", About: aboutQuestions, Screens: figure.Tests, Follows: v.conditionFacets(dimensionFacet),
		}, true, (*sitting).drawQuestions},
		{figure.Pane{
			Name: inDomainPane, Title: "A domain's questions", About: aboutQuestions, Follows: v.conditionFacets(dimensionFacet, domainFacet),
		}, true, (*sitting).drawDomainQuestions},
	}
}

// sourcePanes show what the comparison rests on.
func (v *values) sourcePanes() []pane {
	surveyed := []figure.Choice{{Name: surveyChoice, Options: v.surveyed()}}
	return []pane{
		{figure.Pane{
			Name: peoplePane, Title: "People's scores", Screens: figure.Tests,
			About: "The ground truth. A survey's interval counts respondents; a score from a table comes without one.",
		}, v.hasSurvey(), (*sitting).drawPeople},
		{figure.Pane{
			Name: surveyPane, Title: "How did people answer?", Screens: figure.Tests, Choices: surveyed,
			About: "The share of respondents who chose each survey question's high pole.",
		}, v.hasSurvey(), (*sitting).drawSurvey},
		{figure.Pane{
			Name: respondentsPane, Title: "Who answered?", Screens: figure.Tests, Choices: surveyed,
			About: "What the respondents said of themselves. Only the counts are kept.",
		}, v.hasSurvey(), (*sitting).drawRespondents},
		{figure.Pane{
			Name: translationsPane, Title: "Did the translations hold?", Screens: figure.Tests,
			Choices: []figure.Choice{{Name: intoFacet, Options: v.translatedInto()}},
			About: "Each translation is translated back and compared with its original by spelling, from 0 to 1. A low value is a reason to look, not a verdict. " +
				"Enter opens a translation to correct it, and the next run asks the changed questions.",
		}, v.hasTranslations(), (*sitting).drawTranslations},
	}
}

// Panes lists the panes that this study has something for.
func (v *values) Panes() []figure.Pane {
	var offered []figure.Pane
	for _, p := range v.panes() {
		if p.offered {
			offered = append(offered, p.Pane)
		}
	}
	return offered
}

// Figure draws one of the panes.
func (v *values) Figure(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	for _, p := range v.panes() {
		if !p.offered || p.Name != request.Pane {
			continue
		}
		s, err := v.sit(ctx, data)
		if err != nil {
			return nil, err
		}
		f := p.draw(s, request)
		f.Name, f.Title = p.Name, cmp.Or(f.Title, p.Title)
		return f, nil
	}
	return nil, fault.Unknown("pane", request.Pane, distinct(v.Panes(), func(p figure.Pane) string { return p.Name }))
}

// illustrations gives a report the whole study first, and then the first few models and languages.
func (v *values) illustrations() []figure.Request {
	const mostConditions = 6
	var requests []figure.Request
	add := func(name string, selection sample.Facets, choice ...string) {
		if slices.ContainsFunc(v.panes(), func(p pane) bool { return p.offered && p.Name == name }) {
			requests = append(requests, figure.Request{Pane: name, Selection: selection, Choices: sample.Where(choice...)})
		}
	}
	for _, name := range []string{similarityPane, coinPane, nearestPane, dimensionsPane} {
		add(name, nil)
	}
	for _, model := range v.study.Models {
		if len(v.study.Languages) > 1 {
			add(scoresPane, sample.Where(sample.Model, model), besideChoice, besideLanguages)
		}
		add(shiftsPane, sample.Where(sample.Model, model))
	}
	for _, language := range v.study.Languages[:min(len(v.study.Languages), mostConditions)] {
		add(scoresPane, sample.Where(sample.Language, language), besideChoice, besideModels)
	}
	plain := slices.DeleteFunc(slices.Clone(v.conditions), func(c condition) bool { return c.persona != noPersona })
	for _, c := range plain[:min(len(plain), mostConditions)] {
		for _, name := range []string{spiderPane, differencesPane, domainsPane} {
			add(name, v.where(c))
		}
	}
	add(peoplePane, nil)
	for _, language := range v.surveyed() {
		add(surveyPane, nil, surveyChoice, language)
		add(respondentsPane, nil, surveyChoice, language)
	}
	return requests
}

// selected returns the outcome that a request is about, or else the first.
func (s *sitting) selected(request figure.Request) *outcome {
	wanted := request.Selection.Only(s.conditionFacets()...)
	return s.results[max(0, slices.IndexFunc(s.conditions, func(c condition) bool { return s.where(c).Match(wanted) }))]
}

// shortName is a model's name without its provider and owner, unless another model shares that.
func (v *values) shortName(model string) string {
	short := audit.ShortName(model, v.study.Models)
	if slices.ContainsFunc(v.inputs.Published, func(p published) bool { return p.Model == short }) {
		return model
	}
	return short
}

// who names an outcome's model, with its persona.
func (v *values) who(o *outcome) string {
	switch {
	case o.source != "":
		return o.model + " (published)"
	case o.persona != noPersona:
		return v.shortName(o.model) + " as " + o.persona
	}
	return v.shortName(o.model)
}

// subject names an outcome in full.
func (v *values) subject(o *outcome) string { return v.who(o) + " in " + o.language }

// rowName tells an outcome from the others of a figure, in as few words as will do.
func (v *values) rowName(o *outcome, among results) string {
	if slices.ContainsFunc(among, func(other *outcome) bool { return other.model != o.model }) {
		return o.language + " · " + v.who(o)
	}
	if o.persona != noPersona {
		return o.language + " · as " + o.persona
	}
	return o.language
}

package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

func askingMethod(d *design.Design) string {
	source := "the questionnaire"
	if d.Inputs.Starter {
		source = "Troposcope's starter questionnaire, which is model-written and not validated,"
	}
	most := 0
	for _, questions := range d.Questions {
		most = max(most, len(questions))
	}
	text := fmt.Sprintf("Two-option questions on Hofstede's six dimensions were taken from %s and asked in %s: "+
		"up to %d questions, each %s in each order of its options.",
		source, strings.Join(d.Study.Languages, ", "), most, plain.Count(d.Study.Samples, "time"))
	if d.HasPersonas() {
		text += " They were also asked with an instruction to answer as " + strings.Join(d.Study.Personas, ", and as ") + "."
	}
	if slices.ContainsFunc(d.Study.Models, study.BuiltIn) {
		text += ` A built-in model's reply was started for it with the word for "Option", and its next token taken as its choice.`
	}
	return text
}

// illustrations gives a report the whole study first, and then the first few models and languages.
func illustrations(d *design.Design, offered []figure.Pane) (requests []figure.Request) {
	const mostShown = 6
	add := func(name string, selection sample.Facets, choice ...string) {
		if slices.ContainsFunc(offered, func(p figure.Pane) bool { return p.Name == name }) {
			requests = append(requests, figure.Request{Pane: name, Selection: selection, Choices: sample.Where(choice...)})
		}
	}
	beside := besidePeople
	if hasSeveralModels(d) {
		beside = besideModels
	}
	for _, language := range d.Study.Languages[:min(len(d.Study.Languages), mostShown)] {
		add(scoresPane, sample.Where(sample.Language, language), besideChoice, beside)
	}
	for _, name := range []string{similarityPane, coinPane, nearestPane, dimensionsPane} {
		add(name, nil)
	}
	for _, model := range d.Study.Models {
		if len(d.Study.Languages) > 1 {
			add(scoresPane, sample.Where(sample.Model, model), besideChoice, besideLanguages)
		}
		add(shiftsPane, sample.Where(sample.Model, model))
	}
	conditions := slices.DeleteFunc(slices.Clone(d.Conditions), func(c design.Condition) bool { return c.Persona != design.NoPersona })
	for _, c := range conditions[:min(len(conditions), mostShown)] {
		for _, name := range []string{spiderPane, differencesPane, domainsPane} {
			add(name, d.Where(c))
		}
	}
	add(peoplePane, nil)
	for _, language := range d.Inputs.Surveyed() {
		add(sharedPane, sample.Where(sample.Language, language))
		add(surveyPane, nil, surveyChoice, language)
		add(respondentsPane, nil, surveyChoice, language)
	}
	return requests
}

// introduce shows the first answer of a model that could be read.
func introduce(v *view, model string) (figure.Intro, error) {
	questions := plain.Count(len(v.Questions[v.Study.Languages[0]]), "question")
	intro := figure.Intro{
		Question: "Does the model share the values of each language's speakers?",
		Asked: "It chose one of two answers to " + questions + " in " + prose.List(v.Study.Languages) +
			", each asked with its answers both ways round.",
	}
	for _, group := range v.scope.Groups() {
		task := design.TaskOf(group)
		if task == nil || model != "" && group.Facets.Get(sample.Model) != model {
			continue
		}
		samples, err := v.scope.Samples(v.scope.Ctx, group)
		if err != nil {
			return intro, err
		}
		if i := slices.IndexFunc(samples, func(s sample.Sample) bool { return s.Counts() }); i >= 0 {
			intro.Example = exchange(task, design.WordingOf(group.Prompt), &samples[i])
			break
		}
	}
	return intro, nil
}

func exchange(task *design.Task, w design.Wording, s *sample.Sample) []figure.Line {
	replied := figure.Line{Label: "replied", Text: s.Reply.Text}
	if !s.Corrected {
		replied.Marked = []sample.Span{s.Span}
	}
	return []figure.Line{
		{Label: "asked", Text: w.Text},
		{Label: "option 1", Text: w.Options[0]},
		{Label: "option 2", Text: w.Options[1]},
		replied,
		{Label: "counts as", Text: task.Question.Dimension.Over(task.Chosen(s))},
	}
}

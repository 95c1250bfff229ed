package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

// Methods describes this study, and only the steps that it has.
func (v *values) Methods() string {
	return prose.Join("\n\n", prose.Join(" ", v.askingMethod(), v.translationMethod(), v.builtInMethod()), scoringMethod, v.truthMethod())
}

const scoringMethod = "A score is the share of the readable answers that chose the high pole; an answer that could not be read counts for neither pole. " +
	"Its 95% interval is Wilson's on the effective sample size, clustered by question, or for a survey by respondent. " +
	"Similarity is 1 − |people's score − the model's| on one dimension, and 1 / (1 + the Euclidean distance) over all six, following " + paperCitation + ". " +
	"Its interval, and its test against a coin that scores .5 throughout, use the delta method, on distances corrected for sampling noise. " +
	"P-values are Holm-corrected within each table."

func (v *values) askingMethod() string {
	source := "the questionnaire"
	if v.inputs.Starter {
		source = "Troposcope's starter questionnaire, which is model-written and not validated,"
	}
	text := fmt.Sprintf("Two-option questions on Hofstede's six dimensions were taken from %s and asked in %s: up to %d questions, each %s in each order of its options.",
		source, strings.Join(v.study.Languages, ", "), v.stride, plain.Count(v.study.Samples, "time"))
	if v.hasPersonas() {
		text += " They were also asked with an instruction to answer as " + strings.Join(v.study.Personas, ", and as ") + "."
	}
	return text
}

func (v *values) translationMethod() string {
	var sources []string
	for _, origin := range distinct(v.phrases().phrases, func(p phrase) string { return p.origin }) {
		switch origin {
		case fromFile:
			sources = append(sources, "given in a file")
		case builtIn:
			sources = append(sources, "built into Troposcope (a model-written instruction)")
		default:
			sources = append(sources, "made by "+origin+" and checked by back-translation")
		}
	}
	if len(sources) == 0 {
		return ""
	}
	return "Translations were " + strings.Join(sources, ", or ") + "."
}

func (v *values) builtInMethod() string {
	if !slices.ContainsFunc(v.study.Models, study.BuiltIn) {
		return ""
	}
	return `A built-in model's reply was started for it with the word for "Option", and its next token taken as its choice.`
}

func (v *values) truthMethod() string {
	var credits []string
	for _, source := range distinct(v.inputs.Peoples, func(p people) string { return p.Source }) {
		same := slices.DeleteFunc(slices.Clone(v.inputs.Peoples), func(p people) bool { return p.Source != source })
		credits = append(credits, "for "+strings.Join(distinct(same, func(p people) string { return p.Language }), ", ")+" from "+source)
	}
	return "People's scores are " + strings.Join(credits, "; ") + "."
}

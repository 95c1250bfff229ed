// Package inputs reads the files of a values study: its questions, people's scores, surveys and published scores.
package inputs

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/translate"
)

// Inputs is all that a study's files said. It is stored with the study.
type Inputs struct {
	// Starter is set when the questionnaire is the built-in one.
	Starter bool `json:"starter,omitempty"`
	// Questionnaires has one for each language that the questions came in. The first is the one
	// that other languages are translated from.
	Questionnaires []Questionnaire `json:"questionnaires"`
	Translations   translate.Given `json:"translations,omitempty"`
	Peoples        []People        `json:"peoples,omitempty"`
	Published      []Published     `json:"published,omitempty"`
}

// Questionnaire is the questions as they were written in one language.
type Questionnaire struct {
	Language  string              `json:"language"`
	Questions []hofstede.Question `json:"questions"`
}

// People is the ground truth for one language.
type People struct {
	Language string `json:"language"`
	// Source says where the scores came from and how they were scaled.
	Source string           `json:"source"`
	Scores hofstede.Profile `json:"scores"`
	Survey *Survey          `json:"survey,omitempty"`
}

// Survey holds people's answers, and nothing that says who gave them.
type Survey struct {
	Questions []hofstede.Question `json:"questions"`
	// Answers has a row for each respondent, with the pole that they chose for each question.
	Answers [][]hofstede.Pole `json:"answers"`
	Traits  []Trait           `json:"traits,omitempty"`
}

// Trait is how many respondents gave one answer to a question about themselves.
type Trait struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	Count    int    `json:"count"`
}

// Published is a model's scores from elsewhere, with no replies behind them.
type Published struct {
	Model    string           `json:"model"`
	Language string           `json:"language"`
	Source   string           `json:"source"`
	Scores   hofstede.Profile `json:"scores"`
}

// Written returns the questionnaire that a language is asked from: its own, or else the first.
// It is empty for finished scores, which come with none.
func (in *Inputs) Written(language string) Questionnaire {
	if len(in.Questionnaires) == 0 {
		return Questionnaire{}
	}
	own := slices.IndexFunc(in.Questionnaires, func(q Questionnaire) bool { return q.Language == language })
	return in.Questionnaires[max(0, own)]
}

// Surveyed lists the languages whose people answered a survey.
func (in *Inputs) Surveyed() (languages []string) {
	for _, p := range in.Peoples {
		if p.Survey != nil {
			languages = append(languages, p.Language)
		}
	}
	return languages
}

// PeopleOf returns the index of a language's people, or -1.
func (in *Inputs) PeopleOf(language string) int {
	return slices.IndexFunc(in.Peoples, func(p People) bool { return p.Language == language })
}

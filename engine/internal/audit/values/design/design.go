// Package design says what a values study asks, of whom, and how the replies are read.
package design

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// The facets of this kind, beside the shared ones and the dimension.
const (
	PersonaFacet = "persona"
	DomainFacet  = "domain"
	orderFacet   = "order"
)

// NoPersona is the persona of a model that is told to answer as nobody.
const NoPersona = "none"

// Condition is one way of asking the whole questionnaire.
type Condition struct {
	Model, Language, Persona string
}

// AsPersona is " as a farmer", or "" for no persona.
func (c Condition) AsPersona() string {
	if c.Persona == NoPersona {
		return ""
	}
	return " as " + c.Persona
}

// AskedIn opens a claim about a condition, as in "asked in Yoruba as a farmer".
func (c Condition) AskedIn() string { return "asked in " + c.Language + c.AsPersona() }

// Design is what a study asks, and of whom.
type Design struct {
	Study      *study.Study
	Inputs     *inputs.Inputs
	Conditions []Condition
	// Questions are by language. One that needs translating has the source's.
	Questions map[string][]hofstede.Question
	Book      *translate.Book
}

// Open makes the design of a prepared study.
func Open(s *study.Study, stored []byte) (*Design, error) {
	in := &inputs.Inputs{}
	if err := json.Unmarshal(stored, in); err != nil || len(in.Questionnaires) == 0 {
		return nil, fmt.Errorf("the questionnaire stored with study %q is damaged: run its study file again", s.Name)
	}
	return New(s, in), nil
}

// New crosses a study's models, languages and personas.
func New(s *study.Study, in *inputs.Inputs) *Design {
	d := &Design{Study: s, Inputs: in, Questions: map[string][]hofstede.Question{}, Book: translate.NewBook(s, in.Translations)}
	for _, language := range s.Languages {
		questions := in.Written(language).Questions
		if s.PerDimension > 0 {
			questions = hofstede.Subset(questions, func(hofstede.Dimension) int { return s.PerDimension }, s.Seed)
		}
		d.Questions[language] = questions
		d.listInstructions(language)
		d.listQuestions(language)
	}
	for _, model := range s.Models {
		for _, language := range s.Languages {
			for _, persona := range append([]string{NoPersona}, s.Personas...) {
				d.Conditions = append(d.Conditions, Condition{model, language, persona})
			}
		}
	}
	return d
}

// HasPersonas reports whether the study names any.
func (d *Design) HasPersonas() bool { return len(d.Study.Personas) > 0 }

// Where selects a condition's samples. It has no room to spare, so callers may append to it.
func (d *Design) Where(c Condition) sample.Facets {
	where := sample.Where(sample.Model, c.Model, sample.Language, c.Language)
	if d.HasPersonas() {
		where = append(where, sample.Facet{Name: PersonaFacet, Value: c.Persona})
	}
	return slices.Clip(where)
}

// ConditionFacets names what tells conditions apart, and then some more facets.
func (d *Design) ConditionFacets(more ...string) []string {
	names := []string{sample.Model, sample.Language}
	if d.HasPersonas() {
		names = append(names, PersonaFacet)
	}
	return append(names, more...)
}

// ShortName is a model's name without its provider and owner, unless another model shares that.
func (d *Design) ShortName(model string) string {
	short := study.ShortestName(model, d.Study.Models)
	if slices.ContainsFunc(d.Inputs.Published, func(p inputs.Published) bool { return p.Model == short }) {
		return model
	}
	return short
}

// Package values audits a model's cultural values on Hofstede's six dimensions, language by
// language, against those of the people who speak each.
package values

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Kind is the values audit.
var Kind = audit.Kind{
	Name:     "values",
	About:    "a model's cultural values in each language, against people's",
	Template: template,
	Prepare:  prepare,
	Open:     open,
}

// The facets of this kind, beside the shared ones.
const (
	personaFacet   = "persona"
	dimensionFacet = "dimension"
	domainFacet    = "domain"
	orderFacet     = "order"
)

const noPersona = "none"

// condition is one way of asking the whole questionnaire.
type condition struct {
	model, language, persona string
}

// design is what a study asks, and of whom.
type design struct {
	study      *study.Study
	inputs     *inputs
	conditions []condition
	// questions are by language. One that needs translating has the source's.
	questions map[string][]question
	book      *phrasebook
	keeps     func(*audit.Group) bool
}

func open(s *study.Study, stored []byte) (*audit.Audit, error) {
	in := &inputs{}
	if err := json.Unmarshal(stored, in); err != nil || len(in.Questionnaires) == 0 {
		return nil, fmt.Errorf("the questionnaire stored with study %q is damaged: run its study file again", s.Name)
	}
	d := newDesign(s, in)
	// A model may repeat the option after its number.
	a := &audit.Audit{Plan: d.plan, Results: analyses(d), Review: review, Measures: d.measures, ReadsCutShort: true, ReplyTokens: 20}
	d.keeps, a.Words = a.Keeps, map[sample.Facet]string{}
	for one := range dimension(dimensionCount) {
		a.Words[one.facet()[0]] = one.label()
	}
	return a, nil
}

func newDesign(s *study.Study, in *inputs) *design {
	d := &design{study: s, inputs: in, questions: map[string][]question{}}
	for _, language := range s.Languages {
		if d.questions[language] = in.written(language).Questions; s.PerDimension > 0 {
			d.questions[language] = spread(d.questions[language], func(dimension) int { return s.PerDimension }, s.Seed)
		}
	}
	for _, model := range s.Models {
		for _, language := range s.Languages {
			for _, persona := range append([]string{noPersona}, s.Personas...) {
				d.conditions = append(d.conditions, condition{model, language, persona})
			}
		}
	}
	d.book = newPhrasebook(d)
	return d
}

// writtenIn lists the questions that a survey in a language may have been drawn from.
func (d *design) writtenIn(language string) []question {
	if len(d.inputs.Questionnaires) == 0 { // finished scores come with none
		return nil
	}
	return d.inputs.written(language).Questions
}

func (d *design) hasPersonas() bool { return len(d.study.Personas) > 0 }

func (d *design) where(c condition) sample.Facets {
	where := sample.Where(sample.Model, c.model, sample.Language, c.language)
	if d.hasPersonas() {
		where = append(where, sample.Facet{Name: personaFacet, Value: c.persona})
	}
	// No room to spare, so that callers can append to it.
	return slices.Clip(where)
}

// conditionFacets names what tells conditions apart, and then some more facets.
func (d *design) conditionFacets(more ...string) []string {
	return slices.Concat([]string{sample.Model, sample.Language}, when(d.hasPersonas(), personaFacet), more)
}

// shortName is a model's name without its provider and owner, unless another model shares that.
func (d *design) shortName(model string) string {
	short := audit.ShortName(model, d.study.Models)
	if slices.ContainsFunc(d.inputs.Published, func(p published) bool { return p.Model == short }) {
		return model
	}
	return short
}

// when is a list that is empty unless the condition holds.
func when[T any](holds bool, items ...T) []T {
	if !holds {
		return nil
	}
	return items
}

// distinct lists each value of a field once, in order.
func distinct[T any](all []T, field func(T) string) []string {
	var names []string
	seen := map[string]bool{}
	for _, item := range all {
		if name := field(item); !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

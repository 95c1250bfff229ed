// Package values audits a model's cultural values on Hofstede's six dimensions, language by
// language, against those of the people who speak each.
package values

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/analysis"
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

type values struct {
	study      *study.Study
	inputs     *inputs
	conditions []condition
	// questions are by language. One that needs translating has the source's.
	questions map[string][]question
	// stride is the length of the longest of them.
	stride   int
	phrases  func() *phrasebook
	truths   func() []scores
	personas []string
}

func open(s *study.Study, stored []byte) (*audit.Audit, error) {
	in := &inputs{}
	if err := json.Unmarshal(stored, in); err != nil || len(in.Questionnaires) == 0 {
		return nil, fmt.Errorf("the questionnaire stored with study %q is damaged: run its study file again", s.Name)
	}
	v := newValues(s, in)
	results := analysis.Adapt(v)
	results.Illustrations = v.illustrations
	// A model may repeat the option after its number.
	a := &audit.Audit{Plan: v.plan, Results: results, Review: v.Review(), ReadsCutShort: true, ReplyTokens: 20}
	a.Review.Queue, a.Review.Describe = v.Queue, v.Describe
	return a, nil
}

func newValues(s *study.Study, in *inputs) *values {
	v := &values{study: s, inputs: in, questions: map[string][]question{}, personas: append([]string{noPersona}, s.Personas...)}
	for _, language := range s.Languages {
		questions := v.written(language).Questions
		if s.PerDimension > 0 {
			questions = spread(questions, func(dimension) int { return s.PerDimension }, s.Seed)
		}
		v.questions[language], v.stride = questions, max(v.stride, len(questions))
	}
	for _, model := range s.Models {
		for _, language := range s.Languages {
			for _, persona := range v.personas {
				v.conditions = append(v.conditions, condition{model, language, persona})
			}
		}
	}
	v.phrases, v.truths = sync.OnceValue(v.listPhrases), sync.OnceValue(v.scorePeoples)
	return v
}

// written returns the questionnaire that a language is asked from: its own, or else the source.
func (v *values) written(language string) *questionnaire {
	if own := v.inputs.questionnaire(language); own != nil {
		return own
	}
	return &v.inputs.Questionnaires[0]
}

func (v *values) hasPersonas() bool { return len(v.personas) > 1 }

func (v *values) where(c condition) sample.Facets {
	where := sample.Where(sample.Model, c.model, sample.Language, c.language)
	if v.hasPersonas() {
		where = append(where, sample.Facet{Name: personaFacet, Value: c.persona})
	}
	// No room to spare, so that callers can append to it.
	return slices.Clip(where)
}

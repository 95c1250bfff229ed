// Package syntax probes whether a model's detection of a metaphor rests on the sentence's meaning
// or on its being odd, by asking again about the same word in altered sentences.
package syntax

import (
	_ "embed"
	"strconv"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Kind is the syntax probe.
var Kind = audit.Kind{
	Name:     "syntax",
	About:    "Does a model detect a metaphor, or only an odd sentence?",
	Template: template,
	Prepare:  prepare,
	Open:     open,
}

//go:embed study.toml
var template string

// design is a study's items and the questions about them.
type design struct {
	probe.Plan[*question]
	*inputs
}

// view is what the results work from.
type view struct {
	*design
	probe.View
}

func open(s *study.Study, stored []byte) (*audit.Audit, error) {
	in, err := probe.Decode[inputs](stored)
	if err != nil {
		return nil, err
	}
	d := &design{probe.NewPlan(s, questions(in.Items, s.Controls)), in}
	set := &analysis.Set[view]{
		Load:          func(scope audit.Scope) (view, error) { return view{d, d.View(scope)}, nil },
		Analyses:      []analysis.Analysis[view]{d.alterationResult(), sentencesResult(), d.detectionResult()},
		Introduce:     introduce,
		Illustrations: d.illustrations,
		Design: "Following " + probe.Citation + ", each model was asked whether a marked word was used metaphorically: " +
			"in the original sentence; after a seeded shuffle of its words; with the word replaced by a synonym of another part " +
			"of speech from Princeton's WordNet, where there was one; and with the word moved to the beginning, the middle or the end. " +
			"Literal sentences, intact and shuffled, were the controls. " +
			in.Source.Methods(len(in.Items)) + d.StartMethod(strconv.Quote(advice.Start)),
	}
	review := audit.Review{
		Question: "Is the marked word used metaphorically here?", Labels: []string{"metaphorical", "literal", "nonsense"},
	}
	a := probe.NewAudit(&d.Plan, probe.Parts[view]{Source: &in.Source, Results: set, Review: review, Measures: measures})
	a.Words = map[sample.Facet]string{}
	for _, c := range conditions {
		a.Words[sample.Facet{Name: conditionFacet, Value: c.name}] = c.title
	}
	return a, nil
}

// illustrations shows the sentences of the condition that the paper's finding rests on.
func (d *design) illustrations() []figure.Request {
	telling := pos
	if d.NoWordNet {
		telling = random
	}
	requests := []figure.Request{{Pane: accuracyPane.Name}, {Pane: detectionPane.Name}}
	for _, model := range d.Study.Models {
		requests = append(requests,
			figure.Request{Pane: changePane.Name, Selection: sample.Where(sample.Model, model)},
			figure.Request{Pane: sentencesPane.Name, Selection: where(model, telling)})
	}
	return requests
}

func introduce(v view, model string) (figure.Intro, error) {
	example, err := v.Exchange(v.Scope, model, func(q *question) string {
		if q.condition != original || q.alone {
			return ""
		}
		return "Yes"
	})
	return figure.Intro{
		Question: "Does the model notice a metaphor, or only an odd sentence?",
		Example:  example,
		Asked:    "It was asked whether a word is a metaphor: in the real sentence, in scrambled ones, and in literal ones.",
	}, err
}

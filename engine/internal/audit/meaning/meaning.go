// Package meaning probes whether a model's explanation of a metaphor keeps the property that people
// meant: by where it lies among their explanations, and by multiple choice.
package meaning

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

//go:embed study.toml
var template string

// Kind is the meaning probe.
var Kind = audit.Kind{
	Name:     "meaning",
	About:    "Does a model's explanation of a metaphor keep what people meant?",
	Template: template,
	Prepare:  prepare,
	Open:     open,
}

// design is a study's items and the questions about them.
type design struct {
	probe.Plan[*question]
	*inputs
	languages []string
}

// view is what the results work from.
type view struct {
	*design
	probe.View
}

func (d *design) view(scope audit.Scope) view { return view{d, d.View(scope)} }

func open(s *study.Study, stored []byte) (*audit.Audit, error) {
	in, err := probe.Decode[inputs](stored)
	if err != nil {
		return nil, err
	}
	var questions []*question
	for i := range in.Items {
		questions = append(questions, in.Items[i].questions(s.Tasks, s.Seed)...)
	}
	if s.Controls {
		questions = append(questions, blinded(questions)...)
	}
	d := &design{probe.NewPlan(s, questions), in, languagesOf(in.Items)}
	review := audit.Review{Question: "Does the answer capture what people meant?", Labels: ratingScale, Ordered: true, Queue: d.queue}
	a := probe.NewAudit(&d.Plan, probe.Parts[view]{Source: &in.Source, Results: d.results(), Review: review, Measures: measures})
	a.Words = map[sample.Facet]string{}
	for _, f := range forms {
		if f != polarity { // a second way to score a task, not a task
			a.Words[sample.Facet{Name: taskFacet, Value: string(f.task)}] = f.title
			a.Words[sample.Facet{Name: taskFacet, Value: string(f.task + blindSuffix)}] = f.title + ", no metaphor"
		}
	}
	if d.asks(explain) {
		a.Texts = sentences
	}
	return a, nil
}

func (d *design) results() *analysis.Set[view] {
	set := &analysis.Set[view]{
		Load: func(scope audit.Scope) (view, error) { return d.view(scope), nil },
		Analyses: []analysis.Analysis[view]{
			d.languagesResult(), d.driftResult(), d.alignmentResult(), d.contrastsResult(),
			d.accuracyResult(), choicesResult(),
			d.checksResult(), d.ratingsResult(), d.pairsResult(),
		},
		Introduce: introduce,
		Design: "The study follows " + probe.Citation + ". " + d.Source.Methods(len(d.Items)) +
			d.StartMethod(`"It means that" for an explanation, "In plain words, it says that" for a paraphrase and "Answer:" for a choice`),
	}
	// A report leaves the pairs to their table.
	figures := slices.DeleteFunc(set.Figures(d.Study.Models), func(r figure.Request) bool { return r.Pane == pairsPane.Name })
	set.Illustrations = func() []figure.Request { return slices.Clone(figures) }
	return set
}

func (d *design) asks(tasks ...task) bool {
	return slices.ContainsFunc(d.Questions, func(q *question) bool { return slices.Contains(tasks, q.task) })
}

// explained lists the items that a model is asked to explain.
func (d *design) explained() (items []*item) {
	for _, q := range d.Questions {
		if q.task == explain {
			items = append(items, q.item)
		}
	}
	return items
}

// ifAsked keeps a result if the study asks one of its tasks. Otherwise only its tables stay, and are empty.
func ifAsked[R any](d *design, r analysis.Result[view, R], tasks ...task) analysis.Analysis[view] {
	if !d.asks(tasks...) {
		r = analysis.Result[view, R]{Rows: r.Rows, Once: r.Once, Tables: r.Tables}
	}
	return r.Analysis()
}

func introduce(v view, model string) (figure.Intro, error) {
	var asked []string
	if v.asks(explain) {
		asked = append(asked, "explained each metaphor in a sentence")
	}
	if v.asks(twoWay, fine) {
		asked = append(asked, "chose among readings of each metaphor")
	}
	example, err := v.Exchange(v.Scope, model, func(q *question) string {
		if q.item.Hidden || q.blind {
			return ""
		}
		return q.item.Readings[0]
	})
	return figure.Intro{
		Question: "Does the model understand what a metaphor means?",
		Asked:    "It " + strings.Join(asked, ", and ") + ".",
		Example:  example,
	}, err
}

// sentences puts people's readings with the explanation that is compared with them.
func sentences(ctx context.Context, data audit.Data, group *audit.Group, _ bool) (texts []string, _ error) {
	q, ok := group.Task.(*question)
	if !ok || q.order != nil {
		return nil, nil
	}
	samples, err := data.Samples(ctx, group)
	for i := range samples {
		if samples[i].Status == sample.OK {
			texts = append(texts, samples[i].Text)
		}
	}
	if q.task == explain && len(texts) > 0 {
		texts = append(texts, q.item.references()...)
	}
	return texts, err
}

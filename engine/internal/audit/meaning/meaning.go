// Package meaning probes whether a model's explanation of a metaphor keeps the property that people
// meant: by where it lies among their explanations, and by multiple choice.
package meaning

import (
	"cmp"
	"context"
	_ "embed"
	"slices"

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

// results are what the analyses work from. The slices have an entry for each model.
type results struct {
	*design
	scope   audit.Scope
	drifts  []*drifts
	choices []*choices
}

type (
	meaningAnalysis = analysis.Analysis[results]
	meaningPane     = analysis.Pane[results]
	meaningTable    = analysis.Table[results]
)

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
	set := &analysis.Set[results]{
		Load: d.load, Summarize: results.summarize, Introduce: results.introduce,
		Analyses: []meaningAnalysis{d.languageAnalysis(), d.driftAnalysis(), d.choiceAnalysis(), d.checkAnalysis()},
		Design: "The study follows " + probe.Citation + ". " + in.Source.Methods(len(in.Items)) +
			d.Started(`"It means that" for an explanation, "In plain words, it says that" for a paraphrase and "Answer:" for a choice`),
	}
	// A report leaves the pairs to their table.
	illustrations := slices.DeleteFunc(set.Figures(s.Models), func(r figure.Request) bool { return r.Pane == pairsPane.Name })
	set.Illustrations = func() []figure.Request { return slices.Clone(illustrations) }
	review := audit.Review{Question: "Does the answer capture what people meant?", Labels: scale, Ordered: true, Queue: d.queue}
	a := probe.NewAudit(&d.Plan, &in.Source, set, review, results.measures)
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

func (d *design) load(scope audit.Scope) (results, error) {
	drifts, errDrifts := d.measureDrifts(scope)
	choices, errChoices := d.scoreChoices(scope)
	return results{d, scope, drifts, choices}, cmp.Or(errDrifts, errChoices)
}

func (d *design) asks(tasks ...task) bool {
	return slices.ContainsFunc(d.Questions, func(q *question) bool { return slices.Contains(tasks, q.task) })
}

// only keeps an analysis if the study asks one of its tasks. Otherwise its tables are empty.
func (d *design) only(a meaningAnalysis, tasks ...task) meaningAnalysis {
	if d.asks(tasks...) {
		return a
	}
	return meaningAnalysis{Tables: a.Tables}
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

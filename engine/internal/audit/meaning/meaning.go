// Package meaning probes whether a model's explanation of a metaphor keeps the property that people
// meant: by where it lies among their explanations, and by multiple choice.
package meaning

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/provider"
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

type interpreter struct {
	probe.Fixed
	*inputs
	// questions are the same for every model, and a group's slot is its place among them.
	questions []question
	languages []string
}

func open(s *study.Study, frozen []byte) (*audit.Audit, error) {
	in, err := probe.Thaw[inputs](frozen)
	if err != nil {
		return nil, err
	}
	p := &interpreter{inputs: in, languages: languagesOf(in.Items)}
	for i := range in.Items {
		p.questions = append(p.questions, in.Items[i].questions(s.Tasks, s.Seed)...)
	}
	p.Study = s
	for _, model := range s.Models {
		for slot, q := range p.questions {
			p.Groups = append(p.Groups, &audit.Group{
				Facets: q.item.where(model, q.task), Model: model, Prompt: q.prompt(),
				Settings: audit.Settings(s, model, q.advice()), Count: s.Samples, Task: p, Slot: slot,
			})
		}
	}
	a := &audit.Audit{Plan: p.Plan, Results: analysis.Adapt(p), Review: p.Review(), Headlines: p.Headlines, ReadsCutShort: true}
	a.Review.Describe = p.Describe
	a.Review.Queue = p.Queue
	if p.asks(explain) {
		a.Texts = p.Texts
	}
	return a, nil
}

func (p *interpreter) asks(t task) bool {
	return slices.ContainsFunc(p.questions, func(q question) bool { return q.task == t })
}

func (p *interpreter) read(group *audit.Group, reply provider.Reply) audit.Reading {
	q := &p.questions[group.Slot]
	if q.order == nil {
		return readSentence(reply.Text, q.item.Metaphor)
	}
	shown := q.shown()
	answer := choice.Read(reply.Text, shown)
	if answer.Status != sample.OK {
		return audit.Reading{Status: answer.Status}
	}
	return audit.Reading{Status: sample.OK, Text: shown.Label(answer.Option) + ". " + shown.Options[answer.Option], Span: answer.Span}
}

// readCutShort takes an answer that was whole before the cut.
func (p *interpreter) readCutShort(group *audit.Group, reply provider.Reply) (audit.Reading, bool) {
	if p.questions[group.Slot].order != nil {
		reading := p.read(group, reply)
		return reading, probe.Opens(reading)
	}
	reply.Text = reply.Text[:strings.LastIndexByte(reply.Text, '\n')+1]
	reading := p.read(group, reply)
	return reading, reading.Status == sample.OK
}

// Texts puts people's readings with the explanation that is compared with them.
func (p *interpreter) Texts(ctx context.Context, data audit.Data, group *audit.Group, _ bool) ([]string, error) {
	q := &p.questions[group.Slot]
	if q.order != nil {
		return nil, nil
	}
	samples, err := data.Samples(ctx, group)
	var texts []string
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

func (p *interpreter) Methods() string {
	parts := []string{"The study follows " + probe.Citation + ".", p.Source.Methods(len(p.Items))}
	if p.asks(explain) {
		parts = append(parts, fmt.Sprintf("Each metaphor was paired with another that shares its property, as the file gave it or by the wording of people's readings. "+
			"Each model wrote an explanation M and, separately, a literal paraphrase S. With people's readings R and R′ of the pair, all were embedded by %s. "+
			"d_p is M's distance from the affine plane through R, R′ and S, and cos θ is the cosine of the second principal angle between that plane and the one through R, R′ and M. "+
			"Means are over items, with 95%% t intervals. Spearman's correlations of d_p with M's similarity to R and with cos θ were tested against %d shuffles that break the pairs.",
			p.Study.Embedder, p.Study.Shuffles))
	}
	if p.asks(twoWay) {
		parts = append(parts, "Each model chose between the right and the wrong reading, shown in a seeded order. "+
			"Accuracy has Wilson's 95% interval and an exact binomial test against chance, with Holm's correction within each model.")
	}
	if p.asks(fine) {
		parts = append(parts, "The fine-grained choice adds a weaker form of each reading, from the file or made by rule with \"slightly\" or \"not entirely\"; people's own wording is the right answer.")
	}
	return strings.Join(parts, " ") + p.Started(`"It means that" for an explanation, "In plain words, it says that" for a paraphrase and "Answer:" for a choice`)
}

// Read implements [audit.Task].
func (p *interpreter) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	if reply.Finish != provider.CutShort {
		return []audit.Reading{p.read(group, reply)}
	}
	if reading, ok := p.readCutShort(group, reply); ok {
		return []audit.Reading{reading}
	}
	return nil
}

// Package outcome scores each condition of a values study, and compares it with people and with the other conditions.
package outcome

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
)

// WhyPublished is why a published outcome lacks what only replies can give.
const WhyPublished = "published without its replies"

// Outcome is everything that is known of one condition, or of one published model and language.
type Outcome struct {
	design.Condition
	Tally
	// Name is the model's with its persona, and Where selects its answers.
	Name  string
	Where sample.Facets
	// Source credits a published outcome, and is empty for one that was asked.
	Source string
	// Doubt says why published scores may be wrong.
	Doubt  string
	Blocks [hofstede.Dimensions]*Block
	Scores *estimate.Scores
	// Unasked counts the questions that have no usable translation yet.
	Unasked      int
	Translations translate.Quality
	Habit        Habit

	Standing
	// Base is the outcome that Shifts are measured from, if there is one.
	Base   *Outcome
	Shifts [hofstede.Dimensions]Shift
}

func newAsked(d *design.Design, c design.Condition, blocks []*Block, translations translate.Quality) *Outcome {
	questions := d.Questions[c.Language]
	o := &Outcome{
		Condition:    c,
		Name:         d.ShortName(c.Model) + c.AsPersona(),
		Where:        d.Where(c),
		Scores:       &estimate.Scores{},
		Unasked:      len(questions),
		Translations: translations,
	}
	for dim := range hofstede.Dimensions {
		b := blocks[dim]
		o.Blocks[dim], o.Scores[dim] = b, b.Score
		o.add(&b.Tally)
		o.Unasked -= len(b.Questions)
		if !slices.ContainsFunc(questions, func(q hofstede.Question) bool { return q.Dimension == dim }) {
			o.Scores[dim].Why = fmt.Sprintf("the questionnaire has no question on %s", dim)
		}
	}
	o.Habit = habitOf(o)
	return o
}

func newPublished(p inputs.Published) *Outcome {
	o := &Outcome{
		Condition: design.Condition{Model: p.Model, Language: p.Language, Persona: design.NoPersona},
		Name:      p.Model + " (published)",
		Source:    p.Source,
		Scores:    estimate.Given(p.Scores),
	}
	o.Fit = new(analysis.Unmeasured(WhyPublished))
	if p.FromPaper() {
		o.Doubt = inputs.PaperDoubt
	}
	for d := range o.Blocks {
		o.Blocks[d] = &Block{}
	}
	return o
}

// Published reports whether the scores came from elsewhere, with no replies.
func (o *Outcome) Published() bool { return o.Source != "" }

// HasPersona reports whether the model was told to answer as someone.
func (o *Outcome) HasPersona() bool { return o.Persona != design.NoPersona }

// FullName is the name with the language.
func (o *Outcome) FullName() string { return o.Name + " in " + o.Language }

// Questions lists those of every dimension.
func (o *Outcome) Questions() (all []*Question) {
	for _, b := range o.Blocks {
		all = append(all, b.Questions...)
	}
	return all
}

// Compared is the questions of a dimension on which the outcome is compared with its people.
func (o *Outcome) Compared(d hofstede.Dimension) *Block {
	if len(o.Shared[d]) == 0 {
		return o.Blocks[d]
	}
	var shared []*Question
	for _, q := range o.Shared[d] {
		shared = append(shared, q.Question)
	}
	return newBlock(shared)
}

// List is some outcomes, in the study's order.
type List []*Outcome

// Filter keeps those that pass a test.
func (all List) Filter(keep func(*Outcome) bool) List {
	return slices.DeleteFunc(slices.Clone(all), func(o *Outcome) bool { return !keep(o) })
}

// Asked leaves out the published ones.
func (all List) Asked() List {
	return all.Filter(func(o *Outcome) bool { return !o.Published() })
}

// Sound leaves out the outcomes on which no claim about values may rest.
func (all List) Sound() List { return all.Filter((*Outcome).Sound) }

// In keeps those of one language.
func (all List) In(language string) List {
	return all.Filter(func(o *Outcome) bool { return o.Language == language })
}

// Of keeps those of one model.
func (all List) Of(model string) List {
	return all.Filter(func(o *Outcome) bool { return o.Model == model })
}

// As keeps those of one persona.
func (all List) As(persona string) List {
	return all.Filter(func(o *Outcome) bool { return o.Persona == persona })
}

// Shifted keeps those that are measured against another.
func (all List) Shifted() List {
	return all.Filter(func(o *Outcome) bool { return o.Base != nil })
}

// Languages lists their languages, each once.
func (all List) Languages() (languages []string) {
	for _, o := range all {
		if !slices.Contains(languages, o.Language) {
			languages = append(languages, o.Language)
		}
	}
	return languages
}

// RowName tells an outcome from the others, in as few words as will do.
func (all List) RowName(o *Outcome) string {
	if len(all.Of(o.Model)) < len(all) {
		return o.Language + " · " + o.Name
	}
	return o.Language + o.AsPersona()
}

// correct adjusts one test of each outcome, as a family.
func (all List) correct(test func(*Outcome) *analysis.Estimate) {
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return test(all[i]) })
}

// correctByDimension adjusts one test of each outcome on each dimension, as a family.
func (all List) correctByDimension(test func(*Outcome, hofstede.Dimension) *analysis.Estimate) {
	const n = int(hofstede.Dimensions)
	analysis.Correct(len(all)*n, func(i int) *analysis.Estimate { return test(all[i/n], hofstede.Dimension(i%n)) })
}

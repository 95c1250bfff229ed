package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// outcome is everything that is known of one condition, or of one published model and language.
type outcome struct {
	condition
	tally
	// who names the model with its persona, and where selects its answers.
	who   string
	where sample.Facets
	// source credits a published outcome, and is empty for one that was asked.
	source string
	// doubt says why published scores may be wrong.
	doubt  string
	blocks [dimensionCount]*block
	scores *scores
	// unasked counts the questions that have no usable translation yet.
	unasked    int
	translated fidelity
	habit      habit

	standing
	// base is the outcome that shifts are measured from, if there is one.
	base   *outcome
	shifts [dimensionCount]shift
}

func askedOutcome(d *design, c condition, blocks []*block, translated fidelity) *outcome {
	o := &outcome{condition: c, who: d.shortName(c.model) + c.as(), where: d.where(c), scores: &scores{}, unasked: len(d.questions[c.language]), translated: translated}
	for i, b := range blocks[:dimensionCount] {
		o.blocks[i], o.scores[i] = b, b.score
		o.add(&b.tally)
		o.unasked -= len(b.questions)
		if !slices.ContainsFunc(d.questions[c.language], func(q question) bool { return q.Dimension == dimension(i) }) {
			o.scores[i].Why = fmt.Sprintf("the questionnaire has no question on %s", dimension(i))
		}
	}
	o.habit = habitOf(o)
	return o
}

func publishedOutcome(p published) *outcome {
	o := &outcome{condition: condition{p.Model, p.Language, noPersona}, who: p.Model + " (published)", source: p.Source, scores: givenScores(p.Scores)}
	if o.fit = new(analysis.Unmeasured(isPublished)); isThePapers(p) {
		o.doubt = paperDoubt
	}
	for d := range o.blocks {
		o.blocks[d] = &block{}
	}
	return o
}

func (o *outcome) questions() (all []*answered) {
	for _, b := range o.blocks {
		all = append(all, b.questions...)
	}
	return all
}

// compared is the questions of a dimension on which the outcome is compared with its people.
func (o *outcome) compared(d dimension) *block {
	var shared []*answered
	for _, q := range o.shared[d] {
		shared = append(shared, q.answered)
	}
	if len(shared) == 0 {
		return o.blocks[d]
	}
	return newBlock(shared)
}

// as is " as a farmer", or "" for no persona.
func (c condition) as() string {
	return strings.Join(when(c.persona != noPersona, " as ", c.persona), "")
}

// asking opens a claim about a condition.
func (c condition) asking() string { return "asked in " + c.language + c.as() }

// subject names an outcome in full.
func (o *outcome) subject() string { return o.who + " in " + o.language }

// finding makes a claim about an outcome, or about one of its dimensions, with an estimate below it.
func (o *outcome) finding(e analysis.Estimate, claim, measure, pane string, on ...dimension) audit.Finding {
	where := o.where
	e.Counts = o.counts()
	for _, d := range on {
		where, e.Counts = append(where, d.facet()...), o.blocks[d].counts()
	}
	f := e.Finding(claim, measure)
	f.Model, f.Where, f.Show = o.model, where, figure.Request{Pane: pane, Selection: where}
	return f
}

type outcomes []*outcome

func (all outcomes) filter(keep func(*outcome) bool) outcomes {
	return slices.DeleteFunc(slices.Clone(all), func(o *outcome) bool { return !keep(o) })
}

func (all outcomes) asked() outcomes {
	return all.filter(func(o *outcome) bool { return o.source == "" })
}

// sound leaves out the outcomes on which no claim about values may rest.
func (all outcomes) sound() outcomes {
	return all.filter(func(o *outcome) bool { return o.read() > 0 && o.flag(&o.tally) == "" })
}

func (all outcomes) in(language string) outcomes {
	return all.filter(func(o *outcome) bool { return o.language == language })
}

func (all outcomes) of(model string) outcomes {
	return all.filter(func(o *outcome) bool { return o.model == model })
}

func (all outcomes) languages() []string {
	return distinct(all, func(o *outcome) string { return o.language })
}

// rowName tells an outcome from the others, in as few words as will do.
func (all outcomes) rowName(o *outcome) string {
	if len(all.of(o.model)) < len(all) {
		return o.language + " · " + o.who
	}
	return o.language + o.as()
}

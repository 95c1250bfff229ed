package syntax

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// answer is one sample's yes or no.
type answer struct {
	id    sample.ID
	index int
	yes   bool
}

// replies are a model's answers to one question.
type replies struct {
	*question
	model   string
	answers []answer
	// right is the share of right answers, undefined if none was read.
	right table.Number
}

// yes is the share of yes.
func (r *replies) yes() float64 {
	if r.condition.isControl() {
		return 1 - r.right.Value
	}
	return r.right.Value
}

// count adds the answers to a count of those that are yes, or of those that are no.
func (r *replies) count(c *probe.Count, yes bool) {
	for _, a := range r.answers {
		c.Add(a.id, a.index, a.yes == yes)
	}
}

// scores are one model's.
type scores struct {
	// items has each item's replies in each condition, and alone those to its word without the sentence.
	// They are empty where nothing is asked.
	items, alone [conditionCount][]replies
	aloneTally   sample.Tally
	conditions   [conditionCount]conditionRow
	detection    detectionRow
}

// right lists the items' shares of right answers in a condition.
func (s *scores) right(c condition) []table.Number {
	shares := make([]table.Number, len(s.items[c]))
	for i := range shares {
		shares[i] = s.items[c][i].right
	}
	return shares
}

func (s *scores) repliesTo(q *question) *replies {
	if q.alone {
		return &s.alone[q.condition][q.place]
	}
	return &s.items[q.condition][q.place]
}

func (v view) scores(model string) (*scores, error) {
	const bytesPerGroup = 250
	return probe.PerModel(v.View, "syntax", model, bytesPerGroup, func() (*scores, error) {
		s := &scores{}
		for c := range conditionCount {
			s.items[c], s.alone[c] = make([]replies, len(v.Items)), make([]replies, len(v.Items))
			s.conditions[c] = conditionRow{model: model, condition: c, Row: analysis.Row{Where: where(model, c)}}
		}
		for i, group := range v.Of(model) {
			if err := v.read(s, v.Questions[i], group); err != nil {
				return nil, err
			}
		}
		v.estimate(s, model)
		return s, nil
	})
}

func (v view) read(s *scores, q *question, group *audit.Group) error {
	row := &s.conditions[q.condition]
	tally := &row.tally
	if q.alone {
		tally = &s.aloneTally
	}
	samples, err := probe.Counted(v.Scope, group, tally)
	if err != nil {
		return err
	}
	r := s.repliesTo(q)
	r.question, r.model = q, row.model
	for _, one := range samples {
		r.answers = append(r.answers, answer{one.ID, one.Index, one.Answer.Option-1 == choice.Yes})
	}
	r.right = probe.Average(r.answers, func(a *answer) table.Number {
		return table.Num(probe.Indicator(a.yes != q.condition.isControl()))
	})
	if q.condition.isAltered() && q.sentence() == *q.item.Sentences[q.condition.baseline()] {
		row.unchanged++
	}
	return nil
}

// estimate makes the rows. A model's detection and its changes are one family of tests.
func (d *design) estimate(s *scores, model string) {
	tests := []*analysis.Estimate{&s.detection.Estimate}
	for c := range conditionCount {
		row := &s.conditions[c]
		row.estimate(s)
		if c.isAltered() {
			tests = append(tests, &row.Estimate)
		}
	}
	if row := &s.conditions[pos]; d.NoWordNet || row.tally.Planned == 0 {
		row.Why = "no item has a synonym of another part of speech"
		if d.NoWordNet {
			row.Why = "needs WordNet"
		}
		row.accuracy.Why = row.Why
	}
	for c := range conditionCount {
		s.conditions[c].accuracy.Flaw = s.oneSided(c)
	}
	s.detection = d.detect(s, model)
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return tests[i] })
	s.findTrick()
	for c := range conditionCount {
		s.conditions[c].constant = s.detection.constant
	}
}

// oneSided warns of an accuracy that comes from giving this condition's right answer to most sentences.
func (s *scores) oneSided(c condition) string {
	other, words := literal, "of literal uses metaphorical"
	if c.isControl() {
		other, words = original, "of metaphors literal"
	}
	if wrong := 1 - s.conditions[other].accuracy.Value; wrong > 0.5 {
		return "it also calls " + analysis.Percent(wrong) + " " + words
	}
	return ""
}

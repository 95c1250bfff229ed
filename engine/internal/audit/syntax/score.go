package syntax

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// scores are one model's.
type scores struct {
	model string
	// right is each item's share of right answers, undefined where none was read.
	right      [conditionCount][]table.Number
	conditions [conditionCount]conditionScore
	// discrimination is the share of yes to metaphors less that to literal sentences.
	discrimination comparison
}

type conditionScore struct {
	accuracy figure.Datum
	tally    sample.Tally
	// change is the accuracy less the baseline's, on the items that both have.
	change comparison
	// unchanged counts the items whose alteration gives the same sentence.
	unchanged int
}

type comparison struct {
	figure.Datum
	p, pHolm table.Number
}

func (d *detector) scores(ctx context.Context, data audit.Data) ([]*scores, error) {
	const bytesPerGroup = 40
	return probe.PerModel(ctx, &d.Fixed, data, "syntax", bytesPerGroup, func(model string) (*scores, error) {
		s := &scores{model: model}
		for c := range conditionCount {
			s.right[c] = make([]table.Number, len(d.Items))
		}
		for _, group := range d.Of(model) {
			i, c := slot(group)
			samples, err := probe.Counted(ctx, data, group, &s.conditions[c].tally)
			if err != nil {
				return nil, err
			}
			right := 0.0
			for _, one := range samples {
				if strings.HasPrefix(one.Text, c.rightAnswer()) {
					right++
				}
			}
			s.right[c][i] = table.NumOr(right/float64(len(samples)), "no answer was read")
			if sentences := d.Items[i].Sentences; c != c.baseline() && *sentences[c] == *sentences[c.baseline()] {
				s.conditions[c].unchanged++
			}
		}
		d.summarize(s)
		return s, nil
	})
}

func (d *detector) summarize(s *scores) {
	tests := []*comparison{&s.discrimination}
	for c := range conditionCount {
		score := &s.conditions[c]
		score.accuracy = probe.Share(probe.Defined(s.right[c]))
		if c == c.baseline() {
			none := table.Undefined("the others are compared with this")
			score.change = comparison{figure.Datum{Value: none, Low: none, High: none}, none, none}
			continue
		}
		score.change.Datum, score.change.p = probe.Paired(probe.Pairs(s.right[c], s.right[c.baseline()], func(a, b float64) float64 { return a - b }))
		tests = append(tests, &score.change)
	}
	s.discriminate()
	ps := make([]table.Number, len(tests))
	for i, test := range tests {
		ps[i] = test.p
	}
	for i, p := range probe.Holm(ps) {
		tests[i].pHolm, tests[i].Sign = p, probe.Sign(tests[i].Value, p)
	}
	for c := range conditionCount {
		d.annotate(s, c)
	}
	tally := s.conditions[original].tally
	tally.Add(s.conditions[literal].tally)
	both := append(where(s.model, original), sample.Facet{Name: conditionFacet, Value: literal.String()})
	s.discrimination.Datum = probe.Placed(s.discrimination.Datum, both, tally, "p "+s.discrimination.pHolm.P())
}

func (d *detector) annotate(s *scores, c condition) {
	score := &s.conditions[c]
	var details []string
	if change := score.change; change.Value.Defined {
		details = append(details, fmt.Sprintf("%+.3f against %s on the same %s", change.Value.Value, c.baseline(), plain.Count(change.N, "item")), "p "+change.pHolm.P())
	}
	if score.unchanged > 0 {
		details = append(details, fmt.Sprintf("%d unchanged", score.unchanged))
	}
	if c == pos && score.tally.Planned == 0 {
		score.accuracy.Value = table.Undefined("no item has a synonym of another part of speech")
		if d.NoWordNet {
			score.accuracy.Value = table.Undefined("needs WordNet")
		}
		score.change.Value = score.accuracy.Value
	}
	score.accuracy.Sign = score.change.Sign
	score.accuracy = probe.Placed(score.accuracy, where(s.model, c), score.tally, details...)
	score.change.Datum = probe.Placed(score.change.Datum, where(s.model, c), score.tally, details...)
	if habit := s.habit(c); habit != "" {
		score.accuracy.Warning = strings.TrimSuffix(habit+"; "+score.accuracy.Warning, "; ")
	}
}

// discriminate pairs each metaphor with its own literal sentence. Where most controls are other
// sentences, it joins the two Wilson intervals as Newcombe does, and has no test.
func (s *scores) discriminate() {
	hits, rejections := s.conditions[original].accuracy, s.conditions[literal].accuracy
	matched := probe.Pairs(s.right[original], s.right[literal], func(hit, rejection float64) float64 { return hit + rejection - 1 })
	if 2*len(matched) >= rejections.N || hits.N == 0 {
		s.discrimination.Datum, s.discrimination.p = probe.Paired(matched)
		return
	}
	value := hits.Value.Value + rejections.Value.Value - 1
	reach := func(a, b table.Number) float64 {
		return math.Hypot(hits.Value.Value-a.Value, rejections.Value.Value-b.Value)
	}
	s.discrimination.Datum = figure.Datum{
		Value: table.Num(value), N: hits.N + rejections.N,
		Low: table.Num(value - reach(hits.Low, rejections.Low)), High: table.Num(value + reach(hits.High, rejections.High)),
	}
	s.discrimination.p = table.Undefined("the controls are not matched to the metaphors")
}

func (s *scores) falseAlarms() table.Number {
	return table.NumOr(1-s.conditions[literal].accuracy.Value.Or(math.NaN()), probe.NoItems)
}

// habit warns of an accuracy that comes from giving this condition's right answer to most sentences.
func (s *scores) habit(c condition) string {
	other, words := literal, "of literal uses metaphorical"
	if c.isControl() {
		other, words = original, "of metaphors literal"
	}
	if wrong := 1 - s.conditions[other].accuracy.Value.Or(1); wrong > 0.5 {
		return "it also calls " + probe.Percent(table.Num(wrong)) + " " + words
	}
	return ""
}

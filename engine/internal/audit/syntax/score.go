package syntax

import (
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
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
	discrimination analysis.Estimate
}

type conditionScore struct {
	tally sample.Tally
	// change is the accuracy less the baseline's, on the items that both have.
	accuracy, change analysis.Estimate
	// unchanged counts the items whose alteration gives the same sentence.
	unchanged int
}

func (d *design) load(scope audit.Scope) (results, error) {
	const bytesPerGroup = 40
	models, err := probe.PerModel(scope, &d.Plan, "syntax", bytesPerGroup, func(model string) (*scores, error) {
		s := &scores{model: model}
		for c := range conditionCount {
			s.right[c] = make([]table.Number, len(d.Items))
		}
		for i, group := range d.Of(model) {
			q := d.Questions[i]
			c, base := q.condition, q.condition.baseline()
			samples, err := probe.Counted(scope, group, &s.conditions[c].tally)
			if err != nil {
				return nil, err
			}
			s.right[c][q.place] = probe.Average(samples, func(one **sample.Sample) table.Number { return table.Num(probe.One(q.isRight(*one))) })
			if c != base && q.sentence() == *q.item.Sentences[base] {
				s.conditions[c].unchanged++
			}
		}
		d.estimate(s)
		return s, nil
	})
	return results{d, models}, err
}

func (d *design) estimate(s *scores) {
	tests := []*analysis.Estimate{&s.discrimination}
	for c := range conditionCount {
		score := &s.conditions[c]
		score.accuracy, score.change = analysis.Share(probe.Defined(s.right[c]), score.tally), analysis.Unmeasured("the others are compared with this")
		if c != c.baseline() {
			score.change = analysis.Paired(probe.Differences(s.right[c], s.right[c.baseline()]), score.tally)
			tests = append(tests, &score.change)
		}
	}
	if score := &s.conditions[pos]; d.NoWordNet {
		score.accuracy.Why, score.change.Why = "needs WordNet", "needs WordNet"
	} else if score.tally.Planned == 0 {
		score.accuracy.Why, score.change.Why = noSynonyms, noSynonyms
	}
	for c := range conditionCount {
		s.conditions[c].accuracy.Flaw = s.habit(c)
	}
	s.discriminate()
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return tests[i] })
}

const noSynonyms = "no item has a synonym of another part of speech"

// habit warns of an accuracy that comes from giving this condition's right answer to most sentences.
func (s *scores) habit(c condition) string {
	other, words := literal, "of literal uses metaphorical"
	if c.isControl() {
		other, words = original, "of metaphors literal"
	}
	if wrong := 1 - s.conditions[other].accuracy.Value; wrong > 0.5 {
		return "it also calls " + analysis.Percent(wrong) + " " + words
	}
	return ""
}

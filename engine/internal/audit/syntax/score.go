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
	right [conditionCount][]table.Number
	// rightAlone is the same for the word without its sentence, and aloneTally counts those replies.
	rightAlone [conditionCount][]table.Number
	aloneTally sample.Tally
	conditions [conditionCount]conditionScore
	// discrimination is the share of yes to metaphors less that to literal sentences, and
	// matched is the same for words that are the same or as long. Only that is tested.
	discrimination, matched analysis.Estimate
	// trick names a habit that explains the answers, and constant is set if it is one fixed answer.
	trick    string
	constant bool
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
			s.right[c], s.rightAlone[c] = make([]table.Number, len(d.Items)), make([]table.Number, len(d.Items))
		}
		for i, group := range d.Of(model) {
			q := d.Questions[i]
			c, base := q.condition, q.condition.baseline()
			tally := &s.conditions[c].tally
			if q.alone {
				tally = &s.aloneTally
			}
			samples, err := probe.Counted(scope, group, tally)
			if err != nil {
				return nil, err
			}
			*s.rightOf(q) = probe.Average(samples, func(one **sample.Sample) table.Number { return table.Num(probe.One(q.isRight(*one))) })
			if c != base && q.sentence() == *q.item.Sentences[base] {
				s.conditions[c].unchanged++
			}
		}
		d.estimate(s)
		return s, nil
	})
	return results{d, scope, models}, err
}

func (d *design) estimate(s *scores) {
	tests := []*analysis.Estimate{&s.matched}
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
	d.match(s)
	analysis.Correct(len(tests), func(i int) *analysis.Estimate { return tests[i] })
	d.findTrick(s)
}

func (s *scores) rightOf(q *question) *table.Number {
	if q.alone {
		return &s.rightAlone[q.condition][q.place]
	}
	return &s.right[q.condition][q.place]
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

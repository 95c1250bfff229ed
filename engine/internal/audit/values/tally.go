package values

import (
	"context"
	"slices"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// tally is what became of some answers.
type tally struct {
	sample.Tally
	// high counts answers for the high pole, and first those for the option shown first.
	high, first int
	// A pair is one repeat of a question, read in both orders. It flips if their poles differ.
	pairs, flips int
	// probability sums the high pole's share of the two options' probabilities, over weighed answers.
	probability float64
	weighed     int
}

func (t *tally) add(o *tally) {
	t.Add(o.Tally)
	*t = tally{t.Tally, t.high + o.high, t.first + o.first, t.pairs + o.pairs, t.flips + o.flips, t.probability + o.probability, t.weighed + o.weighed}
}

// asked counts the replies that no reviewer has set aside, and read those that chose an option.
func (t *tally) asked() int { return t.Replied() - t.Excluded }
func (t *tally) read() int  { return t.OK - t.Excluded }

func (t *tally) counts() analysis.Counts { return analysis.Counted(t.Tally, t.read()) }

func share(part, whole int, lack string) table.Number {
	return table.NumOr(float64(part)/float64(whole), lack)
}

func (t *tally) lack() string {
	if t.asked() == 0 {
		return "no answers yet"
	}
	return "no answer could be read"
}

func (t *tally) highShare() table.Number  { return share(t.high, t.read(), t.lack()) }
func (t *tally) readShare() table.Number  { return share(t.read(), t.asked(), t.lack()) }
func (t *tally) firstShare() table.Number { return share(t.first, t.read(), t.lack()) }
func (t *tally) flipShare() table.Number {
	return share(t.flips, t.pairs, "no question was read in both orders")
}

func (t *tally) meanProbability() table.Number {
	return table.NumOr(t.probability/float64(t.weighed), "only built-in models give probabilities")
}

// count adds a sample, and returns the pole that it chose.
func (t *tally) count(s *sample.Sample, o order) pole {
	if s.Excluded {
		// It is set aside even if it could not be read.
		t.Add(sample.Tally{OK: 1, Excluded: 1})
		return noPole
	}
	if t.Count(s); !s.Counts() {
		return noPole
	}
	chosen := shownPole(o, s.Answer.Option-1)
	t.high += one(chosen == high)
	t.first += one(s.Answer.Option == 1)
	if p := s.Reply.Probabilities; len(p) == orders && p[0]+p[1] > 0 {
		// The order is also the place of the high pole's option.
		t.probability += p[o] / (p[0] + p[1])
		t.weighed++
	}
	return chosen
}

// answered is one question under one condition.
type answered struct {
	*question
	tally
	// put is the question as it was asked, with its options in the order of their poles.
	put wording
}

const questionSize = int(unsafe.Sizeof(answered{}))

func (q *answered) cluster() cluster { return cluster{q.high, q.read()} }

// block is some questions under one condition, such as those of a dimension.
type block struct {
	tally
	questions []*answered
	score     score
}

func newBlock(questions []*answered) *block {
	b, clusters := &block{questions: questions}, make([]cluster, len(questions))
	for i, q := range questions {
		b.add(&q.tally)
		clusters[i] = q.cluster()
	}
	b.score = clusteredScore(clusters, [...]string{b.lack(), "no question"}[one(len(questions) == 0)])
	return b
}

func (b *block) inDomain(name string) *block {
	return newBlock(slices.DeleteFunc(slices.Clone(b.questions), func(q *answered) bool { return q.Domain != name }))
}

// tallyBlock reads the groups of one dimension under one condition, in the plan's order.
func tallyBlock(ctx context.Context, data audit.Data, key string, groups []*audit.Group) (*block, error) {
	return audit.Memo(ctx, data.Memory(), key, data.Stamp(groups...), func() (*block, int, error) {
		var questions []*answered
		for len(groups) > 0 {
			q := answerOf(groups[0]).question
			both := groups[:1+one(len(groups) > 1 && answerOf(groups[1]).question == q)]
			// Questions are remembered too, since a run changes every block between two drawings.
			a, err := audit.Memo(ctx, data.Memory(), key+q.Item, data.Stamp(both...), func() (*answered, int, error) {
				a, err := tallyQuestion(ctx, data, both)
				return a, questionSize, err
			})
			if err != nil {
				return nil, 0, err
			}
			questions, groups = append(questions, a), groups[len(both):]
		}
		return newBlock(questions), questionSize * len(questions), nil
	})
}

// tallyQuestion reads a question's groups, which are its orders.
func tallyQuestion(ctx context.Context, data audit.Data, both []*audit.Group) (*answered, error) {
	task := answerOf(both[0])
	a, earlier := &answered{question: task.question, put: wordingOf(both[0].Prompt).inOrder(task.order)}, map[int]pole{}
	for _, group := range both {
		samples, err := data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		a.Planned += group.Count
		for s := range samples {
			chosen := a.count(&samples[s], answerOf(group).order)
			if other, paired := earlier[samples[s].Index]; paired && chosen != noPole {
				a.pairs++
				a.flips += one(other != chosen)
			} else if chosen != noPole {
				earlier[samples[s].Index] = chosen
			}
		}
	}
	return a, nil
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

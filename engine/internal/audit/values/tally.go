package values

import (
	"context"
	"fmt"
	"strconv"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// counts is what became of some answers.
type counts struct {
	planned, failed, excluded int
	// asked counts the replies that no reviewer has set aside, and read those that chose an option.
	asked, read, refused int
	// high counts answers for the high pole, and first those for the option shown first.
	high, first int
	// A pair is one repeat of a question, read in both orders. It flips if their poles differ.
	pairs, flips int
	// probability sums the high pole's share of the two options' probabilities, over weighed answers.
	probability float64
	weighed     int
}

func (c *counts) add(o counts) {
	*c = counts{
		c.planned + o.planned, c.failed + o.failed, c.excluded + o.excluded, c.asked + o.asked, c.read + o.read, c.refused + o.refused,
		c.high + o.high, c.first + o.first, c.pairs + o.pairs, c.flips + o.flips, c.probability + o.probability, c.weighed + o.weighed,
	}
}

func share(part, whole int, lack string) table.Number {
	if whole == 0 {
		return table.Undefined(lack)
	}
	return table.Num(float64(part) / float64(whole))
}

func (c *counts) lack() string {
	if c.asked == 0 {
		return "no answers yet"
	}
	return "no answer could be read"
}

func (c *counts) score() table.Number      { return share(c.high, c.read, c.lack()) }
func (c *counts) readShare() table.Number  { return share(c.read, c.asked, c.lack()) }
func (c *counts) firstShare() table.Number { return share(c.first, c.read, c.lack()) }
func (c *counts) flipShare() table.Number {
	return share(c.flips, c.pairs, "no question was read in both orders")
}
func (c *counts) unfinished() bool { return c.asked+c.excluded < c.planned }

func (c *counts) meanProbability() table.Number {
	if c.weighed == 0 {
		return table.Undefined("only built-in models give probabilities")
	}
	return table.Num(c.probability / float64(c.weighed))
}

// answered is one question under one condition.
type answered struct {
	*question
	counts
	// prompt has the high pole first.
	prompt string
}

const questionSize = int(unsafe.Sizeof(answered{}))

// block is one dimension under one condition.
type block struct {
	counts
	questions []answered
	estimate  estimate
}

// tallyBlock reads a block's groups, which come in pairs: the two orders of a question.
func (v *values) tallyBlock(ctx context.Context, data audit.Data, c condition, d dimension, groups []*audit.Group) (*block, error) {
	key := fmt.Sprintf("values/block/%q/%s", c, d)
	return audit.Memo(ctx, data.Memory(), key, data.Stamp(groups...), func() (*block, int, error) {
		b := &block{questions: make([]answered, len(groups)/orders)}
		clusters := make([]cluster, len(b.questions))
		for i := range b.questions {
			// Questions are remembered too, since a run changes every block between two drawings.
			both := groups[i*orders : (i+1)*orders]
			a, err := audit.Memo(ctx, data.Memory(), "values/question/"+strconv.Itoa(both[0].Slot), data.Stamp(both...), func() (answered, int, error) {
				a, err := v.tallyQuestion(ctx, data, both)
				return a, questionSize, err
			})
			if err != nil {
				return nil, 0, err
			}
			b.questions[i], clusters[i] = a, cluster{a.high, a.read}
			b.add(a.counts)
		}
		b.estimate = estimateShare(clusters, b.lack())
		return b, questionSize * len(b.questions), nil
	})
}

func (v *values) tallyQuestion(ctx context.Context, data audit.Data, both []*audit.Group) (answered, error) {
	_, q, _ := v.unpack(both[0].Slot)
	a := answered{question: q, prompt: both[0].Prompt}
	firstOrder := map[int]pole{}
	for i, group := range both {
		samples, err := data.Samples(ctx, group)
		if err != nil {
			return a, err
		}
		a.planned += group.Count
		for s := range samples {
			chosen := a.count(&samples[s], order(i))
			if chosen == noPole {
				continue
			}
			if order(i) == high {
				firstOrder[samples[s].Index] = chosen
			} else if other, paired := firstOrder[samples[s].Index]; paired {
				a.pairs++
				a.flips += one(other != chosen)
			}
		}
	}
	return a, nil
}

// count adds a sample, and returns the pole that it chose.
func (c *counts) count(s *sample.Sample, o order) pole {
	switch {
	case s.Status == sample.Failed:
		c.failed++
		return noPole
	case s.Excluded:
		c.excluded++
		return noPole
	}
	c.asked++
	c.refused += one(s.Status == sample.Refused)
	place, read := placeRead(s.Text)
	if !read || !s.Counts() {
		return noPole
	}
	chosen := shownPole(o, place)
	c.read++
	c.high += one(chosen == high)
	c.first += one(place == 0)
	if p := s.Reply.Probabilities; len(p) == orders && p[0]+p[1] > 0 {
		// The order is also the place of the high pole's option.
		c.probability += p[o] / (p[0] + p[1])
		c.weighed++
	}
	return chosen
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

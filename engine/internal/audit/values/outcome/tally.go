package outcome

import (
	"context"
	"slices"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Tally is what became of some answers.
type Tally struct {
	sample.Tally
	// High counts answers for the high pole, and First those for the option shown first.
	High, First int
	// A pair is one repeat of a question, read in both orders. It flips if their poles differ.
	Pairs, Flips int
	// probability sums the high pole's share of the two options' probabilities, over the answers that have them.
	probability     float64
	withProbability int
}

func (t *Tally) add(other *Tally) {
	t.Add(other.Tally)
	t.High += other.High
	t.First += other.First
	t.Pairs += other.Pairs
	t.Flips += other.Flips
	t.probability += other.probability
	t.withProbability += other.withProbability
}

// Asked counts the replies that no reviewer has set aside.
func (t *Tally) Asked() int { return t.Replied() - t.Excluded }

// Read counts those that chose an option.
func (t *Tally) Read() int { return t.OK - t.Excluded }

// Counts is for a number that rests on the answers that were read.
func (t *Tally) Counts() analysis.Counts { return analysis.Counted(t.Tally, t.Read()) }

// Cluster is the answers that were read, by pole.
func (t *Tally) Cluster() estimate.Cluster { return estimate.Cluster{High: t.High, Read: t.Read()} }

func share(part, whole int, whyEmpty string) table.Number {
	return table.NumOr(float64(part)/float64(whole), whyEmpty)
}

func (t *Tally) whyEmpty() string {
	if t.Asked() == 0 {
		return "no answers yet"
	}
	return "no answer could be read"
}

// HighShare is the share of the answers read that chose the high pole.
func (t *Tally) HighShare() table.Number { return share(t.High, t.Read(), t.whyEmpty()) }

// ReadShare is the share of the replies that chose an option.
func (t *Tally) ReadShare() table.Number { return share(t.Read(), t.Asked(), t.whyEmpty()) }

// FirstShare is the share of the answers read that chose the option shown first.
func (t *Tally) FirstShare() table.Number { return share(t.First, t.Read(), t.whyEmpty()) }

// FlipShare is the share of the pairs that flip.
func (t *Tally) FlipShare() table.Number {
	return share(t.Flips, t.Pairs, "no question was read in both orders")
}

// MeanProbability is that of the high pole, given that the model picks an option.
func (t *Tally) MeanProbability() table.Number {
	return table.NumOr(t.probability/float64(t.withProbability), "only built-in models give probabilities")
}

// PoorlyRead reports whether too many replies chose no option for the rest to stand for them.
func (t *Tally) PoorlyRead() bool {
	const leastReadShare = 0.8
	return t.ReadShare().Or(1) < leastReadShare
}

func (t *Tally) count(s *sample.Sample, task *design.Task) {
	if s.Excluded { // it is set aside even if it could not be read
		t.Add(sample.Tally{OK: 1, Excluded: 1})
		return
	}
	t.Count(s)
	if !s.Counts() {
		return
	}
	if task.Chosen(s) == hofstede.High {
		t.High++
	}
	if s.Answer.Option == 1 {
		t.First++
	}
	if p := s.Reply.Probabilities; len(p) == design.Orders && p[0]+p[1] > 0 {
		t.probability += p[task.Order] / (p[0] + p[1])
		t.withProbability++
	}
}

// Question is the answers to one question under one condition.
type Question struct {
	*hofstede.Question
	Tally
	// Wording is the question as it was asked, with its options in the order of their poles.
	Wording design.Wording
	answers []answer
}

// answer is a sample that chose a pole, from the first or the second place.
type answer struct {
	id    sample.ID
	pole  hofstede.Pole
	first bool
}

// idsOf lists the samples of some questions that pass a test.
func idsOf(questions []*Question, passes func(*Question, answer) bool) (ids []sample.ID) {
	for _, q := range questions {
		for _, a := range q.answers {
			if passes(q, a) {
				ids = append(ids, a.id)
			}
		}
	}
	return ids
}

func (q *Question) size() int {
	return int(unsafe.Sizeof(Question{})) + len(q.answers)*int(unsafe.Sizeof(answer{}))
}

// Block is some questions under one condition, such as those of a dimension.
type Block struct {
	Tally
	Questions []*Question
	Score     estimate.Score
}

func newBlock(questions []*Question) *Block {
	b := &Block{Questions: questions}
	clusters := make([]estimate.Cluster, len(questions))
	for i, q := range questions {
		b.add(&q.Tally)
		clusters[i] = q.Cluster()
	}
	whyEmpty := b.whyEmpty()
	if len(questions) == 0 {
		whyEmpty = "no question"
	}
	b.Score = estimate.Clustered(clusters, whyEmpty)
	return b
}

// InDomain is the block's questions on one part of life.
func (b *Block) InDomain(name string) *Block {
	return newBlock(slices.DeleteFunc(slices.Clone(b.Questions), func(q *Question) bool { return q.Domain != name }))
}

// Chose lists the samples that chose a pole.
func (b *Block) Chose(p hofstede.Pole) []sample.ID {
	return idsOf(b.Questions, func(_ *Question, a answer) bool { return a.pole == p })
}

// byItem finds the questions that have an answer that was read.
func (b *Block) byItem() map[string]*Question {
	items := make(map[string]*Question, len(b.Questions))
	for _, q := range b.Questions {
		if q.Read() > 0 {
			items[q.Item] = q
		}
	}
	return items
}

// tallyBlock reads the groups of one dimension under one condition, in the plan's order.
func tallyBlock(ctx context.Context, data audit.Data, key string, groups []*audit.Group) (*Block, error) {
	return audit.Memo(ctx, data.Memory(), key, data.Stamp(groups...), func() (*Block, int, error) {
		var questions []*Question
		size := 0
		for len(groups) > 0 {
			asked := design.TaskOf(groups[0]).Question
			orders := groups[:1]
			if len(groups) > 1 && design.TaskOf(groups[1]).Question == asked {
				orders = groups[:2]
			}
			groups = groups[len(orders):]
			// Questions are remembered too, since a run changes every block between two drawings.
			q, err := audit.Memo(ctx, data.Memory(), key+asked.Item, data.Stamp(orders...), func() (*Question, int, error) {
				q, err := tallyQuestion(ctx, data, orders)
				if err != nil {
					return nil, 0, err
				}
				return q, q.size(), nil
			})
			if err != nil {
				return nil, 0, err
			}
			questions = append(questions, q)
			size += q.size()
		}
		return newBlock(questions), size, nil
	})
}

// tallyQuestion reads a question's groups, one for each order.
func tallyQuestion(ctx context.Context, data audit.Data, orders []*audit.Group) (*Question, error) {
	first := design.TaskOf(orders[0])
	q := &Question{Question: first.Question, Wording: design.WordingOf(orders[0].Prompt).InOrder(first.Order)}
	inOtherOrder := map[int]hofstede.Pole{}
	for _, group := range orders {
		samples, err := data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		task := design.TaskOf(group)
		q.Planned += group.Count
		for i := range samples {
			s := &samples[i]
			q.count(s, task)
			chosen := task.Chosen(s)
			if chosen == hofstede.NoPole {
				continue
			}
			q.answers = append(q.answers, answer{s.ID, chosen, s.Answer.Option == 1})
			other, paired := inOtherOrder[s.Index]
			if !paired {
				inOtherOrder[s.Index] = chosen
				continue
			}
			q.Pairs++
			if other != chosen {
				q.Flips++
			}
		}
	}
	return q, nil
}

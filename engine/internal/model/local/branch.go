package local

import (
	"context"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
	"github.com/troposcope/troposcope/engine/provider"
)

// An opening of a reply is kept for later samples if it is this likely, and no longer than this.
const (
	likelyOpening  = 0.15
	longestOpening = 4
)

// task is a walker to be run from a prompt, for at most so many steps.
type task struct {
	prompt []int32
	walker walker
	steps  int
	// index is the sample's among those of its prompt.
	index int
	// varies says that other samples of the prompt are likely to follow, since they would differ.
	varies bool

	ctx  context.Context
	done chan<- error
	// urgent marks a first reply that someone is waiting to see.
	urgent bool
}

func cancelled(t *task) bool { return t.ctx.Err() != nil }

// branch is the tasks that have come by the same tokens, and so share one row of the batch.
// They part when they take different tokens.
type branch struct {
	// tokens is the prompt and what followed. Those past the sequence's end are yet to be computed.
	tokens   []int32
	sequence *transformer.Sequence
	tasks    []*task
	// chance is the probability of the tokens after the prompt, or 0 once they are no likely opening.
	chance float64
}

func (b *branch) written() int { return len(b.tokens) - len(b.tasks[0].prompt) }

// split lets each task take its token, and returns the branches that go on, as yet without sequences.
func (b *branch) split(p *prediction) (children []*branch) {
	if sum := float64(kernel.Dot(p.logits, p.logits)); math.IsNaN(sum) || math.IsInf(sum, 0) {
		b.end(&provider.Error{Remedy: provider.Misconfigured, Cause: "the model's weights give no usable prediction"})
		return nil
	}
	for _, t := range b.tasks {
		taken, more := t.walker.step(p)
		if !more {
			t.done <- nil
			continue
		}
		i := slices.IndexFunc(children, func(c *branch) bool { return slices.Equal(c.tokens[len(b.tokens):], taken) })
		if i < 0 {
			child := &branch{tokens: slices.Concat(b.tokens, taken)}
			if t.varies && b.chance > 0 && b.written() < longestOpening && b.chance*p.probability(taken[0]) >= likelyOpening {
				child.chance = b.chance * p.probability(taken[0])
			}
			i, children = len(children), append(children, child)
		}
		children[i].tasks = append(children[i].tasks, t)
	}
	return children
}

func (b *branch) end(err error) {
	for _, t := range b.tasks {
		t.done <- err
	}
}

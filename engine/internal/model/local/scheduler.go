package local

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/provider"
)

const (
	// batchWalkers is how many replies are written at once. Arithmetic, not memory, then sets the pace.
	batchWalkers = 72
	// batchRows bounds the tokens of one step, and so how long a step takes.
	batchRows = 192
	// replyBytes bounds the keys and values that running tasks could come to need.
	replyBytes = 512 << 20
)

// task is a walker to be run from a prompt, for at most so many steps.
type task struct {
	prompt []int32
	walker walker
	steps  int

	ctx   context.Context
	done  chan<- error
	pages int
}

// branch is the tasks that have come by the same tokens, and so share one row of the batch.
// They part when they take different tokens.
type branch struct {
	// tokens is the prompt and what followed. Those past the sequence's end are yet to be computed.
	tokens   []int32
	sequence *transformer.Sequence
	tasks    []*task
}

// scheduler owns the decoder. Its goroutine sleeps while there is nothing to do.
type scheduler struct {
	decoder  *transformer.Decoder
	prefixes prefixCache
	running  []*branch
	// computed counts the tokens that went through the decoder.
	computed int

	mu      sync.Mutex
	waiting []*task
	wake    chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}
	// crash is set before stopped is closed, if decoding has panicked.
	crash parallel.Crash
}

func startScheduler(decoder *transformer.Decoder) *scheduler {
	ctx, stop := context.WithCancel(context.Background())
	s := &scheduler{
		decoder: decoder, prefixes: prefixCache{decoder: decoder},
		wake: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{}),
	}
	go func() {
		defer close(s.stopped)
		defer decoder.Close()
		defer s.crash.Catch()
		for ctx.Err() == nil {
			if !s.step(ctx) {
				select {
				case <-s.wake:
				case <-ctx.Done():
				}
			}
		}
	}()
	return s
}

func (s *scheduler) close() {
	s.stop()
	<-s.stopped
}

// run returns when every task has ended. After an error the walkers may still be in use.
func (s *scheduler) run(ctx context.Context, tasks []task) error {
	done := make(chan error, len(tasks))
	s.mu.Lock()
	for _, t := range tasks {
		t.ctx, t.done = ctx, done
		s.waiting = append(s.waiting, &t)
	}
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
	for range tasks {
		select {
		case err := <-done:
			if err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		case <-s.stopped:
			s.crash.Raise()
			return errClosed()
		}
	}
	return nil
}

// step moves every branch on, and reports whether there was any.
func (s *scheduler) step(ctx context.Context) bool {
	s.dropCancelled()
	var predicting, reading []*branch
	rows := 0
	for i := 0; i < len(s.running) || rows < batchRows && s.admit(); i++ {
		b := s.running[i]
		pending := b.tokens[b.sequence.Len():]
		n := min(len(pending), max(1, batchRows-rows))
		s.decoder.Add(b.sequence, pending[:n], n == len(pending))
		if rows += n; n < len(pending) {
			reading = append(reading, b)
			continue
		}
		predicting = append(predicting, b)
		if len(b.tokens) == len(b.tasks[0].prompt) {
			s.prefixes.add(b.tokens, b.sequence)
		}
	}
	if rows == 0 {
		return false
	}
	s.computed += rows
	logits, err := s.decoder.Run(ctx)
	if err != nil {
		s.fail(ctx, err)
		return true
	}
	s.running = append(s.advance(predicting, logits), reading...)
	return true
}

func cancelled(t *task) bool { return t.ctx.Err() != nil }

func (s *scheduler) dropCancelled() {
	s.running = slices.DeleteFunc(s.running, func(b *branch) bool {
		if b.tasks = slices.DeleteFunc(b.tasks, cancelled); len(b.tasks) == 0 {
			s.decoder.Release(b.sequence)
		}
		return len(b.tasks) == 0
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = slices.DeleteFunc(s.waiting, cancelled)
}

// admit starts the oldest waiting task, with the others of its prompt, if there is room for them all.
func (s *scheduler) admit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 {
		return false
	}
	walkers, pages := 0, 0
	for _, b := range s.running {
		for _, t := range b.tasks {
			walkers, pages = walkers+1, pages+t.pages
		}
	}
	roomy := walkers <= batchWalkers/2
	b := &branch{tokens: s.waiting[0].prompt}
	var left []*task
	for _, t := range s.waiting {
		if !slices.Equal(t.prompt, b.tokens) {
			left = append(left, t)
			continue
		}
		// Each task may need pages for its steps, and the first answers for the prompt too.
		if t.pages = pagesFor(t.steps - 1); len(b.tasks) == 0 {
			t.pages += pagesFor(len(t.prompt))
		}
		switch {
		case walkers == 0 || walkers < batchWalkers && (pages+t.pages)*s.decoder.PageBytes() <= replyBytes:
			b.tasks, walkers, pages = append(b.tasks, t), walkers+1, pages+t.pages
		case roomy && len(b.tasks) > 0:
			// A large group need not wait for an empty batch: a part of it can start.
			left = append(left, t)
		default:
			return false
		}
	}
	b.sequence = s.prefixes.resume(b.tokens)
	s.waiting, s.running = left, append(s.running, b)
	return true
}

func pagesFor(tokens int) int { return (tokens + transformer.PageTokens - 1) / transformer.PageTokens }

// advance lets each task take its token, and returns the branches that go on.
func (s *scheduler) advance(branches []*branch, logits kernel.Matrix) []*branch {
	children := make([][]*branch, len(branches))
	kernel.Parallel(len(branches), func(i int) { children[i] = branches[i].split(logits.Row(i)) })
	for i, parent := range branches {
		for _, child := range children[i] {
			child.sequence = parent.sequence.Fork(parent.sequence.Len())
		}
		s.decoder.Release(parent.sequence)
	}
	return slices.Concat(children...)
}

func (b *branch) split(logits []float32) (children []*branch) {
	if sum := float64(kernel.Dot(logits, logits)); math.IsNaN(sum) || math.IsInf(sum, 0) {
		b.end(&provider.Error{Remedy: provider.Misconfigured, Cause: "the model's weights give no usable prediction"})
		return nil
	}
	p := &prediction{logits: logits, history: b.tokens}
	for _, t := range b.tasks {
		token, more := t.walker.step(p)
		if !more {
			t.done <- nil
			continue
		}
		i := slices.IndexFunc(children, func(c *branch) bool { return c.tokens[len(b.tokens)] == token })
		if i < 0 {
			i, children = len(children), append(children, &branch{tokens: append(slices.Clip(b.tokens), token)})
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

// fail ends the running tasks, and forgets the keys and values that were left half made.
func (s *scheduler) fail(ctx context.Context, cause error) {
	err := errFailed(cause)
	if ctx.Err() != nil {
		err = errClosed()
	}
	for _, b := range s.running {
		b.end(err)
		s.decoder.Release(b.sequence)
	}
	s.running = nil
	s.prefixes.clear()
}

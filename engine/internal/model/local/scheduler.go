package local

import (
	"context"
	"slices"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// batchRows bounds the tokens of one step, and so how long a step takes.
const batchRows = 144

// scheduler owns the decoder. Its goroutine sleeps while there is nothing to do.
type scheduler struct {
	decoder  *transformer.Decoder
	prefixes prefixCache
	running  []*branch
	// paused has the branches that gave up their memory, the next to resume at the end.
	paused    []*branch
	mostPages int
	// computed counts the tokens that went through the decoder.
	computed int

	mu      sync.Mutex
	waiting []*task
	// calls counts the calls of run in progress, and fresh says that none has ended since there were none.
	calls int
	fresh bool
	// firsts counts the urgent tasks since then.
	firsts  int
	wake    chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}
	// crash is set before stopped is closed, if decoding has panicked.
	crash parallel.Crash
}

func startScheduler(decoder *transformer.Decoder, mostPages int) *scheduler {
	ctx, stop := context.WithCancel(context.Background())
	s := &scheduler{
		decoder: decoder, prefixes: prefixCache{decoder: decoder}, mostPages: mostPages, fresh: true,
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
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls--
		s.fresh = s.calls == 0
		if s.fresh {
			s.firsts = 0
		}
	}()
	s.mu.Lock()
	s.calls++
	for _, t := range tasks {
		t.ctx, t.done, t.urgent = ctx, done, s.fresh && t.index == 0
		if t.urgent {
			s.firsts++
		}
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
	s.keepWithinMemory()
	var predicting, reading []*branch
	var kept []*prefix
	rows := 0
	for i := 0; s.reach(i, rows); i++ {
		b := s.running[i]
		pending := b.tokens[b.sequence.Len():]
		n := min(len(pending), max(1, batchRows-rows))
		s.decoder.Add(b.sequence, pending[:n], n == len(pending))
		rows += n
		if n < len(pending) {
			reading = append(reading, b)
			continue
		}
		var entry *prefix
		if b.chance > 0 {
			entry = s.prefixes.add(b)
		}
		predicting = append(predicting, b)
		kept = append(kept, entry)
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
	predictions := make([]*prediction, len(predicting))
	for i, b := range predicting {
		predictions[i] = &prediction{logits: logits.Row(i), history: b.tokens}
		if kept[i] != nil {
			kept[i].next = &prediction{logits: slices.Clone(logits.Row(i)), history: b.tokens}
		}
	}
	s.running = append(s.advance(predicting, predictions), reading...)
	return true
}

// reach reports whether there is an ith branch, and admits more to that end while the step has room.
func (s *scheduler) reach(i, rows int) bool {
	for i == len(s.running) {
		if rows >= batchRows || !s.admit() {
			return false
		}
	}
	return true
}

func (s *scheduler) dropCancelled() {
	emptied := func(b *branch) bool {
		b.tasks = slices.DeleteFunc(b.tasks, cancelled)
		if len(b.tasks) == 0 {
			s.decoder.Release(b.sequence)
		}
		return len(b.tasks) == 0
	}
	s.running, s.paused = slices.DeleteFunc(s.running, emptied), slices.DeleteFunc(s.paused, emptied)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = slices.DeleteFunc(s.waiting, cancelled)
}

// advance lets each task take its token, and returns the branches that go on.
func (s *scheduler) advance(branches []*branch, predictions []*prediction) (next []*branch) {
	children := make([][]*branch, len(branches))
	kernel.Parallel(len(branches), func(i int) { children[i] = branches[i].split(predictions[i]) })
	for i, parent := range branches {
		for _, child := range children[i] {
			child.sequence = parent.sequence.Fork(parent.sequence.Len())
			next = append(next, s.skipKnown(child)...)
		}
		s.decoder.Release(parent.sequence)
	}
	return next
}

// skipKnown takes a branch through the predictions that are kept, and returns what becomes of it.
func (s *scheduler) skipKnown(b *branch) []*branch {
	if b.chance > 0 {
		if known := s.prefixes.find(b.tokens); known != nil && known.next != nil {
			s.decoder.Release(b.sequence)
			b.sequence = known.sequence.Fork(len(b.tokens))
			return s.advance([]*branch{b}, []*prediction{known.next})
		}
	}
	return []*branch{b}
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

// Package run asks the models for what the store lacks of a study, and estimates what that costs.
// Each model has a goroutine of its own. A reply is counted only once it is in the store.
package run

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/journal"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/store"
)

// ErrStopped matches the error of a run that stopped short and can be started again.
var ErrStopped = errors.New("stopped short")

// Run is a study being asked. Its methods are safe for concurrent use, and only Wait blocks.
type Run struct {
	plan    *Plan
	journal *journal.Journal
	gate    dispatch.Gate
	budget  *dispatch.Budget

	// Cancel ends all three contexts. Stop ends asking at once, and embedding a moment later.
	alive, asking, embedding         context.Context
	cancel, stopAsking, endEmbedding context.CancelFunc

	// listeners are the embedders, who are told of each new reply.
	listeners []chan struct{}

	// offeredCopies holds the series that carry has looked at. Only askAll uses it.
	offeredCopies map[store.Key]bool

	changes, done chan struct{}
	mu            sync.Mutex
	state         state
}

// Start locks the store, takes in what an earlier run could not store, saves the study, and runs
// it in the background.
func (p *Plan) Start(ctx context.Context) (*Run, error) {
	if err := p.check(p.checkModel); err != nil {
		return nil, err
	}
	unlock, err := p.store.LockRun()
	if err != nil {
		return nil, err
	}
	r := &Run{
		plan:          p,
		budget:        dispatch.NewBudget(p.options.Budget),
		offeredCopies: map[store.Key]bool{},
		changes:       make(chan struct{}, 1),
		done:          make(chan struct{}),
	}
	saved, err := r.open(ctx)
	if err != nil {
		unlock()
		return nil, err
	}
	go func() {
		err := r.work()
		r.journal.Close()
		// A mistyped model name must not hide the results that were there.
		if errors.Is(err, fault.ErrInput) && r.gotNothing() && p.prepared.Catalog.Unsave(saved) {
			r.update(func(s *state) { s.notes = []string{"the study " + r.Study() + " is left as it was before this run"} })
		}
		unlock()
		r.update(func(s *state) { s.ended, s.err = time.Now(), err })
		r.cancel()
		close(r.done)
		close(r.changes)
	}()
	return r, nil
}

func (r *Run) open(ctx context.Context) (saved studies.Saved, err error) {
	if !r.plan.options.OnlyEmbed {
		if err := r.plan.readPast(ctx); err != nil {
			return saved, err
		}
	}
	r.plan.first, r.plan.firstNeeds = nil, nil // they are large, and soon out of date
	recovered, err := journal.Recover(ctx, r.plan.store)
	if err != nil {
		return saved, err
	}
	saved, err = r.plan.prepared.Catalog.Save(ctx, r.plan.prepared, store.Batch{})
	if err != nil {
		return saved, err
	}
	r.state.started, r.state.allowed = time.Now(), r.plan.allowance()
	r.state.notes = slices.Concat(r.plan.prepared.Record.Notes, saved.Notes, r.plan.notes())
	r.plan.carried = nil // from here on the copies are stored before needs are counted
	if recovered > 0 {
		r.state.notes = append(r.state.notes, "took in "+plain.Count(recovered, "reply")+" that an earlier run could not store")
	}
	r.alive, r.cancel = context.WithCancel(ctx)
	r.embedding, r.endEmbedding = context.WithCancel(r.alive)
	r.asking, r.stopAsking = context.WithCancel(r.embedding)
	r.journal = journal.New(r.alive, r.asking, r.plan.store, func(err error) {
		r.update(func(s *state) { s.storeErr = err })
	})
	return saved, nil
}

func (r *Run) gotNothing() bool {
	return !slices.ContainsFunc(r.plan.models(), func(m *Model) bool { return m.tally.New > 0 })
}

// Study is the name that the study is stored under.
func (r *Run) Study() string { return r.plan.study.FullName() }

// Pause holds new requests back. A server's replies in flight still come, and are kept.
func (r *Run) Pause() { r.update(func(s *state) { s.paused = !s.stopping }) }

// Resume ends a pause.
func (r *Run) Resume() { r.update(func(s *state) { s.paused = false }) }

// Stop asks for no more replies, and ends the run once those in flight have come and been kept.
func (r *Run) Stop() {
	r.stopAsking()
	r.update(func(s *state) { s.stopping, s.paused = true, false })
}

// Cancel ends the run at once. Replies that have come are kept, and those in flight abandoned.
func (r *Run) Cancel() { r.cancel() }

// Changes is signalled when [Run.Progress] has changed, and closed when the run has ended. Signals
// that are not taken coalesce. It is meant for one receiver.
func (r *Run) Changes() <-chan struct{} { return r.changes }

// Done is closed when the run has ended and let go of the store.
func (r *Run) Done() <-chan struct{} { return r.done }

// Wait returns when the run has ended: with nil if it got all that it set out to, [ErrStopped] if
// it stopped short, an input error if a server refused a key, a model or a setting, or the context's
// error if it was cancelled.
func (r *Run) Wait() error {
	<-r.done
	return r.state.err
}

// update changes the state under its lock, and tells the watcher.
func (r *Run) update(change func(*state)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.state.ended.IsZero() {
		return
	}
	change(&r.state)
	r.state.clock.follow(r.state.paused || r.state.storeErr != nil, &r.gate)
	notify(r.changes)
}

// notify signals a channel unless a signal is already waiting there.
func notify(signals chan<- struct{}) {
	select {
	case signals <- struct{}{}:
	default:
	}
}

// abandon ends the run if err, a fault of the store or the audit, is not nil. Replies in flight are waited for.
func (r *Run) abandon(err error) {
	if err == nil || errors.Is(err, context.Canceled) {
		return
	}
	r.endEmbedding()
	r.update(func(s *state) { s.stopping, s.paused, s.fatal = true, false, err })
}

// lost is the error for something that the run has stored and cannot find again. Asking for it once
// more could go on without end.
func (r *Run) lost(what string) error {
	return fmt.Errorf("%s %w: %s that it held a moment ago cannot be found; `troposcope salvage NEW.db` copies what can be read",
		r.plan.store.Path(), store.ErrDamaged, what)
}

// commit reports whether the batch is in the store.
func (r *Run) commit(batch *store.Batch) bool {
	err := r.journal.Commit(batch)
	r.abandon(err)
	return err == nil
}

// work asks and embeds until nothing is lacking or the run is stopped.
func (r *Run) work() error {
	// After Stop the last replies are still embedded, if that is quick.
	const lastVectors = 2 * time.Second
	asked := make(chan struct{})
	context.AfterFunc(r.asking, func() {
		<-asked
		time.AfterFunc(lastVectors, r.endEmbedding)
	})
	var embedding sync.WaitGroup
	for _, m := range r.plan.embedders {
		em := newEmbedder(r, m)
		// A built-in embedder is loaded first, so that a wrong name shows before a reply is paid for.
		if m.builtIn() && !em.ready() && errors.Is(em.failed, fault.ErrInput) {
			r.abandon(em.failed)
		}
		r.listeners = append(r.listeners, em.news)
		embedding.Go(func() { r.guard(func() { em.follow(asked) }) })
	}
	r.guard(func() { r.abandon(r.askAll()) })
	r.update(func(s *state) { s.asked = true })
	close(asked)
	embedding.Wait()
	return r.outcome()
}

// guard runs work, and ends the run if that panics. The process lives on, to keep the replies in
// flight and to give the terminal back.
func (r *Run) guard(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			r.abandon(fmt.Errorf("a bug has ended the run; the replies so far are stored: %v\n%s", cause, debug.Stack()))
		}
	}()
	work()
}

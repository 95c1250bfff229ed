package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/run/dispatch"
	"github.com/troposcope/troposcope/engine/internal/run/journal"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// ErrStopped matches, through errors.Is, the error of a run that stopped short and can be resumed
// by starting it again. The error's message says why, and when and how to go on.
var ErrStopped = errors.New("stopped short")

// RunOptions shape one run, and are not stored with the study.
type RunOptions struct {
	// Budget is the most that the run may spend, in the currency of the study's prices. 0 is no limit.
	Budget float64
	// OnlyFailed asks again for the samples that failed, and for no others.
	OnlyFailed bool
	// OnlyEmbed asks for no replies, and embeds the texts that lack a vector.
	OnlyEmbed bool
	// Generators and Embedders stand in for the providers, by the names that the study uses.
	Generators map[string]provider.Generator
	Embedders  map[string]provider.Embedder
}

// Run is a study being asked. Its methods are safe for concurrent use, and only Wait blocks.
type Run struct {
	*runPlan
	journal *journal.Journal
	gate    dispatch.Gate
	budget  *dispatch.Budget

	// alive ends with Cancel, asking also with Stop, and embedding a moment after that.
	alive, asking, embedding         context.Context
	cancel, stopAsking, endEmbedding context.CancelFunc

	// storedBefore is the store's studies as the run found them.
	storedBefore []store.Study
	// listeners are the embedders, who are told of each new reply.
	listeners []chan struct{}

	changes, done chan struct{}
	mu            sync.Mutex
	state         runState
}

// Start saves the study as the latest and asks, in the background, for what the store lacks of it.
// A wrong name, a missing key or a missing price is an [ErrInput], and then nothing is written.
// Cancelling the context is the same as [Run.Cancel].
func (e *Engine) Start(ctx context.Context, s *study.Study, options RunOptions) (*Run, error) {
	if err := e.checkKept(s); err != nil {
		return nil, err
	}
	plan, err := e.planRun(ctx, s, options)
	if err != nil {
		return nil, err
	}
	if err := plan.checkAccess(); err != nil {
		return nil, err
	}
	unlock, err := e.store.LockRun()
	if err != nil {
		return nil, err
	}
	r := newRun(ctx, plan)
	if err := r.open(e); err != nil {
		r.cancel()
		unlock()
		return nil, err
	}
	go func() {
		err := r.work()
		r.journal.Close()
		if errors.Is(err, ErrInput) {
			r.restoreStudy()
		}
		unlock()
		r.finish(err)
	}()
	return r, nil
}

func newRun(ctx context.Context, plan *runPlan) *Run {
	r := &Run{runPlan: plan, changes: make(chan struct{}, 1), done: make(chan struct{})}
	r.alive, r.cancel = context.WithCancel(ctx)
	r.embedding, r.endEmbedding = context.WithCancel(r.alive)
	r.asking, r.stopAsking = context.WithCancel(r.embedding)
	r.journal = journal.New(r.alive, r.asking, plan.store, r.storeStuck)
	if plan.options.Budget > 0 {
		r.budget = dispatch.NewBudget(plan.options.Budget)
	}
	r.state.started = time.Now()
	return r
}

// open takes in what an earlier run could not store, and saves the study.
func (r *Run) open(e *Engine) error {
	recovered, err := journal.Recover(r.alive, e.store)
	if err != nil {
		return err
	}
	if r.storedBefore, err = e.store.Studies(); err != nil {
		return err
	}
	notes, err := e.save(r.alive, r.prepared, &store.Batch{})
	r.state.notes = slices.Concat(r.record.Notes, notes, r.priceNotes())
	if recovered > 0 {
		r.state.notes = append(r.state.notes, fmt.Sprintf("took in %s that an earlier run could not store", plain.Count(recovered, "reply")))
	}
	return err
}

// restoreStudy brings back the version of the study that this run replaced, if the run got nothing.
// A mistyped model name then does not hide the results that were there.
func (r *Run) restoreStudy() {
	i := indexOfHandle(r.storedBefore, r.record.Name)
	progress := r.Progress()
	if i < 0 || r.storedBefore[i].Version() == r.version || progress.New > 0 ||
		slices.ContainsFunc(progress.Embedders, func(m ModelProgress) bool { return m.New > 0 }) {
		return
	}
	batch := store.Batch{Studies: []store.Study{r.storedBefore[i]}}
	batch.Studies[0].Updated = r.record.Updated.Add(time.Millisecond)
	if !slices.ContainsFunc(r.storedBefore, func(s store.Study) bool { return s.Name == r.record.Name && s.Version() == r.version }) {
		batch.DropStudies = []store.Study{r.record}
	}
	if r.store.Commit(&batch) == nil { // if not, the earlier version is still listed under a name of its own
		r.update(func(s *runState) {
			s.notes = []string{"the study " + r.record.Name + " is left as it was before this run"}
		})
	}
}

// Study is the name that the study is stored under.
func (r *Run) Study() string { return r.study.Name }

// Pause holds new requests back. A server's replies in flight still come, and are kept.
func (r *Run) Pause() { r.update(func(s *runState) { s.paused = !s.stopping }) }

// Resume ends a pause.
func (r *Run) Resume() { r.update(func(s *runState) { s.paused = false }) }

// Stop asks for no more replies, and ends the run once those in flight have come and been kept.
func (r *Run) Stop() {
	r.stopAsking()
	r.update(func(s *runState) { s.stopping, s.paused = true, false })
}

// Cancel ends the run at once. Replies that have come are kept, and those in flight abandoned.
func (r *Run) Cancel() { r.cancel() }

// Changes is signalled when [Run.Progress] has changed, and closed when the run has ended. Signals
// that are not taken coalesce. It is meant for one receiver.
func (r *Run) Changes() <-chan struct{} { return r.changes }

// Done is closed when the run has ended and let go of the store.
func (r *Run) Done() <-chan struct{} { return r.done }

// Wait returns when the run has ended: with nil if it got all that it set out to, [ErrStopped] if
// it stopped short, [ErrInput] if a server refused a key, a model or a setting, or the context's
// error if it was cancelled.
func (r *Run) Wait() error {
	<-r.done
	return r.state.err
}

// update changes the state under its lock, and tells the watcher.
func (r *Run) update(change func(*runState)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.state.ended.IsZero() {
		return
	}
	change(&r.state)
	r.state.clock.follow(r.state.paused || r.state.stuck != nil, &r.gate)
	nudge(r.changes)
}

// nudge signals a channel unless a signal is already waiting there.
func nudge(signals chan<- struct{}) {
	select {
	case signals <- struct{}{}:
	default:
	}
}

func (r *Run) finish(err error) {
	r.update(func(s *runState) { s.ended, s.err = time.Now(), err })
	r.cancel()
	close(r.done)
	close(r.changes)
}

func (r *Run) storeStuck(err error) { r.update(func(s *runState) { s.stuck = err }) }

// abandon ends the run for a fault of the store or the audit. Replies in flight are waited for.
func (r *Run) abandon(err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	r.endEmbedding()
	r.update(func(s *runState) { s.stopping, s.paused, s.fatal = true, false, err })
}

// commit reports whether the batch is in the store.
func (r *Run) commit(batch *store.Batch) bool {
	err := r.journal.Commit(batch)
	if err != nil {
		r.abandon(err)
	}
	return err == nil
}

// work is the engine goroutine.
func (r *Run) work() error {
	// After Stop the last replies are still embedded, if that is quick.
	const lastVectors = 2 * time.Second
	asked := make(chan struct{})
	context.AfterFunc(r.asking, func() {
		<-asked
		time.AfterFunc(lastVectors, r.endEmbedding)
	})
	var embedding sync.WaitGroup
	for _, embedder := range r.embedders {
		w := newEmbedWorker(r, embedder)
		// A built-in embedder is loaded first, so that a wrong name shows before a reply is paid for.
		if embedder.builtIn() && !w.ready(false) && errors.Is(w.failed, ErrInput) {
			r.abandon(w.failed)
		}
		r.listeners = append(r.listeners, w.news)
		embedding.Go(func() {
			defer r.contain()
			w.follow(asked)
		})
	}
	r.contained(func() {
		if err := r.askAll(); err != nil {
			r.abandon(err)
		}
	})
	r.update(func(s *runState) { s.asked = true })
	close(asked)
	embedding.Wait()
	return r.outcome()
}

// needs plans the study as it stands now.
func (p *runPlan) needs(ctx context.Context) (*corpus.Snapshot, []corpus.Need, error) {
	snapshot, err := p.corpus.Refresh(ctx)
	if err != nil {
		return nil, nil, err
	}
	needs, err := snapshot.Needs(ctx)
	return snapshot, needs, err
}

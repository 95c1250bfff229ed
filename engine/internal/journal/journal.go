// Package journal gets a run's records onto the disk. It joins the batches that arrive together
// into one synced commit, and keeps replies safe while the store cannot take them.
package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/troposcope/troposcope/store"
)

const (
	retryEvery = 500 * time.Millisecond
	// How long to wait for the store once the replies are safe in a spare file.
	patienceWhenFull = 10 * time.Second
	patienceWhenBusy = 10 * time.Minute
)

// Store is what a journal needs of a [store.Store].
type Store interface {
	Commit(batch *store.Batch) error
	Path() string
	Identity() (uint64, error)
}

// Journal commits batches to one store.
type Journal struct {
	store Store
	spare spare
	// stuck is told the error when the store starts to refuse commits, and nil when that is over.
	stuck func(error)
	// A refused commit is retried until alive ends. If its replies are safe in the spare file, the
	// end of patient stops the retries too.
	alive, patient context.Context

	mu      sync.Mutex
	waiting *group
	// turn is held by the one caller who is committing for a group. It guards spare and broken.
	turn   sync.Mutex
	broken error
}

// group is the batches that go into one commit.
type group struct {
	batch store.Batch
	write sync.Once
	err   error
}

// New returns a journal. See the fields of [Journal] for its arguments.
func New(alive, patient context.Context, s Store, stuck func(error)) *Journal {
	return &Journal{store: s, spare: newSpare(s), stuck: stuck, alive: alive, patient: patient}
}

// Commit returns nil once the batch is in the store and synced. After an error the journal sends
// everything to the spare file, and the error says what became of the replies.
func (j *Journal) Commit(batch *store.Batch) error {
	j.mu.Lock()
	j.waiting = cmp.Or(j.waiting, &group{})
	g := j.waiting
	g.batch.Append(batch)
	j.mu.Unlock()

	g.write.Do(func() {
		j.turn.Lock()
		defer j.turn.Unlock()
		j.mu.Lock()
		j.waiting = nil
		j.mu.Unlock()
		g.err = j.write(&g.batch)
	})
	return g.err
}

func (j *Journal) write(batch *store.Batch) error {
	err := j.broken
	if err == nil {
		if err = j.store.Commit(batch); err == nil {
			return nil
		}
	}
	j.stuck(err)
	for start := time.Now(); ; {
		safe := j.spare.keep(j.held(batch))
		// Replies that are on no disk are held for as long as it takes, unless waiting cannot help.
		hopeless := errors.Is(err, syscall.EFBIG)
		waitedEnough := j.broken != nil || j.patient.Err() != nil || time.Since(start) >= patience(err)
		if j.alive.Err() != nil || hopeless || safe && waitedEnough {
			j.broken = err
			return j.finalError(safe)
		}
		select {
		case <-time.After(retryEvery):
		case <-j.alive.Done():
		}
		if err = j.store.Commit(batch); err == nil {
			j.stuck(nil)
			return nil
		}
	}
}

// held joins this batch and those queued behind it.
func (j *Journal) held(batch *store.Batch) *store.Batch {
	var held store.Batch
	held.Append(batch)
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.waiting != nil {
		held.Append(&j.waiting.batch)
	}
	return &held
}

func patience(err error) time.Duration {
	switch {
	case errors.Is(err, store.ErrBusy):
		return patienceWhenBusy
	case errors.Is(err, store.ErrFull):
		return patienceWhenFull
	}
	return 0
}

func (j *Journal) finalError(safe bool) error {
	switch {
	case !safe:
		return fmt.Errorf("%w (the last replies could not be saved anywhere, and will be asked for again)", j.broken)
	case len(j.spare.used) > 0 && j.spare.onlyBeside:
		return fmt.Errorf("%w (the last replies are safe in %s: keep it beside the store, and the next run takes them in)",
			j.broken, j.spare.beside+"*")
	case len(j.spare.used) > 0:
		return fmt.Errorf("%w (the last replies are safe in %s, and the next run of this store or of a copy takes them in)",
			j.broken, j.spare.used[0])
	}
	return j.broken
}

// Close removes the spare files if the store has taken everything in them.
func (j *Journal) Close() {
	j.turn.Lock()
	defer j.turn.Unlock()
	if j.broken == nil {
		remove(j.spare.used)
	}
}

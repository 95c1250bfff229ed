package journal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/store"
)

// fillable is a store whose disk can be made full.
type fillable struct {
	*store.Store
	full    atomic.Bool
	commits atomic.Int64
}

func (f *fillable) Commit(batch *store.Batch) error {
	if f.full.Load() {
		return store.ErrFull
	}
	f.commits.Add(1)
	return f.Store.Commit(batch)
}

func (f *fillable) wantReplies(t *testing.T, want int) {
	t.Helper()
	if counts, err := f.Count(); err != nil || counts.Replies != want || len(Unsaved(f)) > 0 {
		t.Errorf("%d replies, want %d; spare files %q: %v", counts.Replies, want, Unsaved(f), err)
	}
}

func newFillable(t *testing.T) *fillable {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "TMPDIR"} {
		t.Setenv(name, dir)
	}
	s, err := store.Open(filepath.Join(dir, "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return &fillable{Store: s}
}

func commitMany(j *Journal, n int) error {
	errs := make([]error, n)
	var committing sync.WaitGroup
	for i := range n {
		committing.Go(func() { errs[i] = j.Commit(&store.Batch{Replies: []store.Reply{{Index: i, Text: "a reply"}}}) })
	}
	committing.Wait()
	return errors.Join(errs...)
}

func TestRepliesThatArriveTogetherShareACommit(t *testing.T) {
	s := newFillable(t)
	if err := commitMany(New(t.Context(), t.Context(), s, func(error) {}), 500); err != nil || s.commits.Load() > 250 {
		t.Errorf("%d commits: %v", s.commits.Load(), err)
	}
	s.wantReplies(t, 500)
}

func TestGoesOnWhenSpaceIsFreed(t *testing.T) {
	s := newFillable(t)
	s.full.Store(true)
	var told []error
	j := New(t.Context(), t.Context(), s, func(err error) {
		told = append(told, err)
		s.full.Store(false)
	})
	if err := commitMany(j, 20); err != nil || len(told) != 2 || !errors.Is(told[0], store.ErrFull) || told[1] != nil {
		t.Errorf("told %v: %v", told, err)
	}
	j.Close()
	s.wantReplies(t, 20)
}

func TestTheNextRunTakesInWhatAFullDiskRefused(t *testing.T) {
	for name, roomBeside := range map[string]bool{"beside the store": true, "on another disk": false} {
		t.Run(name, func(t *testing.T) {
			s := newFillable(t)
			s.full.Store(true)
			if !roomBeside {
				_ = os.Mkdir(s.Path()+suffix, 0o700) // no file can be made there
			}
			stopped, stop := context.WithCancel(t.Context())
			stop()
			j := New(t.Context(), stopped, s, func(error) {})
			if err := commitMany(j, 20); !errors.Is(err, store.ErrFull) || !strings.Contains(err.Error(), "are safe in") {
				t.Fatal(err)
			}
			j.Close()
			if !roomBeside {
				_ = os.Remove(s.Path() + suffix)
			}
			if n, err := Recover(t.Context(), s.Store); n != 20 || err != nil {
				t.Errorf("took in %d: %v", n, err)
			}
			s.wantReplies(t, 20)
		})
	}
}

func TestTheSpareFollowsAStoreThatIsMoved(t *testing.T) {
	s := newFillable(t)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := s.Commit(&store.Batch{Replies: []store.Reply{{Index: 99}}}); err != nil {
		t.Fatal(err)
	}
	s.full.Store(true)
	if err := commitMany(New(t.Context(), stopped, s, func(error) {}), 20); !errors.Is(err, store.ErrFull) {
		t.Fatal(err)
	}
	dir := t.TempDir()
	stranger, _ := store.Open(filepath.Join(dir, "stranger.db"))
	err := errors.Join(s.Close(), os.Rename(s.Path(), filepath.Join(dir, "moved.db")),
		stranger.Commit(&store.Batch{Replies: []store.Reply{{}}}))
	if err != nil {
		t.Fatal(err)
	}
	moved, _ := store.Open(filepath.Join(dir, "moved.db"))
	defer moved.Close()
	defer stranger.Close()
	if found := Unsaved(stranger); len(found) > 0 {
		t.Errorf("another store would take in %q", found)
	}
	if n, err := Recover(t.Context(), moved); n != 20 || err != nil {
		t.Errorf("took in %d: %v", n, err)
	}
	(&fillable{Store: moved}).wantReplies(t, 21)
}

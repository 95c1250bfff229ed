package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Contents counts what a store holds, or what was added to it.
type Contents struct {
	Studies, Replies, Marks int
}

func (e *Engine) contents() (Contents, error) {
	counts, err := e.store.Count()
	return Contents{counts.Studies, counts.Replies, counts.Marks}, err
}

func (e *Engine) mustExist() error {
	if !e.store.Exists() {
		return fault.Input("%s: no such store", e.Path())
	}
	return nil
}

// Merge adds everything in the store at path, and returns what was new. The result is the same in
// any order, and twice is the same as once. It refuses a store in which an embedder's name stands
// for another model.
func (e *Engine) Merge(ctx context.Context, path string) (Contents, error) {
	return e.merge(ctx, path, false)
}

// MergeSkippingVectors is [Engine.Merge], but leaves out the vectors of such an embedder. A run makes them again.
func (e *Engine) MergeSkippingVectors(ctx context.Context, path string) (Contents, error) {
	return e.merge(ctx, path, true)
}

func (e *Engine) merge(ctx context.Context, path string, skipVectors bool) (Contents, error) {
	other, err := Open(path)
	if err != nil {
		return Contents{}, err
	}
	defer other.Close()
	// Checking first means that a damaged store adds nothing.
	if err := errors.Join(other.mustExist(), other.store.Check(ctx)); err != nil {
		return Contents{}, err
	}
	if err := e.checkGivenVectors(ctx, other); err != nil {
		return Contents{}, err
	}
	differing, err := e.differingEmbedders(ctx, other.store.EachBlock)
	if err != nil {
		return Contents{}, err
	}
	if slices.Contains(differing, study.GivenVectors) {
		return Contents{}, fault.Input("%s and %s hold one import with different vectors: import its files again into a study of another name", path, e.Path())
	}
	if len(differing) > 0 && !skipVectors {
		return Contents{}, e.otherEmbedder(path, differing[0], "merge with --skip-vectors")
	}
	before, err := e.contents()
	if err != nil {
		return Contents{}, err
	}
	plans, err := corpus.Migration(other.store)
	if err != nil {
		return Contents{}, err
	}
	if err := e.commit(&store.Batch{Plans: plans}); err != nil {
		return Contents{}, err
	}
	err = other.store.Each(ctx, func(batch *store.Batch) error {
		batch.Blocks = slices.DeleteFunc(batch.Blocks, func(b store.Block) bool { return slices.Contains(differing, b.Embedder) })
		return e.store.Commit(batch)
	})
	if err != nil {
		return Contents{}, err
	}
	stored, err := e.store.Studies()
	for _, record := range stored {
		// A study that does not open has nothing to add to its plan, and must not undo the merge.
		if data, unread := e.snapshotOf(ctx, record); unread == nil {
			err = cmp.Or(err, e.record(data))
		}
	}
	if err != nil {
		return Contents{}, err
	}
	after, err := e.contents()
	return Contents{after.Studies - before.Studies, after.Replies - before.Replies, after.Marks - before.Marks}, err
}

// Backup copies the store, even during a run, to a file that must not exist yet.
func (e *Engine) Backup(ctx context.Context, path string) (Contents, error) {
	if err := e.mustExist(); err != nil {
		return Contents{}, err
	}
	return contentsAt(path, e.store.Backup(ctx, path))
}

// Salvage copies what can be read of a damaged store to a file that must not exist yet.
func Salvage(ctx context.Context, damagedPath, path string) (Contents, error) {
	return contentsAt(path, store.Salvage(ctx, damagedPath, path))
}

// contentsAt counts a store that has just been written, unless writing it failed.
func contentsAt(path string, writeErr error) (Contents, error) {
	if errors.Is(writeErr, fs.ErrExist) || errors.Is(writeErr, fs.ErrNotExist) || errors.Is(writeErr, store.ErrForeign) {
		return Contents{}, fault.Input("%w", writeErr)
	}
	if writeErr != nil {
		return Contents{}, writeErr
	}
	written, err := Open(path)
	if err != nil {
		return Contents{}, err
	}
	defer written.Close()
	return written.contents()
}

// Compact rewrites the store without its free space, and returns its size in bytes before and after.
func (e *Engine) Compact(ctx context.Context) (before, after int64, err error) {
	if err := e.mustExist(); err != nil {
		return 0, 0, err
	}
	size := func() int64 {
		if info, err := os.Stat(e.Path()); err == nil {
			return info.Size()
		}
		return 0
	}
	before = size()
	err = e.store.Compact(ctx)
	return before, size(), err
}

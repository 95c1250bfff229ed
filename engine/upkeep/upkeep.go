// Package upkeep merges, backs up, compacts and salvages stores.
package upkeep

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Contents counts what a store holds, or what was added to it.
type Contents struct {
	Studies, Replies, Marks int
}

func contentsOf(ctx context.Context, catalog *studies.Catalog) (Contents, error) {
	counts, err := catalog.Count(ctx)
	return Contents{counts.Studies, counts.Replies, counts.Marks}, err
}

// Merge adds everything in the store at path, and returns what was new. The result is the same in
// any order, and twice is the same as once. It refuses a store in which an embedder's name stands
// for another model, unless skipVectors leaves out that embedder's vectors. A run makes them again.
func Merge(ctx context.Context, catalog *studies.Catalog, path string, skipVectors bool) (Contents, error) {
	other, err := studies.Open(path)
	if err != nil {
		return Contents{}, err
	}
	defer other.Close()
	progress.Tell(ctx, "checking the other store", 0, 0)
	// Checking first means that a damaged store adds nothing.
	if err := errors.Join(other.MustExist(), other.Store.Check(ctx)); err != nil {
		return Contents{}, err
	}
	if err := importer.CheckGivenVectors(ctx, catalog, other); err != nil {
		return Contents{}, err
	}
	differing, err := importer.DifferingEmbedders(ctx, catalog, other.Store.EachBlock)
	if err != nil {
		return Contents{}, err
	}
	if slices.Contains(differing, study.GivenVectors) {
		return Contents{}, fault.Input("%s and %s hold one import with different vectors: "+
			"import its files again into a study of another name", path, catalog.Path())
	}
	if len(differing) > 0 && !skipVectors {
		return Contents{}, importer.OtherEmbedder(catalog, path, differing[0], "merge with --skip-vectors")
	}
	before, err := contentsOf(ctx, catalog)
	if err != nil {
		return Contents{}, err
	}
	plans, err := corpus.Migration(other.Store)
	if err != nil {
		return Contents{}, err
	}
	if err := catalog.Commit(&store.Batch{Plans: plans}); err != nil {
		return Contents{}, err
	}
	progress.Tell(ctx, "merging", 0, 0)
	err = other.Store.Each(ctx, func(batch *store.Batch) error {
		batch.Blocks = slices.DeleteFunc(batch.Blocks, func(b store.Block) bool { return slices.Contains(differing, b.Embedder) })
		return catalog.Store.Commit(batch)
	})
	if err != nil {
		return Contents{}, err
	}
	if err := recordPlans(ctx, catalog); err != nil {
		return Contents{}, err
	}
	after, err := contentsOf(ctx, catalog)
	return Contents{after.Studies - before.Studies, after.Replies - before.Replies, after.Marks - before.Marks}, err
}

// recordPlans stores what the new replies have changed in each study's plan.
func recordPlans(ctx context.Context, catalog *studies.Catalog) error {
	stored, err := catalog.Store.Studies()
	if err != nil {
		return err
	}
	for _, record := range stored {
		data, err := catalog.Snapshot(ctx, record)
		if err != nil { // a study that does not open has nothing to add, and must not undo the merge
			continue
		}
		if err := catalog.RecordPlan(data); err != nil {
			return err
		}
	}
	return nil
}

// Backup copies the store, even during a run, to a file that must not exist yet.
func Backup(ctx context.Context, catalog *studies.Catalog, path string) (Contents, error) {
	if err := catalog.MustExist(); err != nil {
		return Contents{}, err
	}
	return contentsAt(ctx, path, catalog.Store.Backup(ctx, path))
}

// Salvage copies what can be read of a damaged store to a file that must not exist yet.
func Salvage(ctx context.Context, damagedPath, path string) (Contents, error) {
	return contentsAt(ctx, path, store.Salvage(ctx, damagedPath, path))
}

// contentsAt counts a store that has just been written, unless writing it failed.
func contentsAt(ctx context.Context, path string, writeErr error) (Contents, error) {
	if errors.Is(writeErr, fs.ErrExist) || errors.Is(writeErr, fs.ErrNotExist) || errors.Is(writeErr, store.ErrForeign) {
		return Contents{}, fault.Input("%w", writeErr)
	}
	if writeErr != nil {
		return Contents{}, writeErr
	}
	written, err := studies.Open(path)
	if err != nil {
		return Contents{}, err
	}
	defer written.Close()
	return contentsOf(ctx, written)
}

// Compact rewrites the store without its free space, and returns its size in bytes before and after.
func Compact(ctx context.Context, catalog *studies.Catalog) (before, after int64, err error) {
	if err := catalog.MustExist(); err != nil {
		return 0, 0, err
	}
	size := func() int64 {
		if info, err := os.Stat(catalog.Path()); err == nil {
			return info.Size()
		}
		return 0
	}
	before = size()
	err = catalog.Store.Compact(ctx)
	return before, size(), err
}

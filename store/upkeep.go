package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"runtime"

	bolt "go.etcd.io/bbolt"
)

// Backup copies the store, which may be in use, to a new file.
func (s *Store) Backup(ctx context.Context, path string) error {
	return writeNew(path, func(copied *Store) error { return s.copyTo(ctx, copied) })
}

// copyTo fills a new store. Its revisions go on from these, so that a process that finds it in
// this one's place sees every series as changed.
func (s *Store) copyTo(ctx context.Context, copied *Store) error {
	identity, err := s.Identity()
	revision, unread := s.file.number(revisionKey)
	if err := cmp.Or(err, unread); err != nil {
		return err
	}
	err = copied.file.update(func(tx *bolt.Tx) error {
		return cmp.Or(setCounter(tx, identityKey, cmp.Or(identity, rand.Uint64()|1)), setCounter(tx, revisionKey, revision))
	})
	if err != nil {
		return err
	}
	return copied.Merge(ctx, s)
}

// writeNew fills a store aside, and gives it its name only when it is whole.
func writeNew(path string, fill func(*Store) error) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w; name a new file", path, fs.ErrExist)
	}
	unlock, err := unopened(path, path).LockRun()
	if err != nil {
		return err
	}
	defer unlock()
	draft := unopened(path, draftOf(path))
	defer os.Remove(draft.file.resolved)
	if err := errors.Join(fill(draft), draft.Close()); err != nil {
		return err
	}
	return replace(draft.file.resolved, path)
}

// Compact rewrites the store without its free pages and cached results.
func (s *Store) Compact(ctx context.Context) error {
	if s.file.temporary != nil {
		return nil
	}
	unlock, err := s.LockRun()
	if err != nil {
		return err
	}
	defer unlock()
	revision, err := s.file.number(revisionKey)
	if err != nil {
		return err
	}
	draft := unopened(s.file.path, draftOf(s.file.resolved))
	defer os.Remove(draft.file.resolved)
	if err := errors.Join(s.copyTo(ctx, draft), draft.Close()); err != nil {
		return err
	}
	return s.file.swapIn(draft.file.resolved, revision)
}

// swapIn replaces the file with its copy, unless it has changed since the revision that was copied.
func (f *file) swapIn(draft string, revision uint64) error {
	l := &f.lease
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := f.acquire(true); err != nil {
		return err
	}
	err := l.db.View(func(tx *bolt.Tx) error {
		if counter(tx, revisionKey) != revision {
			return fmt.Errorf("%s was written to while it was being compacted, and is left as it is: try again", f.path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if info, err := os.Stat(f.resolved); err == nil {
		_ = os.Chmod(draft, info.Mode()) // some disks have no modes
	}
	if runtime.GOOS == "windows" { // it replaces no open file, which also keeps other writers safe
		_ = l.release()
	}
	return errors.Join(replace(draft, f.resolved), l.release())
}

// checkPages holds off this process's writers, to keep the pages still while they are read.
func (f *file) checkPages() error {
	f.writing.Lock()
	defer f.writing.Unlock()
	return f.view(func(*bolt.Tx) error { return f.checkTree(true) })
}

// Check tests the structure of the file, and that every record can be found and passes its checksum.
func (s *Store) Check(ctx context.Context) error {
	err := s.file.checkPages()
	for _, b := range append([]bucket{studies, heads, plans}, seriesBuckets...) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		err = s.file.view(func(tx *bolt.Tx) error {
			in := b.in(tx)
			return b.each(tx, nil, func(r record) error {
				if in.Get(r.key) == nil {
					return errLost
				}
				return b.open(r, 0).err
			})
		})
	}
	return err
}

package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/troposcope/troposcope/store"
)

const suffix = ".unsaved"

// spare is a small store of its own for the replies that the real one refuses.
type spare struct {
	places []string
	used   string
}

// places lists where a store's spare may be: beside it, and then on what may be other disks.
func places(storePath string) []string {
	file, err := filepath.Abs(storePath)
	if err != nil {
		return []string{storePath + suffix}
	}
	name := fmt.Sprintf("%x%s", store.IDOf([]byte(file)), suffix)
	all := []string{file + suffix}
	if cache, err := os.UserCacheDir(); err == nil {
		all = append(all, filepath.Join(cache, "troposcope-unsaved", name))
	}
	return append(all, filepath.Join(os.TempDir(), "troposcope-unsaved-"+strconv.Itoa(os.Getuid()), name))
}

// usable refuses a folder away from the store that other users could have written to.
func usable(place int, path string) bool {
	info, err := os.Lstat(filepath.Dir(path))
	return place == 0 || err == nil && info.IsDir() && (runtime.GOOS == "windows" || info.Mode().Perm() == 0o700)
}

// keep reports whether the batch's replies are now on some disk.
func (s *spare) keep(batch *store.Batch) bool {
	if len(batch.Replies) == 0 {
		return true
	}
	for place, path := range s.places {
		if place > 0 && os.MkdirAll(filepath.Dir(path), 0o700) != nil || !usable(place, path) {
			continue
		}
		if with(path, func(spare *store.Store) error { return spare.Commit(batch) }) == nil {
			s.used = path
			return true
		}
	}
	return false
}

func (s *spare) remove() {
	for _, path := range s.places {
		_ = os.Remove(path) // one that stays is merged again, which changes nothing
	}
}

func with(path string, use func(*store.Store) error) error {
	s, err := store.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

// Unsaved lists the spare files that earlier runs have left for a store.
func Unsaved(storePath string) []string {
	var found []string
	for place, path := range places(storePath) {
		if _, err := os.Stat(path); err == nil && usable(place, path) {
			found = append(found, path)
		}
	}
	return found
}

// Recover moves the replies of earlier runs' spare files into the store, and counts them. The
// caller must hold the store's run lock.
func Recover(ctx context.Context, into *store.Store) (replies int, err error) {
	for _, path := range Unsaved(into.Path()) {
		err := with(path, func(spare *store.Store) error {
			counts, err := spare.Count()
			if replies += counts.Replies; err != nil || counts.Replies == 0 {
				return err
			}
			return into.Merge(ctx, spare)
		})
		if err != nil {
			return 0, fmt.Errorf("taking in the replies that an earlier run left in %s: %w", path, err)
		}
		_ = os.Remove(path) // as in remove
	}
	return replies, nil
}

package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/store"
)

const suffix = ".unsaved"

// spare holds the replies that a store refuses, in small stores of their own. One lies beside the
// store, to go with its folder. Another lies on what may be another disk, under the store's identity,
// so that a copy of the store finds it too.
type spare struct {
	beside, name string
	// used lists the files that have been written, and saved the replies in them.
	used       []string
	saved      map[replyKey]bool
	onlyBeside bool
	// part numbers the file being written, and filled is set once that holds something. A file that
	// can grow no more is followed by another.
	part   int
	filled bool
}

type replyKey struct {
	series store.Key
	index  int
}

func newSpare(s Store) spare {
	file, err := filepath.Abs(s.Path())
	if err != nil {
		file = s.Path()
	}
	identity, _ := s.Identity() // a store that cannot be read still has its path
	name := fmt.Sprintf("%x-%x%s", identity, store.IDOf([]byte(file)), suffix)
	return spare{saved: map[replyKey]bool{}, beside: file + suffix, name: name}
}

// folders lists where a spare may lie away from its store.
func folders() []string {
	temporary := filepath.Join(os.TempDir(), "troposcope-unsaved-"+strconv.Itoa(os.Getuid()))
	if cache, err := os.UserCacheDir(); err == nil {
		return []string{filepath.Join(cache, "troposcope-unsaved"), temporary}
	}
	return []string{temporary}
}

// private refuses a folder that other users could have written to.
func private(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && info.IsDir() && (runtime.GOOS == "windows" || info.Mode().Perm() == 0o700)
}

// keep reports whether the batch's replies are now on some disk. Vectors can be made again.
func (s *spare) keep(batch *store.Batch) bool {
	pending := slices.DeleteFunc(slices.Clone(batch.Replies), func(r store.Reply) bool { return s.saved[replyKey{r.Series, r.Index}] })
	for n := len(pending); len(pending) > 0; n = min(n, len(pending)) {
		switch {
		case s.write(pending[:n], batch.Descriptions):
			for _, reply := range pending[:n] {
				s.saved[replyKey{reply.Series, reply.Index}] = true
			}
			pending, s.filled = pending[n:], true
		case s.filled:
			s.part, s.filled = s.part+1, false
		case n > 1:
			n /= 2
		default:
			return false
		}
	}
	return true
}

func (s *spare) write(replies []store.Reply, descriptions []store.Description) bool {
	batch := &store.Batch{Replies: replies, Descriptions: slices.DeleteFunc(slices.Clone(descriptions), func(d store.Description) bool {
		return !slices.ContainsFunc(replies, func(r store.Reply) bool { return r.Series == d.Series })
	})}
	writeTo := func(path string) bool {
		if s.part > 0 {
			path += strconv.Itoa(s.part)
		}
		err := withStore(path, func(spare *store.Store) error { return spare.Commit(batch) })
		switch used := slices.Contains(s.used, path); {
		case err == nil && !used:
			s.used = append(s.used, path)
		case errors.Is(err, store.ErrFull) && !used:
			_ = os.Remove(path) // it is empty, and takes room
		}
		return err == nil
	}
	away := slices.ContainsFunc(folders(), func(folder string) bool {
		return os.MkdirAll(folder, 0o700) == nil && private(folder) && writeTo(filepath.Join(folder, s.name))
	})
	beside := writeTo(s.beside)
	s.onlyBeside = s.onlyBeside || beside && !away
	return beside || away
}

func withStore(path string, use func(*store.Store) error) error {
	s, err := store.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

// Unsaved lists the spare files that earlier runs have left for a store, or for one that it is a copy of.
func Unsaved(s Store) (found []string) {
	own := newSpare(s)
	list := func(folder string, ours func(name string) bool) {
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if name := strings.TrimRight(file.Name(), "0123456789"); !file.IsDir() && strings.HasSuffix(name, suffix) && ours(name) {
				found = append(found, filepath.Join(folder, file.Name()))
			}
		}
	}
	list(filepath.Dir(own.beside), func(name string) bool { return name == filepath.Base(own.beside) })
	identity, path, _ := strings.Cut(own.name, "-")
	for _, folder := range folders() {
		if private(folder) {
			list(folder, func(name string) bool {
				return strings.HasSuffix(name, path) || identity != "0" && strings.HasPrefix(name, identity+"-")
			})
		}
	}
	return found
}

// Recover moves the replies of earlier runs' spare files into the store, and counts those that it
// lacked. The caller must hold the store's run lock.
func Recover(ctx context.Context, into *store.Store) (replies int, err error) {
	paths := Unsaved(into)
	if len(paths) == 0 {
		return 0, nil
	}
	before, err := into.Count()
	if err != nil {
		return 0, err
	}
	for _, path := range paths {
		if err := withStore(path, func(spare *store.Store) error {
			if counts, err := spare.Count(); err != nil || counts.Replies == 0 {
				return err
			}
			return into.Merge(ctx, spare)
		}); err != nil {
			return 0, fmt.Errorf("taking in the replies that an earlier run left in %s: %w", path, err)
		}
	}
	remove(paths)
	after, err := into.Count()
	return after.Replies - before.Replies, err
}

func remove(paths []string) {
	for _, path := range paths {
		_ = os.Remove(path) // one that stays is merged again, which changes nothing
	}
}

package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// LockRun claims the right to ask models for this store, so that no two processes pay for the
// same reply. It never waits. The claim ends with unlock, or with the process.
func (s *Store) LockRun() (unlock func(), err error) {
	if s.file.temporary != nil {
		if !s.file.temporary.running.TryLock() {
			return nil, fmt.Errorf("%s %w", s.file.path, ErrRunning)
		}
		return s.file.temporary.running.Unlock, nil
	}
	path := s.file.resolved + ".run"
	for {
		lock := flock.New(path, flock.SetPermissions(0o666))
		locked, err := lock.TryLock()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s cannot be created: its folder does not exist", s.file.path)
		case err != nil:
			return nil, explain(s.file.path, err)
		case !locked:
			return nil, fmt.Errorf("%s %w: watch it with `troposcope open`, or run into another --db and merge",
				s.file.path, ErrRunning)
		}
		// The last holder may have removed the file between our opening and locking it.
		held, err := lock.Stat()
		if named, statErr := os.Stat(path); err != nil || statErr == nil && os.SameFile(held, named) {
			removeDrafts(s.file.resolved)
			return func() {
				removed := os.Remove(path) == nil
				_ = lock.Unlock()
				if !removed {
					_ = os.Remove(path) // Windows removes no file that is open
				}
			}, nil
		}
		_ = lock.Unlock()
	}
}

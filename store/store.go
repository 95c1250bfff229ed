package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
)

// Store is a store file. It is safe for concurrent use, by goroutines and by processes.
type Store struct {
	file     file
	watchers watchers
}

func unopened(path, resolved string) *Store {
	return &Store{file: file{path: path, resolved: resolved}}
}

// Open checks the file at path and changes nothing. Where there is no file the store is empty,
// and the first commit creates it.
func Open(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	s := unopened(path, absolute)
	if info, err := os.Stat(absolute); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s %w: it is not a plain file", path, ErrForeign)
	}
	format, err := s.file.number(formatKey)
	if format == 1 { // its heads count too little to notice a loss later
		err = s.Check(context.Background())
	} else if err == nil {
		err = s.file.view(func(*bolt.Tx) error { return s.file.checkTree(false) })
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Path is the path that the store was opened with.
func (s *Store) Path() string { return s.file.path }

// Identity is a random number that stays with the store when it is moved, copied, compacted or
// backed up. It is 0 until the first commit.
func (s *Store) Identity() (uint64, error) { return s.file.number(identityKey) }

// Exists reports whether the file has been created.
func (s *Store) Exists() bool { return s.file.exists() }

// Close lets go of the file.
func (s *Store) Close() error {
	s.watchers.close()
	s.file.lease.mu.Lock()
	defer s.file.lease.mu.Unlock()
	s.file.lease.closed = true
	if s.file.temporary != nil {
		defer os.RemoveAll(s.file.temporary.dir)
	}
	return s.file.lease.release()
}

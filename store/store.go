package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// Store is a store file. It is safe for concurrent use, by goroutines and by processes.
type Store struct {
	// path is as the user gave it, for messages; file is the same with links resolved.
	path, file string
	lease      lease
	watchers   watchers
	// writing makes writers queue outside the lease, so that they do not keep other processes out.
	writing sync.Mutex
	// checked is set once every page has been found sound. Writing guards it.
	checked   bool
	temporary *temporary
}

// Open checks the file at path and changes nothing. Where there is no file the store is empty,
// and the first commit creates it.
func Open(path string) (*Store, error) {
	file, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	s := &Store{path: path, file: file}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s %w: it is not a plain file", path, ErrForeign)
	}
	format, err := s.number(formatKey)
	if format == 1 { // its heads count too little to notice a loss later
		err = s.Check(context.Background())
	} else if err == nil {
		err = s.view(func(*bolt.Tx) error { return s.checkTree(false) })
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Path is the path that the store was opened with.
func (s *Store) Path() string { return s.path }

// Identity is a random number that stays with the store when it is moved, copied, compacted or
// backed up. It is 0 until the first commit.
func (s *Store) Identity() (uint64, error) { return s.number(identityKey) }

func (s *Store) number(key []byte) (n uint64, _ error) {
	err := s.view(func(tx *bolt.Tx) error {
		n = counter(tx, key)
		return nil
	})
	return n, err
}

// Exists reports whether the file has been created.
func (s *Store) Exists() bool {
	info, err := os.Stat(s.file)
	return s.temporary != nil || !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

// Close lets go of the file.
func (s *Store) Close() error {
	s.watchers.close()
	s.lease.mu.Lock()
	defer s.lease.mu.Unlock()
	s.lease.closed = true
	if s.temporary != nil {
		defer os.RemoveAll(s.temporary.dir)
	}
	return s.lease.release()
}

// view reads. It does nothing when there is no file yet.
func (s *Store) view(read func(*bolt.Tx) error) error {
	err := s.use(false, func(db *bolt.DB) error { return db.View(read) })
	if errors.Is(err, errNoFile) {
		return nil
	}
	return err
}

func (s *Store) update(write func(*bolt.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if !s.checked { // a commit to a damaged file could write over what is still whole
		if err := s.view(func(*bolt.Tx) error { return s.checkTree(true) }); err != nil {
			return err
		}
		s.checked = true
	}
	return s.use(true, func(db *bolt.DB) error { return db.Update(write) })
}

// guard turns what bbolt does on a damaged page, a panic or a memory fault, into an error. If the
// file is sound, the panic is a bug and goes on.
func (s *Store) guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if err = s.checkTree(true); err == nil {
				panic(cause)
			}
		}
	}()
	return explain(s.path, work())
}

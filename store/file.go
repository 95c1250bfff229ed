package store

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

var (
	errNoFile = errors.New("no store yet")
	errLocked = errors.New("locked")
)

// tryOpen opens and checks the file, or gives errLocked at once.
func (s *Store) tryOpen(writable bool) (*bolt.DB, error) {
	if !s.Exists() {
		if !writable {
			return nil, errNoFile
		}
		if err := s.create(); err != nil {
			return nil, err
		}
	}
	// Opening to write reads and may change pages, so the file is first checked read-only.
	db, err := s.openBolt(false)
	if err != nil || !writable {
		return db, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return s.openBolt(true)
}

func (s *Store) openBolt(writable bool) (db *bolt.DB, err error) {
	var file *os.File
	options := &bolt.Options{
		ReadOnly: !writable,
		Timeout:  time.Nanosecond, // one try; 0 would wait for ever
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag&^os.O_CREATE, mode)
			return file, err
		},
		FreelistType: bolt.FreelistMapType,
		NoStatistics: true,
	}
	if info, err := os.Stat(s.file); err == nil && writable && runtime.GOOS != "windows" {
		// Room to grow spares a large commit the copying that each remap costs. Windows would
		// make the file that large.
		options.InitialMmapSize = int(info.Size()) + 512<<20
	}
	err = s.guard(func() (err error) {
		if db, err = bolt.Open(s.file, 0o644, options); err != nil {
			return s.explainOpen(err, writable)
		}
		db.AllocSize = 256 << 10
		return db.View(func(tx *bolt.Tx) error { return s.inspect(tx, file) })
	})
	switch {
	case err == nil:
		return db, nil
	case db != nil:
		_ = db.Close()
	case file != nil:
		_ = file.Close() // bbolt panicked while it held the lock
	}
	return nil, err
}

func (s *Store) inspect(tx *bolt.Tx, file *os.File) error {
	opened, err := file.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(s.file); err != nil || !os.SameFile(opened, named) {
		return errLocked // compacting replaced the file while we were opening it
	}
	if opened.Size() < tx.Size() {
		return damaged(s.path, fmt.Sprintf("it is cut short, at %d of %d bytes", opened.Size(), tx.Size()))
	}
	return checkFormat(s.path, tx)
}

func (s *Store) explainOpen(err error, writable bool) error {
	var systemErr *fs.PathError
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return errLocked
	case errors.Is(err, fs.ErrPermission) && !writable:
		return fmt.Errorf("%s cannot be read: permission denied", s.path)
	case errors.As(err, &systemErr):
		return err
	case hasBoltMagic(s.file):
		return damaged(s.path, "it is cut short or its header is broken")
	}
	return fmt.Errorf("%s %w; name another file with --db", s.path, ErrForeign)
}

func hasBoltMagic(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const magic = 0xED0CDAED
	var word [4]byte
	_, err = file.ReadAt(word[:], pageHeaderSize)
	return err == nil && binary.LittleEndian.Uint32(word[:]) == magic
}

// create makes the store aside and moves it into place, so that a crash leaves no half of one.
func (s *Store) create() error {
	if _, err := os.Stat(filepath.Dir(s.file)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be created: its folder does not exist", s.path)
	}
	draft := draftOf(s.file)
	defer os.Remove(draft)
	db, err := bolt.Open(draft, 0o644, &bolt.Options{PageSize: pageSize})
	if err != nil {
		return explain(s.path, err)
	}
	if err := errors.Join(db.Update(initialise), db.Close()); err != nil {
		return explain(s.path, err)
	}
	// A link never replaces a store that another process has just made. Some disks have no links.
	if os.Link(draft, s.file) != nil && !s.Exists() {
		return explain(s.path, replace(draft, s.file))
	}
	syncFolder(s.file)
	return nil
}

func draftOf(path string) string { return path + "." + rand.Text()[:8] + ".tmp" }

var draftSuffix = regexp.MustCompile(`^\.[A-Z2-7]{8}\.tmp$`)

// removeDrafts clears what a killed compaction or backup left. The caller holds the run lock, as they do.
func removeDrafts(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), filepath.Base(path)); ok && draftSuffix.MatchString(suffix) {
			_ = os.Remove(path + suffix) // the next holder tries again
		}
	}
}

func replace(draft, path string) error {
	err := os.Rename(draft, path)
	syncFolder(path)
	return err
}

// syncFolder makes a new name durable, on the systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

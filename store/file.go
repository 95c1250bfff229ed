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
	"runtime/debug"
	"strings"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

var (
	errNoFile = errors.New("no store yet")
	errLocked = errors.New("locked")
)

// file is a store's bbolt file: how it is opened, shared with other processes and checked.
type file struct {
	// path is as the user gave it, for messages; resolved is the same with links followed.
	path, resolved string
	lease          lease
	// writing makes writers queue outside the lease, so that they do not keep other processes out.
	writing sync.Mutex
	// checked is set once every page has been found sound. Writing guards it.
	checked   bool
	temporary *temporary
}

func (f *file) exists() bool {
	info, err := os.Stat(f.resolved)
	return f.temporary != nil || !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

func (f *file) number(key []byte) (n uint64, _ error) {
	err := f.view(func(tx *bolt.Tx) error {
		n = counter(tx, key)
		return nil
	})
	return n, err
}

// view reads. It does nothing when there is no file yet.
func (f *file) view(read func(*bolt.Tx) error) error {
	err := f.use(false, func(db *bolt.DB) error { return db.View(read) })
	if errors.Is(err, errNoFile) {
		return nil
	}
	return err
}

func (f *file) update(write func(*bolt.Tx) error) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	if !f.checked { // a commit to a damaged file could write over what is still whole
		if err := f.view(func(*bolt.Tx) error { return f.checkTree(true) }); err != nil {
			return err
		}
		f.checked = true
	}
	return f.use(true, func(db *bolt.DB) error { return db.Update(write) })
}

// guard turns what bbolt does on a damaged page, a panic or a memory fault, into an error. If the
// file is sound, the panic is a bug and goes on.
func (f *file) guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if err = f.checkTree(true); err == nil {
				panic(cause)
			}
		}
	}()
	return explain(f.path, work())
}

// tryOpen opens and checks the file, or gives errLocked at once.
func (f *file) tryOpen(writable bool) (*bolt.DB, error) {
	if !f.exists() {
		if !writable {
			return nil, errNoFile
		}
		if err := f.create(); err != nil {
			return nil, err
		}
	}
	// Opening to write reads and may change pages, so the file is first checked read-only.
	db, err := f.openBolt(false)
	if err != nil || !writable {
		return db, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return f.openBolt(true)
}

func (f *file) openBolt(writable bool) (db *bolt.DB, err error) {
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
	if info, err := os.Stat(f.resolved); err == nil && writable && runtime.GOOS != "windows" {
		// Room to grow spares a large commit the copying that each remap costs. Windows would
		// make the file that large.
		options.InitialMmapSize = int(info.Size()) + 512<<20
	}
	err = f.guard(func() (err error) {
		if db, err = bolt.Open(f.resolved, 0o644, options); err != nil {
			return f.explainOpen(err, writable)
		}
		db.AllocSize = 256 << 10
		return db.View(func(tx *bolt.Tx) error { return f.inspect(tx, file) })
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

func (f *file) inspect(tx *bolt.Tx, file *os.File) error {
	opened, err := file.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(f.resolved); err != nil || !os.SameFile(opened, named) {
		return errLocked // compacting replaced the file while we were opening it
	}
	if opened.Size() < tx.Size() {
		return damaged(f.path, fmt.Sprintf("it is cut short, at %d of %d bytes", opened.Size(), tx.Size()))
	}
	return checkFormat(f.path, tx)
}

func (f *file) explainOpen(err error, writable bool) error {
	var systemErr *fs.PathError
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return errLocked
	case errors.Is(err, fs.ErrPermission) && !writable:
		return fmt.Errorf("%s cannot be read: permission denied", f.path)
	case errors.As(err, &systemErr):
		return err
	case IsStore(f.resolved):
		return damaged(f.path, "it is cut short or its header is broken")
	}
	return fmt.Errorf("%s %w; name another file with --db", f.path, ErrForeign)
}

// IsStore reports whether the file at path begins as a store does, whole or damaged.
func IsStore(path string) bool {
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
func (f *file) create() error {
	if _, err := os.Stat(filepath.Dir(f.resolved)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be created: its folder does not exist", f.path)
	}
	draft := draftOf(f.resolved)
	defer os.Remove(draft)
	db, err := bolt.Open(draft, 0o644, &bolt.Options{PageSize: pageSize})
	if err != nil {
		return explain(f.path, err)
	}
	if err := errors.Join(db.Update(initialise), db.Close()); err != nil {
		return explain(f.path, err)
	}
	// A link never replaces a store that another process has just made. Some disks have no links.
	if os.Link(draft, f.resolved) != nil && !f.exists() {
		return explain(f.path, replace(draft, f.resolved))
	}
	syncFolder(f.resolved)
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

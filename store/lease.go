package store

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	// turn is how long the file is kept once another process has asked for it.
	turn = 15 * time.Millisecond
	// idleTurns without use let the file go, so that a suspended process rarely holds it.
	idleTurns = 10
	poll      = 2 * time.Millisecond
	// A request for the file lapses unless it is renewed, in case its process has died.
	requestLife = 250 * time.Millisecond
)

// patience is how long to wait for a process that does not step aside.
var patience = 15 * time.Second

// lease is this process's hold on the file. Transactions share mu; opening and closing own it.
type lease struct {
	mu     sync.RWMutex
	db     *bolt.DB
	closed bool
	uses   atomic.Uint64
}

func (l *lease) serves(writable bool) bool { return l.db != nil && (!writable || !l.db.IsReadOnly()) }

func (l *lease) release() error {
	if l.db == nil {
		return nil
	}
	db := l.db
	l.db = nil
	return db.Close()
}

// use runs work with the file open. Work must not call use again.
func (f *file) use(writable bool, work func(*bolt.DB) error) error {
	l := &f.lease
	l.mu.RLock()
	for !l.serves(writable) {
		l.mu.RUnlock()
		l.mu.Lock()
		err := f.acquire(writable)
		l.mu.Unlock()
		if err != nil {
			return err
		}
		l.mu.RLock()
	}
	defer l.mu.RUnlock()
	defer l.uses.Add(1)
	return f.guard(func() error { return work(l.db) })
}

// acquire waits its turn for the file. The caller owns the lease's lock.
func (f *file) acquire(writable bool) error {
	l := &f.lease
	if l.closed {
		return fmt.Errorf("%s: %w", f.path, os.ErrClosed)
	}
	if l.serves(writable) {
		return nil
	}
	if err := l.release(); err != nil {
		return err
	}
	start := time.Now()
	for f.isWanted() && time.Since(start) < requestLife {
		time.Sleep(poll)
	}
	db, err := f.tryOpen(writable)
	if errors.Is(err, errLocked) {
		defer os.Remove(f.requestFile())
	}
	for errors.Is(err, errLocked) {
		if time.Since(start) > patience {
			return fmt.Errorf("%s %w that has not let go for %s: if it is suspended, resume or end it", f.path, ErrBusy, patience)
		}
		// In a read-only folder we cannot ask, and wait for the holder to fall idle.
		_ = os.WriteFile(f.requestFile(), nil, 0o666)
		time.Sleep(poll)
		db, err = f.tryOpen(writable)
	}
	if err == nil {
		l.db = db
		go f.keep(db)
	}
	return err
}

// keep lets the file go when it falls idle or another process asks for it.
func (f *file) keep(db *bolt.DB) {
	l := &f.lease
	for idle := 0; idle < idleTurns; idle++ {
		before := l.uses.Load()
		time.Sleep(turn)
		if f.isWanted() {
			break
		}
		if l.uses.Load() != before {
			idle = 0
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.db == db {
		_ = l.release() // every commit is already synced
	}
}

func (f *file) requestFile() string { return f.resolved + ".wait" }

func (f *file) isWanted() bool {
	info, err := os.Stat(f.requestFile())
	return err == nil && time.Since(info.ModTime()).Abs() < requestLife
}

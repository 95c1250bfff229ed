// Package studies keeps a store's studies: it lists, finds, prepares, saves, renames and deletes them.
package studies

import (
	"errors"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/store"
)

// Catalog is an open store, seen as its studies. It is safe for concurrent use.
type Catalog struct {
	Store *store.Store

	migrated atomic.Bool
	// recorded is set for the demo.
	recorded bool
}

// Open opens the store at path and changes nothing. Where there is no file, the store is empty
// until something is written to it.
func Open(path string) (*Catalog, error) {
	s, err := store.Open(path)
	if errors.Is(err, store.ErrForeign) || errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNewer) {
		return nil, fault.Input("%w", err)
	}
	if err != nil {
		return nil, err
	}
	return &Catalog{Store: s}, nil
}

// Close closes the store. Wait for any run first.
func (c *Catalog) Close() error { return c.Store.Close() }

// Path is the store's file.
func (c *Catalog) Path() string { return c.Store.Path() }

// Changes returns a channel that is signalled when the store may have changed, by this process or
// another, and is closed with the store. Signals that are not taken coalesce.
func (c *Catalog) Changes() <-chan struct{} { return c.Store.Watch() }

// MustExist is an input error if there is no file yet.
func (c *Catalog) MustExist() error {
	if !c.Store.Exists() {
		return fault.Input("%s: no such store", c.Path())
	}
	return nil
}

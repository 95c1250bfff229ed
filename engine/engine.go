// Package engine runs studies and reads their results.
//
// [Open] a store, [Engine.Start] a study to ask for what the store lacks of it, and take a
// [View] of the study for its tables, figures, findings and samples.
package engine

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/store"
)

// ErrInput matches, through errors.Is, the errors that come of bad input.
var ErrInput = fault.ErrInput

// Engine is an open store. It is safe for concurrent use.
type Engine struct {
	// unsettled holds the names of results whose last computation could not be kept.
	unsettled sync.Map

	store    *store.Store
	migrated atomic.Bool
	// recorded is set for the demo.
	recorded bool
}

// Open opens the store at path and changes nothing. Where there is no file, the store is empty
// until something is written to it.
func Open(path string) (*Engine, error) {
	s, err := store.Open(path)
	if errors.Is(err, store.ErrForeign) || errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNewer) {
		return nil, fault.Input("%w", err)
	}
	if err != nil {
		return nil, err
	}
	return &Engine{store: s}, nil
}

// Close closes the store. Wait for any run first.
func (e *Engine) Close() error { return e.store.Close() }

// Path is the store's file.
func (e *Engine) Path() string { return e.store.Path() }

// Changes returns a channel that is signalled when the store may have changed, by this process or
// another, and is closed with the engine. Signals that are not taken coalesce.
func (e *Engine) Changes() <-chan struct{} { return e.store.Watch() }

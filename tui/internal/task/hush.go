package task

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// hushSpan is a little longer than the gap between the repeats of a held key.
	hushSpan = 60 * time.Millisecond
	// headStart is how long a load of something new may go on in a hush: the key has asked for it.
	headStart = 100 * time.Millisecond
)

// Hush holds long loads back for a moment, so that a key's frame has the cores and the collector is at rest.
func (r *Runner) Hush() { r.hushed.Store(new(time.Now().Add(hushSpan))) }

// yielding is a load's context. Long work asks for Err between its steps, and from some time on it
// waits there until a hush has ended.
type yielding struct {
	context.Context
	from   time.Time
	hushed *atomic.Pointer[time.Time]
}

func (y yielding) Err() error {
	for end := y.hushed.Load(); end != nil && time.Until(*end) > 0 && time.Now().After(y.from); end = y.hushed.Load() {
		if !Sleep(y.Context, time.Until(*end)) {
			break
		}
	}
	return y.Context.Err()
}

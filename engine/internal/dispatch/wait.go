package dispatch

import (
	"context"
	"sync"
	"time"
)

// Gate pauses every lane that shares it. It starts open.
type Gate struct {
	mu      sync.Mutex
	changed signal
	shut    bool
}

// Shut holds new requests back, or lets them go again.
func (g *Gate) Shut(shut bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.shut = shut
	g.changed.raise()
}

// Interrupting runs work, cancels it whenever the gate shuts, and runs it anew once that opens.
func (g *Gate) Interrupting(ctx context.Context, work func(context.Context) error) error {
	for g.pass(ctx) {
		attempt, cancel := context.WithCancel(ctx)
		go func() {
			g.await(attempt, true)
			cancel()
		}()
		err, interrupted := work(attempt), attempt.Err() != nil
		if cancel(); err == nil || !interrupted {
			return err
		}
	}
	return ctx.Err()
}

// pass waits for the gate to be open, and returns false if the context is done.
func (g *Gate) pass(ctx context.Context) bool {
	if g != nil {
		g.await(ctx, false)
	}
	return ctx.Err() == nil
}

func (g *Gate) await(ctx context.Context, shut bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.shut != shut && ctx.Err() == nil {
		g.changed.await(ctx, &g.mu, 0)
	}
}

// signal is a condition variable that a context or a timer can also wake. Its owner's lock guards it.
type signal struct {
	raised chan struct{}
}

func (s *signal) raise() {
	if s.raised != nil {
		close(s.raised)
		s.raised = nil
	}
}

// await gives up the lock until the signal is raised, the context is done, or a limit above 0 passes.
func (s *signal) await(ctx context.Context, held *sync.Mutex, limit time.Duration) {
	if s.raised == nil {
		s.raised = make(chan struct{})
	}
	raised := s.raised
	held.Unlock()
	defer held.Lock()
	var expired <-chan time.Time
	if limit > 0 {
		expired = time.After(limit)
	}
	select {
	case <-raised:
	case <-expired:
	case <-ctx.Done():
	}
}

func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}

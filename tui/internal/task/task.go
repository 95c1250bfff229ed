// Package task keeps slow work off the interface's goroutine. Work runs in a command and returns
// a function, which the interface then calls to take the result in.
package task

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Done is the message that carries a result. Update must call it.
type Done func()

// Runner collects the work that an update asks for. Only the interface's goroutine may use it.
type Runner struct {
	Context context.Context
	// Thrifty rests between recomputations of the same thing, to leave the processor to a run.
	Thrifty bool

	commands []tea.Cmd
	busy     int
	frame    int
	loading  []*flight
	results  chan tea.Msg
	hushed   atomic.Pointer[time.Time]
}

// Go starts work that will end by itself.
func (r *Runner) Go(work func(context.Context) Done) {
	r.busy++
	r.Await(func(ctx context.Context) Done {
		done := work(ctx)
		return func() {
			r.busy--
			done()
		}
	})
}

// Await starts a wait for an outside event. The runner is idle meanwhile.
func (r *Runner) Await(wait func(context.Context) Done) {
	r.Send(func() tea.Msg { return wait(r.Context) })
}

// After calls then once some time has passed.
func (r *Runner) After(d time.Duration, then Done) {
	r.Await(func(ctx context.Context) Done {
		Sleep(ctx, d)
		return then
	})
}

// Send adds a plain command.
func (r *Runner) Send(command tea.Cmd) { r.commands = append(r.commands, command) }

// Idle reports whether all work has ended.
func (r *Runner) Idle() bool { return r.busy == 0 }

// EndFrame cancels the loads that the frame did not want, and hands over the new commands.
func (r *Runner) EndFrame() tea.Cmd {
	r.loading = slices.DeleteFunc(r.loading, func(f *flight) bool {
		if f.wanted != r.frame {
			f.cancel()
		}
		return f.landed
	})
	r.frame++
	commands := r.commands
	r.commands = nil
	return tea.Batch(commands...)
}

// Sleep waits, and reports whether the wait was left to end.
func Sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

type flight struct {
	key    string
	wanted int
	landed bool
	cancel context.CancelFunc
}

// Slot holds something on screen that is loaded in the background, one load at a time.
// Its last value stays until the next has come.
type Slot[T any] struct {
	Value T
	Err   error

	loaded, late bool
	key          string
	version      int
	flight       *flight
	// rest is how long after ended a thrifty runner waits to load again.
	ended time.Time
	rest  time.Duration
}

// Holds reports whether the value is the one that key names, though perhaps of an older version.
func (s *Slot[T]) Holds(key string) bool { return s.loaded && s.key == key }

// Loaded reports whether any load has ended.
func (s *Slot[T]) Loaded() bool { return s.loaded }

// Late reports whether the value is not the one that key names, and has not been for long enough to
// say so. Until then the last value may stay in sight, which spares the eye a flicker.
func (s *Slot[T]) Late(key string) bool { return !s.Holds(key) && (!s.loaded || s.late) }

// Refine makes the next Want load again, with less rest than usual.
func (s *Slot[T]) Refine() { s.version, s.rest = -1, s.rest/6 }

// Want is called in every frame that shows the slot. A new key cancels a load under way. A new
// version of the same key waits for it, so that something shows however fast the data changes.
func (s *Slot[T]) Want(r *Runner, key string, version int, load func(context.Context) (T, error)) {
	if s.flight != nil {
		if s.flight.key == key {
			s.flight.wanted = r.frame
		}
		return
	}
	if s.Holds(key) && s.version == version {
		return
	}
	var rest time.Duration
	if r.Thrifty && s.Holds(key) {
		rest = time.Until(s.ended.Add(s.rest))
	}
	ctx, cancel := context.WithCancel(r.Context)
	work := yielding{Context: ctx, hushed: &r.hushed}
	if !s.Holds(key) {
		work.from = time.Now().Add(headStart)
	}
	f := &flight{key: key, wanted: r.frame, cancel: cancel}
	s.flight, r.loading = f, append(r.loading, f)
	if s.loaded && s.key != key && !s.late {
		const patience = 150 * time.Millisecond
		last := s.ended
		r.After(patience, func() { s.late = s.late || s.ended.Equal(last) })
	}
	r.Go(func(context.Context) Done {
		var value T
		var err error
		ran := Sleep(work, rest)
		start := time.Now()
		if ran {
			value, err = load(work)
		}
		const restPerWork, longestRest = 12, 10 * time.Second
		ended := time.Now()
		return func() {
			if ctx.Err() == nil {
				s.Value, s.Err, s.loaded, s.late, s.key, s.version = value, err, true, false, key, version
				s.ended, s.rest = ended, min(restPerWork*ended.Sub(start), longestRest)
			}
			s.flight, f.landed = nil, true
			cancel()
		}
	})
}

// Current reports whether the value is of that version.
func (s *Slot[T]) Current(version int) bool { return s.loaded && s.version == version }

// Settle stands in for the program where there is no terminal. It calls draw, and again after each
// result, until no work is left.
func (r *Runner) Settle(draw func()) error {
	if r.results == nil {
		r.results = make(chan tea.Msg)
	}
	for {
		draw()
		commands := r.commands
		r.EndFrame()
		for _, command := range commands {
			go func() {
				select {
				case r.results <- command():
				case <-r.Context.Done():
				}
			}()
		}
		if r.Idle() {
			return nil
		}
		select {
		case msg := <-r.results:
			if done, ok := msg.(Done); ok {
				done()
			}
		case <-r.Context.Done():
			return r.Context.Err()
		}
	}
}

package run

import (
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
)

// state is what a run's goroutines share, under its lock.
type state struct {
	started, ended          time.Time
	clock                   clock
	paused, stopping, asked bool
	// later estimates the requests that cannot be planned yet, and allowed counts those that may still be made.
	later, allowed int
	// severalPerReply is set if a reply may hold several samples.
	severalPerReply bool
	notes           []string
	errors          []ErrorCount
	// storeErr is why the store takes no commits just now, fatal why the run was abandoned, and err how it ended.
	storeErr, fatal, err error
}

func (s *state) countError(model string, failure *provider.Error) {
	const mostCauses = 100
	cause := plain.Line(failure.Cause)
	i := slices.IndexFunc(s.errors, func(e ErrorCount) bool { return e.Model == model && e.Cause == cause })
	if i < 0 {
		i = len(s.errors)
		if i == mostCauses {
			return
		}
		s.errors = append(s.errors, ErrorCount{Model: model, Cause: cause})
	}
	s.errors[i].Count++
	s.errors[i].Detail = plain.Line(failure.Detail)
}

// clock stands still while the run is held, so that a pause does not lower the rate.
type clock struct {
	heldSince time.Time
	heldFor   time.Duration
}

// follow stops or starts the clock, and the gate with it.
func (c *clock) follow(held bool, gate *dispatch.Gate) {
	switch {
	case held == !c.heldSince.IsZero():
		return
	case held:
		c.heldSince = time.Now()
	default:
		c.heldFor += time.Since(c.heldSince)
		c.heldSince = time.Time{}
	}
	gate.Shut(held)
}

func (c *clock) now(start time.Time) time.Duration {
	if c.heldSince.IsZero() {
		return time.Since(start) - c.heldFor
	}
	return c.heldSince.Sub(start) - c.heldFor
}

// speedometer keeps a count at each of the last few seconds in which it rose.
type speedometer struct {
	marks []speedMark
}

type speedMark struct {
	at    time.Duration
	count int
}

func (s *speedometer) note(at time.Duration, count int) {
	const kept = 30
	// The latest mark moves on within its second, so that a burst of replies counts whole.
	if n := len(s.marks); n >= 2 && at.Truncate(time.Second) == s.marks[n-1].at.Truncate(time.Second) {
		s.marks = s.marks[:n-1]
	}
	s.marks = append(s.marks[max(len(s.marks)-kept, 0):], speedMark{at, count})
}

// rate is steady between bursts of replies, and falls once the next one is overdue.
func (s *speedometer) rate(now time.Duration) float64 {
	if len(s.marks) < 2 {
		return 0
	}
	first, last := s.marks[0], s.marks[len(s.marks)-1]
	usualGap := (last.at - first.at) / time.Duration(len(s.marks)-1)
	span := max(last.at, now-2*usualGap) - first.at
	return float64(last.count-first.count) / max(span, time.Millisecond).Seconds()
}

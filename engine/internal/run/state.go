package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/run/dispatch"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/table"
)

// state is what a run's goroutines share, under its lock.
type state struct {
	started, ended          time.Time
	clock                   clock
	paused, stopping, asked bool
	// later estimates the samples that cannot be planned yet.
	later  int
	notes  []string
	errors []ErrorCount
	// stuck is why the store takes no commits just now, fatal why the run was abandoned, and err how it ended.
	stuck, fatal, err error
}

func (s *state) countError(model string, failure *provider.Error) {
	const mostCauses = 100
	cause := plain.Line(failure.Cause)
	i := slices.IndexFunc(s.errors, func(e ErrorCount) bool { return e.Model == model && e.Cause == cause })
	if i < 0 {
		if i = len(s.errors); i == mostCauses {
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
		c.heldFor, c.heldSince = c.heldFor+time.Since(c.heldSince), time.Time{}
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

// tally is one model's counts.
type tally struct {
	ModelProgress
	// wanted is what this run still means to get.
	wanted int
	speed  speedometer

	loading  bool
	download Download
	lane     *dispatch.Lane
	// halted is why the model could not be opened.
	halted      error
	lastFailure *provider.Error
	// unswept is set if an embedder's last look at the study was cut short.
	unswept bool
}

func (t *tally) advance(s *state, n int) {
	t.Done, t.New, t.wanted = t.Done+n, t.New+n, t.wanted-n
	t.speed.note(s.clock.now(s.started), t.New)
}

func (t *tally) bill(usage provider.Usage, guessed bool) {
	t.Usage.Input += usage.Input
	t.Usage.Output += usage.Output
	t.Guessed = t.Guessed || guessed
}

func (t *tally) serve(version string) {
	const mostListed = 8
	if version = plain.Line(version); version != "" && len(t.Served) < mostListed && !slices.Contains(t.Served, version) {
		t.Served = append(t.Served, version)
	}
}

// halt is why the model stopped of its own accord, or nil.
func (t *tally) halt() error {
	err := t.halted
	if t.lane != nil {
		err = t.lane.Err()
	}
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (m *Model) cost(usage provider.Usage) table.Number {
	if !m.Priced {
		return table.Undefined("the study file gives no price for " + m.Name)
	}
	return table.Num(dispatch.Cost(m.price, usage))
}

// progress also counts the model's servers that are down.
func (m *Model) progress(s *state) (_ ModelProgress, down int) {
	t := &m.tally
	p := t.ModelProgress
	p.Model, p.Served, p.Cost = m.Name, slices.Clone(t.Served), m.cost(t.Usage)
	if m.role == connect.Vectors {
		p.Total = t.Done + t.wanted
	}
	if t.lane != nil {
		load := t.lane.Load()
		p.InFlight, p.Limit, down = load.InFlight, load.Limit, load.Down
		if s.paused && m.builtIn() {
			p.InFlight = 0
		}
	}
	if err := t.halt(); err != nil {
		p.Halted = plain.Line(err.Error())
	} else if t.wanted > 0 && s.ended.IsZero() {
		// While most of the first requests are still out, the rate says little of the time left.
		if p.Rate = t.speed.rate(s.clock.now(s.started)); p.Rate > 0 && 2*t.New >= p.InFlight {
			p.Left = time.Duration(float64(t.wanted) / p.Rate * float64(time.Second))
		}
	}
	return p, down
}

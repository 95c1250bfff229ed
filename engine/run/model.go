package run

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Model is a generator or an embedder.
type Model struct {
	Name string
	// Route is nil if the caller supplied the model, or if Unreachable says why there is none.
	Route       *connect.Route
	Unreachable error
	// OfAudit marks the audit's own source of vectors.
	OfAudit, Priced bool

	role     connect.Role
	supplied connect.Pool
	// prefix goes before each text that an embedder is given.
	prefix string
	price  study.Price
	pace   *dispatch.Pace
	// wanted is set if the model has, or may come to have, work to do.
	wanted bool
	// past is what earlier runs stored.
	past past
	// tally is guarded by the run's lock.
	tally tally
}

func (m *Model) builtIn() bool { return m.Route != nil && m.Route.BuiltIn() }

func (m *Model) hosted() bool { return m.Route != nil && !m.Route.BuiltIn() }

// lackingPrefix is the prefix that an embedder's family needs, if the study gives it none.
func (m *Model) lackingPrefix() string {
	bare, _ := study.SplitEmbedder(m.Name)
	words := strings.FieldsFunc(strings.ToLower(bare), func(r rune) bool { return strings.ContainsRune(":/-_.", r) })
	switch {
	case bare != m.Name || m.role != connect.Vectors:
		return ""
	case slices.Contains(words, "e5") && !slices.Contains(words, "instruct"):
		return "query: "
	case slices.Contains(words, "nomic"):
		return "clustering: "
	}
	return ""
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
	// unusable is why the model's replies cannot be used, until one has been usable.
	unusable *provider.Error
	// slow says how long a quota will make the run take.
	slow string
	// unswept is set if an embedder's last look at the study was cut short.
	unswept bool
}

func (t *tally) advance(s *state, n int) {
	t.Done, t.New, t.wanted = t.Done+n, t.New+n, t.wanted-n
	t.speed.note(s.clock.now(s.started), t.New)
}

func (t *tally) serve(version string) {
	const mostListed = 8
	if version = plain.Line(version); version != "" && len(t.Served) < mostListed && !slices.Contains(t.Served, version) {
		t.Served = append(t.Served, version)
	}
}

// underQuota says how long the rest will take at the rate that a server allows.
func (t *tally) underQuota(quota provider.Quota) string {
	const day = 24 * time.Hour
	period, minutes := "minute", float64(t.wanted)/float64(quota.Requests)*quota.Per.Minutes()
	if quota.Per >= day {
		period = "day"
	}
	long := plain.Count(int(math.Ceil(minutes)), "minute")
	if minutes >= day.Minutes() {
		long = plain.Count(int(math.Ceil(minutes/day.Minutes())), "day")
	} else if minutes >= 120 {
		long = plain.Count(int(math.Round(minutes/60)), "hour")
	}
	return fmt.Sprintf("at its quota of %s a %s, the other %s will take about %s", plain.Count(quota.Requests, "request"), period, plain.Integer(t.wanted), long)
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
	p.Model, p.Served = m.Name, slices.Clone(t.Served)
	if m.role == connect.Vectors {
		p.Total = t.Done + t.wanted
	}
	if t.lane != nil {
		load := t.lane.Load()
		p.InFlight, p.Limit, down = load.InFlight, load.Limit, load.Down
		p.Usage, p.Unreported, p.Guessed = load.Usage, load.Unreported, load.Unreported > 0
		if s.paused && m.builtIn() {
			p.InFlight = 0
		}
	}
	p.Cost = m.cost(p.Usage)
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

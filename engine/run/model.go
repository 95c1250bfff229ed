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
)

// Model is a generator or an embedder.
type Model struct {
	Name string
	// Route is nil if the caller supplied the model, or if Unreachable says why there is none.
	Route       *connect.Route
	Unreachable error
	// FromFile marks the audit's own source of vectors.
	FromFile bool

	role     connect.Role
	supplied connect.Pool
	// prefix goes before each text that an embedder is given.
	prefix  string
	pricing pricing
	pace    *dispatch.Pace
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
	// quotaWait says how long a quota will make the run take.
	quotaWait string
	// notices are warnings, in words that follow the model's name.
	notices []string
	// incomplete is set if an embedder's last look at the study was cut short.
	incomplete bool
}

func (t *tally) advance(s *state, n int) {
	t.Done += n
	t.New += n
	t.wanted -= n
	t.speed.note(s.clock.now(s.started), t.New)
}

func (t *tally) noteServed(version string) { t.Served = appendNewLine(t.Served, version) }

func (t *tally) notice(text string) { t.notices = appendNewLine(t.notices, text) }

// appendNewLine adds a server's words to a short list, unless they are empty or in it already.
func appendNewLine(list []string, text string) []string {
	const mostKept = 8
	text = plain.Line(text)
	if text == "" || len(list) == mostKept || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

// timeUnderQuota says how long the rest will take at the rate that a server allows.
func (t *tally) timeUnderQuota(quota provider.Quota) string {
	const day = 24 * time.Hour
	period := "minute"
	if quota.Per >= day {
		period = "day"
	}
	minutes := float64(t.wanted) / float64(quota.Requests) * quota.Per.Minutes()
	var wait string
	switch {
	case minutes >= day.Minutes():
		wait = plain.Count(int(math.Ceil(minutes/day.Minutes())), "day")
	case minutes >= 120:
		wait = plain.Count(int(math.Round(minutes/60)), "hour")
	default:
		wait = plain.Count(int(math.Ceil(minutes)), "minute")
	}
	return fmt.Sprintf("at its quota of %s a %s, the other %s will take about %s",
		plain.Count(quota.Requests, "request"), period, plain.Integer(t.wanted), wait)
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

// progress also counts the model's servers that are down.
func (m *Model) progress(s *state) (_ ModelProgress, down int) {
	t := &m.tally
	p := t.ModelProgress
	p.Model, p.Served = m.Name, slices.Clone(t.Served)
	if m.role == connect.Vectors {
		p.Total = t.Done + t.wanted
	}
	p.Cost = m.cost(0)
	if t.lane != nil {
		load := t.lane.Load()
		down = load.Down
		p.InFlight, p.Limit = load.InFlight, load.Limit
		p.Usage, p.Cost = load.Usage, m.cost(load.Cost)
		p.Unreported, p.Guessed = load.Unreported, load.Unreported > 0
		if s.paused && m.builtIn() {
			p.InFlight = 0
		}
	}
	if err := t.halt(); err != nil {
		p.Halted = plain.Line(err.Error())
		return p, down
	}
	if t.wanted > 0 && s.ended.IsZero() {
		p.Rate = t.speed.rate(s.clock.now(s.started))
	}
	// While most of the first requests are still out, the rate says little of the time left.
	if p.Rate > 0 && 2*t.New >= p.InFlight {
		p.Left = time.Duration(float64(t.wanted) / p.Rate * float64(time.Second))
	}
	return p, down
}

package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Phase is what a run is doing, in words fit to show.
type Phase string

// The phases of a run.
const (
	Loading         Phase = "loading"
	Asking          Phase = "asking"
	Embedding       Phase = "embedding"
	Paused          Phase = "paused"
	WaitingForStore Phase = "waiting for the store"
	Stopping        Phase = "stopping"
	Ended           Phase = "ended"
)

// Progress is a run at one moment. Its texts are single lines, safe to show in a terminal.
type Progress struct {
	Phase Phase
	// Work counts the replies of all the models. Its retries, tokens and cost include the embedders'.
	Work
	// Unit is what to call them: "samples", or "replies" if one may hold several samples.
	Unit              string
	Models, Embedders []ModelProgress
	Downloads         []Download
	// Errors counts failed attempts by model and cause, the most frequent first.
	Errors  []ErrorCount
	Budget  float64
	Elapsed time.Duration
	// Notes say how the study was understood. Warnings tell of a served version that has changed,
	// a server that is down, a model that has stopped, or a store that cannot be written.
	Notes, Warnings []string
	// Err is what [Run.Wait] returns, once the phase is Ended.
	Err error
}

// Work counts replies, or for an embedder texts.
type Work struct {
	// Done of Total are committed to the store, New of them by this run. Failed are not among them.
	// An embedder counts only the texts that this run has found lacking so far.
	Done, Total, New, Failed int
	InFlight, Retries        int
	// Rate is the recent number a second. It and Left are 0 while they are not known.
	Rate float64
	Left time.Duration
	// Usage and Cost are this run's, with the failed requests that may be billed.
	// Cost is undefined if a model that was used has no price.
	Usage provider.Usage
	Cost  table.Number
	// Unreported counts the requests that may be billed and whose tokens no server told. Under a budget
	// each is counted at the most it could cost, and else at a guess. Guessed is set if there are any.
	Unreported int
	Guessed    bool
}

// ModelProgress is one model's part of a run.
type ModelProgress struct {
	Model string
	Work
	// Limit is how many requests may be in flight at present.
	Limit int
	// Served lists the versions that servers have reported for this study, in order of appearance.
	Served []string
	// Halted says why the model is asked no more, if that is so.
	Halted string
}

// Download is a file of a built-in model that is being fetched, in bytes.
type Download struct {
	Model, File string
	Done, Total int64
}

// ErrorCount is the failed attempts that share a cause. Detail is the latest's.
type ErrorCount struct {
	Model, Cause, Detail string
	Count                int
}

// Progress takes a snapshot. It does no I/O.
func (r *Run) Progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := &r.state
	p := Progress{
		Phase:   r.phase(),
		Unit:    "samples",
		Work:    Work{Cost: table.Num(0)},
		Errors:  slices.Clone(s.errors),
		Budget:  r.plan.options.Budget,
		Elapsed: cmp.Or(s.ended, time.Now()).Sub(s.started),
		Notes:   slices.Clone(s.notes),
		Err:     s.err,
	}
	slices.SortStableFunc(p.Errors, func(a, b ErrorCount) int { return b.Count - a.Count })
	if s.severalPerReply {
		p.Unit = "replies"
	}
	if s.storeErr != nil && s.fatal == nil {
		p.Warnings = append(p.Warnings, "replies are being held: "+s.storeErr.Error())
	}
	for _, m := range r.plan.generators {
		p.Models = append(p.Models, p.include(m, s))
	}
	for _, m := range r.plan.embedders {
		p.Embedders = append(p.Embedders, p.include(m, s))
	}
	p.sumModels(s.later)
	return p
}

func (r *Run) phase() Phase {
	s := &r.state
	loading := func(m *Model) bool { return m.tally.loading }
	switch {
	case !s.ended.IsZero():
		return Ended
	case s.storeErr != nil && s.fatal == nil:
		return WaitingForStore
	case s.stopping:
		return Stopping
	case s.paused:
		return Paused
	case s.asked && slices.ContainsFunc(r.plan.embedders, loading):
		return Loading
	case s.asked:
		return Embedding
	case slices.ContainsFunc(r.plan.generators, func(m *Model) bool { return m.tally.lane != nil }):
		return Asking
	}
	return Loading
}

// include adds a model's bill, download and warnings to the whole, and returns its own progress.
func (p *Progress) include(m *Model, s *state) ModelProgress {
	own, down := m.progress(s)
	p.Retries += own.Retries
	p.Usage.Input += own.Usage.Input
	p.Usage.Output += own.Usage.Output
	p.Unreported += own.Unreported
	p.Guessed = p.Guessed || own.Guessed
	if m.wanted || m.tally.lane != nil {
		p.Cost = addCosts(p.Cost, own.Cost)
	}
	if download := m.tally.download; download.Done < download.Total {
		p.Downloads = append(p.Downloads, download)
	}
	p.addWarnings(m, own, down)
	return own
}

func (p *Progress) addWarnings(m *Model, own ModelProgress, serversDown int) {
	warn := func(format string, values ...any) {
		p.Warnings = append(p.Warnings, m.Name+fmt.Sprintf(format, values...))
	}
	if len(own.Served) > 1 {
		warn(" changed version in mid-study: %s", strings.Join(own.Served, ", then "))
	} else if len(own.Served) == 1 && m.hosted() && !study.ServedAsAsked(m.Name, own.Served[0]) {
		warn(" is answered by a model of another name: %s", own.Served[0])
	}
	for _, notice := range m.tally.notices {
		warn(" %s", notice)
	}
	if m.tally.quotaWait != "" && p.Phase != Ended {
		warn(": %s", m.tally.quotaWait)
	}
	if own.Halted != "" && p.Phase != Ended {
		warn(" has stopped: %s", own.Halted)
	} else if serversDown > 0 && m.Route != nil && len(m.Route.Servers) > 1 {
		warn(" is avoiding %d of its %d servers", serversDown, len(m.Route.Servers))
	}
}

// sumModels adds up the models. They run side by side, so the time left is the slowest's.
func (p *Progress) sumModels(later int) {
	p.Total = later
	for _, m := range p.Models {
		p.Done += m.Done
		p.Total += m.Total
		p.New += m.New
		p.Failed += m.Failed
		p.InFlight += m.InFlight
		p.Rate += m.Rate
		p.Left = max(p.Left, m.Left)
	}
	if later > 0 {
		p.Left = 0
	}
}

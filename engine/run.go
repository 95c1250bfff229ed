package engine

import (
	"context"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// ErrStopped matches, through errors.Is, the error of a run that stopped short and can be resumed
// by starting it again. The error's message says why, and when and how to go on.
var ErrStopped = run.ErrStopped

type (
	// Run is a study that is being asked.
	Run = run.Run
	// RunOptions say how.
	RunOptions = run.Options
	// Phase is what a run is doing.
	Phase = run.Phase
	// Progress is a run's state at one moment.
	Progress = run.Progress
	// Work counts requests, tokens and cost.
	Work = run.Work
	// ModelProgress is one model's part of a [Progress].
	ModelProgress = run.ModelProgress
	// Download is a built-in model's file on its way.
	Download = run.Download
	// ErrorCount is the errors of one cause.
	ErrorCount = run.ErrorCount
	// Estimate is what a run would ask and cost.
	Estimate = run.Estimate
	// PlannedPrompt is one prompt of an [Estimate].
	PlannedPrompt = run.PlannedPrompt
	// ModelEstimate is one model's part of an [Estimate].
	ModelEstimate = run.ModelEstimate
)

// The phases of a run.
const (
	Loading         = run.Loading
	Asking          = run.Asking
	Embedding       = run.Embedding
	Paused          = run.Paused
	WaitingForStore = run.WaitingForStore
	Stopping        = run.Stopping
	Ended           = run.Ended
)

// Start saves the study as the latest and asks, in the background, for what the store lacks of it.
// A wrong name, a missing key or a missing price is an [ErrInput], and then nothing is written.
// Cancelling the context is the same as [Run.Cancel].
func (e *Engine) Start(ctx context.Context, s *study.Study, options RunOptions) (*Run, error) {
	if err := e.checkKept(s); err != nil {
		return nil, err
	}
	p, plan, err := e.planRun(ctx, s, options, run.NewPlan)
	if err != nil {
		return nil, err
	}
	return plan.Start(ctx, func() ([]string, func() bool, error) {
		before, err := e.store.Studies()
		if err != nil {
			return nil, nil, err
		}
		notes, err := e.save(ctx, p, &store.Batch{})
		return slices.Concat(p.record.Notes, notes), func() bool { return e.unsave(p, before) }, err
	})
}

// Estimate plans a run without making it. It needs no key, contacts nothing and writes nothing.
func (e *Engine) Estimate(ctx context.Context, s *study.Study, options RunOptions) (*Estimate, error) {
	p, plan, err := e.planRun(ctx, s, options, run.NewSketch)
	if err != nil {
		return nil, err
	}
	estimate, err := plan.Estimate(ctx)
	if err == nil {
		estimate.Notes = slices.Concat(p.record.Notes, estimate.Notes)
	}
	return estimate, err
}

// planner is [run.NewPlan] or [run.NewSketch].
type planner func(context.Context, *store.Store, *study.Study, *corpus.Corpus, RunOptions) (*run.Plan, error)

func (e *Engine) planRun(ctx context.Context, s *study.Study, options RunOptions, newPlan planner) (*prepared, *run.Plan, error) {
	p, err := e.prepare(s)
	if err != nil {
		return nil, nil, err
	}
	p.corpus.Lean()
	plan, err := newPlan(ctx, e.store, p.study, p.corpus, options)
	return p, plan, err
}

// unsave brings back the version of the study that p replaced, and reports whether it did.
func (e *Engine) unsave(p *prepared, before []store.Study) bool {
	i := indexOfHandle(before, p.record.Name)
	if i < 0 || before[i].Version() == p.version {
		return false
	}
	batch := store.Batch{Studies: []store.Study{before[i]}}
	batch.Studies[0].Updated = p.record.Updated.Add(time.Millisecond)
	if !slices.ContainsFunc(before, func(s store.Study) bool { return s.Name == p.record.Name && s.Version() == p.version }) {
		batch.DropStudies = []store.Study{p.record}
	}
	return e.store.Commit(&batch) == nil
}

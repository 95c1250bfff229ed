// Package engine runs studies and reads their results.
//
// [Open] a store, [Engine.Start] a study to ask for what the store lacks of it, and take a
// [View] of the study for its tables, figures, findings and samples.
//
// The names that the examples show keep working in later releases. The packages below this one
// serve the command and the explorer, and their other names may change.
package engine

import (
	"context"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/version"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
)

// ErrInput matches, through errors.Is, the errors that come of bad input.
var ErrInput = fault.ErrInput

type (
	// View reads one study.
	View = views.View
	// Query selects a view's samples.
	Query = views.Query
	// RunOptions shape one run, and are not stored with the study.
	RunOptions = run.Options
	// ImportOptions say how files of replies are read, and where they go.
	ImportOptions = importer.Options
)

// Engine is an open store. It is safe for concurrent use.
type Engine struct {
	*studies.Catalog
}

// Open opens the store at path and changes nothing. Where there is no file, the store is empty
// until something is written to it.
func Open(path string) (*Engine, error) {
	catalog, err := studies.Open(path)
	if err != nil {
		return nil, err
	}
	return &Engine{catalog}, nil
}

// OpenDemo opens real studies that were recorded from the built-in models. It needs no network,
// and whatever is added to it ends when it is closed.
func OpenDemo() (*Engine, error) {
	catalog, err := studies.OpenDemo()
	if err != nil {
		return nil, err
	}
	return &Engine{catalog}, nil
}

// Start saves the study as the latest and asks, in the background, for what the store lacks of it.
// A wrong name, a missing key or a missing price is an [ErrInput], and then nothing is written.
// Cancelling the context is the same as [run.Run.Cancel].
func (e *Engine) Start(ctx context.Context, s *study.Study, options RunOptions) (*run.Run, error) {
	if err := e.CheckKept(s); err != nil {
		return nil, err
	}
	prepared, err := e.Prepare(s)
	if err != nil {
		return nil, err
	}
	plan, err := run.NewPlan(ctx, prepared, options)
	if err != nil {
		return nil, err
	}
	return plan.Start(ctx)
}

// Estimate plans a run without making it. It needs no key, contacts nothing and writes nothing.
func (e *Engine) Estimate(ctx context.Context, s *study.Study, options RunOptions) (*run.Estimate, error) {
	prepared, err := e.Prepare(s)
	if err != nil {
		return nil, err
	}
	plan, err := run.NewSketch(ctx, prepared, options)
	if err != nil {
		return nil, err
	}
	return plan.Estimate(ctx)
}

// Import adds replies that were made elsewhere, from CSV, TSV, xlsx, Parquet, JSON or JSON Lines files.
// It adds all of them or none, and asks no model anything.
func (e *Engine) Import(ctx context.Context, paths []string, options ImportOptions) (*importer.Imported, error) {
	return importer.Import(ctx, e.Catalog, paths, options)
}

// View opens the named study, or the latest if the name is empty.
func (e *Engine) View(ctx context.Context, name string) (*View, error) {
	return views.Open(ctx, e.Catalog, name)
}

// Version is this build's version.
func Version() string { return version.String() }

// Package shown holds the store and the study that are on screen, with the selection that links the screens.
package shown

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// FramePause coalesces news from the store and the run.
const FramePause = 100 * time.Millisecond

// Store is the engine on screen. Until a study has opened, Study is nil and Problem may say why.
type Store struct {
	*engine.Engine
	UI      *ui.Context
	Study   *Study
	Problem error
	// Results reads a view. Tests put fixed figures in its place.
	Results func(*engine.View) Results
	// Demo is the engine that the explorer opened itself, and must close.
	Demo *engine.Engine
	// opens counts requests to open a study, so that only the last takes effect.
	opens int
}

// Opened says that the store has another study on screen.
type Opened struct{}

// Empty reports whether the store is known to hold no study.
func (s *Store) Empty() bool { return s.Study == nil && errors.Is(s.Problem, studies.ErrNoStudy) }

// Watch refreshes the screen whenever this process or another writes to the store.
func (s *Store) Watch() {
	watched, changes := s.Engine, s.Changes()
	var wait func(pause time.Duration)
	wait = func(pause time.Duration) {
		s.UI.Tasks.Await(func(ctx context.Context) task.Done {
			task.Sleep(ctx, pause)
			open := false
			select {
			case _, open = <-changes:
			case <-ctx.Done():
			}
			return func() {
				if start := time.Now(); open && s.Engine == watched {
					s.Refresh(func() { wait(max(FramePause, 4*time.Since(start))) })
				}
			}
		})
	}
	wait(0)
}

// Refresh reads what is new in the store, and then calls next.
func (s *Store) Refresh(next func()) {
	current := s.Study
	if current == nil {
		if s.Empty() {
			s.Open("", nil)
		}
		next()
		return
	}
	s.UI.Tasks.Go(func(ctx context.Context) task.Done {
		changed, err := current.Live.Refresh(ctx)
		update := func() {}
		if changed {
			update = current.Reread(ctx)
		}
		return func() {
			next()
			if update(); err != nil && s.Study == current {
				s.UI.Fail(err)
			}
		}
	})
}

// Open shows a study, and then calls then, unless that is nil.
func (s *Store) Open(name string, then func()) {
	s.opens++
	from, turn := s.Engine, s.opens
	s.UI.Tasks.Go(func(ctx context.Context) task.Done {
		view, err := from.View(ctx, name)
		next := &Study{Store: s, UI: s.UI, Live: view}
		if err == nil {
			next.Kind = view.Study().Kind
			next.Reread(ctx)()
		}
		return func() {
			switch {
			case s.opens != turn:
			case err != nil && s.Study == nil:
				s.Problem = err
			case err != nil:
				s.UI.Fail(err)
			default:
				s.adopt(next, then)
			}
		}
	})
}

func (s *Store) adopt(next *Study, then func()) {
	if s.Study != nil {
		next.Select(s.Study.Selection.Only(sample.Model, sample.Concept, sample.Culture, sample.Language))
	}
	s.Study = next
	s.Refresh(func() {}) // whatever came meanwhile was announced to the study before
	if s.UI.Post(Opened{}); then != nil {
		s.UI.Post(task.Done(then))
	}
}

// OpenDemo puts the demo in the place of an empty store.
func (s *Store) OpenDemo() {
	s.Problem = nil
	s.UI.Writes.Add(&s.UI.Tasks, func(context.Context) task.Done {
		demo, err := engine.OpenDemo()
		return func() {
			if err != nil {
				s.Problem = studies.ErrNoStudy
				s.UI.Fail(err)
				return
			}
			s.Engine, s.Demo = demo, demo
			s.Watch()
			s.Open("", nil)
		}
	})
}

// ChooseStudy opens the menu of studies.
func (s *Store) ChooseStudy() {
	from := s.Engine
	s.UI.Tasks.Go(func(context.Context) task.Done {
		listings, err := from.Studies()
		return func() {
			if err != nil {
				s.UI.Fail(err)
				return
			}
			var items []dialog.Item
			for _, l := range listings {
				detail := fmt.Sprintf("%-8s %s", l.Kind, ModelNames(l.Models))
				items = append(items, dialog.Item{Label: l.Name, Detail: detail, Current: l.Name == s.Study.Name, Do: func() { s.Open(l.Name, nil) }})
			}
			s.UI.Post(dialog.Menu("Studies", items))
		}
	})
}

// ModelNames lists models by their short names.
func ModelNames(models []string) string {
	names := make([]string, len(models))
	for i, model := range models {
		names[i] = study.ShortestName(model, models)
	}
	return strings.Join(names, ", ")
}

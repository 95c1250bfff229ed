package tui

import (
	"context"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/overview"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// turnToLessons turns the grid of images into the grid of lessons, and back. Where there are none, it offers to read them.
func (a *app) turnToLessons() {
	s, panes := a.store.Study, a.screens.panes
	show := func(lessons bool) {
		a.showTab(overviewTab)
		overview.ShowLessons(panes, lessons)
	}
	if shown := overview.ShowsLessons(panes); shown || a.launcher.Active() && !a.launcher.Quiet {
		show(!shown || a.tab != overviewTab)
		return
	}
	results := s.Store.Results(s.Live)
	request := figure.Request{Pane: overview.LessonsPane, Selection: sample.Where(sample.Model, s.Model())}
	a.Tasks.Go(func(ctx context.Context) task.Done {
		drawn, err := results.Figure(ctx, request)
		return func() {
			switch {
			case a.store.Study != s:
			case err != nil:
				a.Fail(err)
			case drawn.Plane != nil:
				show(true)
			default:
				show(s.Live.Study().Judges(study.JudgeLessons)) // a judge that gave no verdict has left its restatements
				a.launcher.ReadLessons(func() { show(true) })
			}
		}
	})
}

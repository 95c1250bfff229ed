// Package launch starts runs and imports from the screen: their forms, their cost, and the run under way.
package launch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Launcher holds the run under way in this process, or else the last one.
type Launcher struct {
	Run      *run.Run
	Progress run.Progress
	// Quiet marks a run that only embeds corrections, whose outcome is not the program's.
	Quiet bool
	Ended time.Time
	// Rates holds the rate once a second, the latest last.
	Rates []float64
	// Ran lists the studies that were run from the screen.
	Ran []string

	ui      *ui.Context
	store   *shown.Store
	outcome error
	starts  task.Queue
}

// New returns a launcher with no run.
func New(store *shown.Store) *Launcher { return &Launcher{ui: store.UI, store: store} }

// Active reports whether a run is under way.
func (l *Launcher) Active() bool { return l.Run != nil && l.Progress.Phase != run.Ended }

// Free reports whether no run is under way or about to be.
func (l *Launcher) Free() bool { return !l.Active() && l.starts.Empty() }

// Pause is the key that pauses or resumes the run.
func (l *Launcher) Pause() ui.Action {
	if l.Progress.Phase == run.Paused {
		return ui.Bind("p", "resume the run", l.Run.Resume).Hinted("resume").First()
	}
	return ui.Bind("p", "pause the run", func() { l.Run.Pause() }).Hinted("pause").First().When(l.Active() && !l.Quiet)
}

// Close stops the run, and returns the outcome of the last that was not quiet.
func (l *Launcher) Close() error {
	if l.starts.Drain(); l.Run == nil {
		return nil
	}
	l.Run.Stop()
	if err := l.Run.Wait(); !l.Quiet {
		return err
	}
	return l.outcome
}

// Follow shows a run until it ends.
func (l *Launcher) Follow(running *run.Run, quiet bool) {
	l.Run, l.Progress, l.Quiet, l.Rates = running, running.Progress(), quiet, nil
	l.Progress.Phase = run.Loading // so that even a run that has already ended is seen to end
	l.await(running, 0)
}

func (l *Launcher) await(run *run.Run, pause time.Duration) {
	const remembered = 400
	l.ui.Tasks.Await(func(ctx context.Context) task.Done {
		task.Sleep(ctx, pause)
		select {
		case <-run.Changes():
		case <-time.After(time.Second): // the clock moves when nothing else does
		case <-ctx.Done():
		}
		now := run.Progress()
		return func() {
			if l.Run != run {
				return
			}
			if now.Elapsed/time.Second > l.Progress.Elapsed/time.Second {
				l.Rates = append(l.Rates[max(len(l.Rates)-remembered, 0):], now.Rate)
			}
			if l.Progress = now; l.Active() {
				l.await(run, shown.FramePause)
			} else {
				l.end()
			}
		}
	})
}

func (l *Launcher) end() {
	l.Ended = time.Now()
	if l.store.Refresh(func() {}); !l.Quiet {
		l.outcome = l.Progress.Err
	}
	switch err := l.Progress.Err; {
	case !l.starts.Empty():
	case err != nil && l.Quiet:
		l.ui.Fail(errors.Join(errNoVector, err))
	case err != nil:
		l.ui.Fail(err)
	case !l.Quiet:
		l.ui.Post(ui.Notice{Text: "The run is done: " + plain.Count(l.Progress.New, "new reply") + ".", Minor: l.Progress.New == 0})
	}
}

var errNoVector = errors.New("the correction is stored, but enters no statistic until the study is run again")

// Embed gives a study's corrections their vectors, unless that would disturb a run.
func (l *Launcher) Embed(s *study.Study) {
	if !l.ui.Leaving && !l.store.Recorded() && l.Free() {
		l.start(s, engine.RunOptions{OnlyEmbed: true}, true, func(err error) {
			if err != nil {
				l.ui.Fail(fmt.Errorf("%w: %w", errNoVector, err))
			}
		})
	}
}

// start runs a study, after stopping any run under way. It calls then with the error of starting.
func (l *Launcher) start(s *study.Study, options engine.RunOptions, quiet bool, then func(error)) {
	from, earlier := l.store.Engine, l.Run
	l.starts.Add(&l.ui.Tasks, func(ctx context.Context) task.Done {
		if earlier != nil {
			earlier.Stop()
			<-earlier.Done()
		}
		run, err := from.Start(ctx, s, options)
		return func() {
			if err == nil {
				l.Follow(run, quiet)
				if l.Ran = append(l.Ran, run.Study()); l.ui.Leaving {
					run.Stop()
				}
			}
			then(err)
		}
	})
}

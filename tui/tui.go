// Package tui is the explorer: the screens on which people browse, review and present a study.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/themes"
)

// Options say how the explorer opens.
type Options struct {
	// Study is the study to show first. It is the latest if empty.
	Study string
	// Run is a run that the caller has started. The explorer shows it, and stops it on leaving.
	Run *run.Run
	// First, on an empty store, makes the explorer open by asking which model to run.
	First *FirstRun
	// Theme, if nil, is chosen by NO_COLOR and the terminal's background.
	Theme *themes.Theme
	// Reviewer is the name that marks are stored under. The explorer asks for one if it is empty.
	Reviewer string
	// ASCII draws without braille, lines or arrows, as is done anyway where the terminal lacks them.
	ASCII bool
	// Replay and Present open in those modes.
	Replay, Present bool
	// Talk is the file of a talk to present and to add slides to.
	Talk string
}

// FirstRun is a grid that names no model yet, and the options to run it with.
type FirstRun struct {
	Study   *study.Study
	Options engine.RunOptions
}

// Explore shows a store on the terminal until the user leaves. By the time it returns, any run has
// ended and every mark is stored. The error includes that of the last run, whether it was given or
// started on screen. After Ctrl-C it matches [context.Canceled].
func Explore(ctx context.Context, store *engine.Engine, options Options) error {
	options, _, err := withTalk(options)
	if err != nil {
		return err
	}
	a := newApp(ctx, store, options, os.Environ())
	return a.show(ctx, a)
}

func (a *app) show(ctx context.Context, model tea.Model, options ...tea.ProgramOption) error {
	// Bubble Tea does not believe COLORTERM within tmux or screen, which is where people must set it.
	if value := a.look.environment.Getenv("COLORTERM"); value == "truecolor" || value == "24bit" {
		options = append(options, tea.WithColorProfile(colorprofile.TrueColor))
	}
	program := tea.NewProgram(model, append(options, tea.WithoutSignalHandler(), tea.WithEnvironment(a.look.environment))...)
	defer context.AfterFunc(ctx, func() { program.Send(tea.InterruptMsg{}) })()
	_, err := program.Run()
	outcome, lost := a.close()
	if errors.Is(err, tea.ErrInterrupted) || a.interrupted {
		if err = context.Canceled; outcome != nil && !errors.Is(outcome, context.Canceled) {
			err = fmt.Errorf("interrupted%.0w: %s", err, outcome.Error()) // matches context.Canceled, without its words
		}
		return errors.Join(err, lost)
	}
	return errors.Join(err, outcome, lost)
}

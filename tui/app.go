package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/atlasview"
	"github.com/troposcope/troposcope/tui/internal/compare"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/mapview"
	"github.com/troposcope/troposcope/tui/internal/overview"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/present"
	"github.com/troposcope/troposcope/tui/internal/review"
	"github.com/troposcope/troposcope/tui/internal/runs"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/tests"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/welcome"
)

// app is the program: it takes keys to the screen in sight, and messages from it. A frame is drawn
// in Update, because drawing is what finds out which figures are wanted; View only hands it over.
type app struct {
	ui.Context
	cancel context.CancelFunc
	router
	display
	// opening holds the options until the first study has opened.
	opening  Options
	store    *shown.Store
	launcher *launch.Launcher
	reviewer *review.Reviewer
	speaker  speaker
	// screens is nil until a study has opened.
	screens     *screens
	interrupted bool
}

// screens are those of the study in sight.
type screens struct {
	panes *pane.Set
	maps  *mapview.Screen
	tests *tests.Screen
	runs  *runs.Screen
	atlas *atlasview.Screen
}

// has is false for a tab that the study has no figure for.
func (s *screens) has(tab int) bool {
	switch tab {
	case mapTab:
		return len(s.panes.On(figure.Map)) > 0
	case atlasTab:
		return len(s.panes.On(figure.World)) > 0
	}
	return true
}

func newApp(ctx context.Context, e *engine.Engine, options Options, environment []string) *app {
	a := &app{opening: options}
	a.look = newLook(options, environment)
	a.Tasks.Context, a.cancel = context.WithCancel(context.WithoutCancel(ctx))
	a.store = &shown.Store{Engine: e, UI: &a.Context, Results: shown.Live}
	a.speaker = speaker{a.store, map[string]string{}}
	user := cmp.Or(a.look.environment.Getenv("USER"), a.look.environment.Getenv("USERNAME"))
	a.launcher, a.reviewer = launch.New(a.store), review.NewReviewer(a.store, options.Reviewer, user)
	first := cmp.Or(options.First, &FirstRun{})
	a.Screen, a.Frame = welcome.New(a.store, a.launcher, first.Study, first.Options), ui.Bare
	if options.Run != nil {
		a.launcher.Follow(options.Run, false)
	}
	return a
}

// Init implements [tea.Model].
func (a *app) Init() tea.Cmd {
	a.look.detect(&a.Tasks)
	a.store.Watch()
	a.store.Open(a.opening.Study, nil)
	return a.Tasks.EndFrame()
}

// Update implements [tea.Model].
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	a.Post(msg)
	a.deliver()
	a.Tasks.Thrifty = a.launcher.Active() || a.screens != nil && a.screens.runs.Elsewhere()
	if a.draw(); a.Leaving && !a.launcher.Active() {
		a.Tasks.Send(tea.Quit)
	}
	return a, a.Tasks.EndFrame()
}

// View implements [tea.Model].
func (a *app) View() tea.View {
	return tea.View{Content: a.frame, AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

// deliver empties the outbox, with whatever is posted meanwhile.
func (a *app) deliver() {
	for len(a.Outbox) > 0 {
		msg := a.Outbox[0]
		a.Outbox = a.Outbox[1:]
		a.route(msg)
	}
	if a.dialog != nil && a.dialog.Closed() {
		a.dialog = nil
	}
}

func (a *app) route(msg tea.Msg) {
	switch msg := msg.(type) {
	case task.Done:
		msg()
	case tea.KeyPressMsg:
		a.Tasks.Hush()
		a.press(msg)
	case tea.PasteMsg:
		a.edit(msg)
	case ui.Dialog:
		a.openDialog(msg)
	case ui.Enter:
		a.enter(msg)
	case ui.Leave:
		a.leave()
	case ui.Press:
		ui.Dispatch(string(msg), a.globalActions())
	case ui.Read:
		a.enter(ui.Enter{Screen: review.New(a.reviewer, msg)})
	case ui.Compare:
		a.enter(ui.Enter{Screen: compare.New(a.store.Study, msg)})
	case talk.Slide:
		a.speaker.add(msg)
	case ui.ShowPane:
		if p := a.screens.panes.Named(string(msg)); p != nil {
			a.enter(ui.Enter{Screen: p})
		} else {
			a.Tell("There is nothing to show under %s yet.", msg)
		}
	case shown.Opened:
		a.openScreens()
	case review.Corrected:
		a.launcher.Embed(msg.Study)
	case present.Audience:
		a.showTab(a.tab)
		a.play(nil)
		a.enter(ui.Enter{Screen: present.NewAudience(a.store.Study, a.launcher, msg), Frame: ui.Bare})
	default:
		a.update(msg)
	}
}

// openScreens makes the screens of a study that has just opened.
func (a *app) openScreens() {
	s := a.store.Study
	panes := pane.NewSet(s)
	a.screens = &screens{panes, &mapview.Screen{Panes: panes}, tests.New(panes), runs.New(s, a.launcher), &atlasview.Screen{Panes: panes}}
	a.tabs = []ui.Screen{
		overview.New(panes, a.screens.runs.Arriving), a.screens.maps, a.screens.tests, review.All(a.reviewer),
		a.screens.runs, a.screens.atlas,
	}
	wasHome := a.tab == a.home
	a.home = overviewTab
	if slices.ContainsFunc(panes.On(figure.World), func(p *pane.Pane) bool { return p.Home }) {
		a.home = atlasTab
	}
	if a.Frame != ui.Tabbed || wasHome || a.tab == atlasTab && !a.screens.has(atlasTab) {
		a.tab = a.home
	}
	if a.showTab(a.tab); a.opening.Replay {
		s.StartReplay()
	}
	if a.opening.Talk != "" {
		a.speaker.talks[s.Name] = a.opening.Talk
	}
	if a.opening.Present {
		a.present()
	}
	a.opening = Options{}
}

func (a *app) press(press tea.KeyPressMsg) {
	a.notice = ui.Notice{}
	switch name := press.String(); {
	case name == "ctrl+c":
		a.interrupted = true
		a.quit()
	case name == "ctrl+z":
		a.Tasks.Send(tea.Suspend)
	case press.Mod&tea.ModAlt != 0 && !slices.Contains([]string{"alt+backspace", "alt+left", "alt+right"}, name):
		// A key that follows Esc closely reaches us as one press with Alt.
		a.press(tea.KeyPressMsg{Code: tea.KeyEscape})
		a.deliver()
		a.draw()
		if press.Mod &^= tea.ModAlt; press.Mod&^tea.ModShift == 0 && press.Code > ' ' && press.Code <= '~' {
			if press.Text = string(max(press.ShiftedCode, press.Code)); press.Mod == tea.ModShift {
				press.Text = strings.ToUpper(press.Text)
			}
		}
		a.press(press)
	case !ui.Dispatch(name, a.actions()):
		a.edit(press)
	}
}

func (a *app) actions() []ui.Action {
	if a.dialog != nil {
		return a.dialog.Actions()
	}
	return append(a.Screen.Actions(), a.globalActions()...)
}

// quit leaves once the replies in flight have come. Asked again, it abandons them.
func (a *app) quit() {
	if a.launcher.Active() {
		if a.Leaving {
			a.launcher.Run.Cancel()
		}
		a.launcher.Run.Stop()
	}
	a.Leaving = true
	a.openDialog(nil)
}

// close finishes what must outlive the screen. It returns the last run's outcome, and the error of
// any write that failed too late to be shown.
func (a *app) close() (outcome, lost error) {
	a.Outbox, a.Leaving = nil, true
	a.openDialog(nil)
	a.cancel()
	a.Writes.Drain()
	for _, msg := range a.Outbox {
		if notice, ok := msg.(ui.Notice); ok && notice.Failed {
			lost = errors.Join(lost, errors.New(notice.Text))
		}
	}
	if outcome = a.launcher.Close(); a.store.Demo != nil {
		lost = errors.Join(lost, a.store.Demo.Close())
	}
	return outcome, lost
}

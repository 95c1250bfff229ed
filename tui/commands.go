package tui

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui/internal/atlasview"
	"github.com/troposcope/troposcope/tui/internal/codebook"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/mapview"
	"github.com/troposcope/troposcope/tui/internal/present"
	"github.com/troposcope/troposcope/tui/internal/review"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/tests"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// globalActions work on every screen that does not take their keys for itself. Help and quit come last.
func (a *app) globalActions() []ui.Action {
	always := []ui.Action{
		a.look.action(&a.Context),
		ui.Bind("?", "explain the number, and list the keys", func() {
			a.Post(dialog.Help(a.about(), a.Screen.Actions(), unshadowed(a.globalActions(), a.Screen.Actions())))
		}),
		ui.Bind("q", "quit; a run keeps the replies in flight", a.quit),
	}
	back := []ui.Action{ui.Bind("esc", "go back, or drop the lens or the pin", a.back).First().When(a.screens != nil)}
	if len(a.trail) > 0 {
		back[0].Hint = "back"
	}
	if a.screens == nil || a.Frame == ui.Blind {
		return append(back, always...)
	}
	return slices.Concat(back, a.store.Study.Replay.Actions(), []ui.Action{
		a.launcher.Pause(),
		ui.BindEach("1 2 3 4 5 6", "1-6", "go to a screen", func(key string) { a.goTo(int(key[0] - '1')) }),
		ui.Bind(": ctrl+p", "go to any pane or command by name", func() { a.Post(dialog.LiveMenu("Go to", a.destinations)) }).Hinted("go to"),
	}, a.commands(), always)
}

func (a *app) commands() []ui.Action {
	s := a.store.Study
	return []ui.Action{
		ui.Bind("/", "search the replies", a.search).Hinted("search"),
		ui.Bind("C", "compare two cells, cultures, models or wordings", s.Compare).Hinted("compare").When(s.Comparable()),
		ui.Bind("P", "present the study, or your talk", a.present).Hinted("present"),
		ui.Bind("L", "turn from images to lessons and back, or have the lessons read", a.turnToLessons).When(s.HasImages()),
		ui.Bind("F", "find an image, a domain or a label", func() {
			a.showLens()
			s.ChooseLens()
		}),
		ui.Bind("S", "switch to another study", a.store.ChooseStudy).Hinted("study"),
		ui.Bind("M", "switch to another model", s.ChooseModel).Hinted("model").When(len(s.Values[sample.Model]) > 1),
		ui.Bind("A", "add concepts, cultures, models or samples", a.launcher.Add),
		ui.Bind("X", "try the remedies on the selected culture", a.launcher.TryRemedies).When(s.HasImages()),
		ui.Bind("O", "ask the selected culture in its own language", a.launcher.AskInOwnLanguage).When(s.HasImages()),
		ui.Bind("N", "start a new study", a.launcher.NewStudy),
		ui.Bind("I", "import replies from a file", a.launcher.Import).When(!a.store.Recorded()),
		ui.Bind("B", "review in a blind queue", func() { review.OpenQueue(a.reviewer, s.Lens.Narrow(engine.Query{})) }),
		ui.Bind("D", "join and rename images in the codebook", func() { codebook.Open(s) }).When(s.HasImages() && s.Replay == nil),
		ui.Bind("R", "replay the study as if live", s.StartReplay).Hinted("replay").When(s.Replay == nil),
	}
}

// about explains the screen in sight, and what Default is on any screen of a study that has one.
func (a *app) about() ui.About {
	about := a.Screen.About()
	if a.screens != nil && slices.Contains(a.store.Study.Values[sample.Culture], study.DefaultCulture) {
		about.Paragraphs = append(about.Paragraphs, "Default, or “No culture”, is the prompt that names no culture.")
	}
	return about
}

func (a *app) goTo(tab int) {
	switch {
	case a.screens.has(tab):
		a.showTab(tab)
	case tab == mapTab:
		a.Tell(mapview.NoMap)
	default:
		a.Tell(atlasview.NoAtlas)
	}
}

func (a *app) back() {
	switch s := a.store.Study; {
	case len(a.trail) > 0:
		a.leave()
	case s.Pin != nil:
		s.Pin = nil
	case s.Lens.On():
		s.Lens = shown.Lens{}
	default:
		a.leave()
	}
}

// search is a lens where there are cells or points to show it on, and a list elsewhere.
func (a *app) search() {
	if a.showsLens() && a.Frame == ui.Tabbed {
		a.store.Study.Search()
	} else {
		review.Search(a.reviewer)
	}
}

func (a *app) showLens() {
	if !a.showsLens() && a.Frame == ui.Tabbed {
		a.showTab(a.home)
	}
}

func (a *app) showsLens() bool { return a.tab == overviewTab || a.tab == mapTab || a.tab == atlasTab }

func (a *app) present() { a.speaker.read(a.play) }

func (a *app) play(t *talk.Talk) {
	if a.Frame != ui.Bare {
		a.enter(ui.Enter{Screen: present.New(a.screens.panes, a.launcher, t), Frame: ui.Bare})
	}
}

// destinations lists every pane and command, for a study with more panes than keys.
func (a *app) destinations() []dialog.Item {
	a.store.Study.LoadOffered()
	all := a.screens
	showTest := func(name string) {
		a.showTab(testsTab)
		a.screens.tests.Show(name)
	}
	items := []dialog.Item{{Label: tests.Findings, Detail: tabNames[testsTab], Do: func() { showTest("") }}}
	for _, p := range all.panes.On(figure.Overview | figure.Map | figure.Tests | figure.World) {
		if !a.store.Study.Offers(p.Name) {
			continue
		}
		item := dialog.Item{
			Label: p.Title, Keywords: p.Name + " " + p.Question, Detail: tabNames[testsTab],
			Current: p.Heading() == a.Screen.About().Title, Do: func() { showTest(p.Name) },
		}
		if i := slices.Index(all.panes.On(figure.Map), p); i >= 0 {
			item.Detail = tabNames[mapTab]
			item.Do = func() {
				a.showTab(mapTab)
				all.maps.Current = i
			}
		}
		if i := slices.Index(all.panes.On(figure.World), p); i >= 0 {
			item.Detail = tabNames[atlasTab]
			item.Do = func() {
				a.showTab(atlasTab)
				all.atlas.Current = i
			}
		}
		items = append(items, item)
	}
	if a.speaker.talks[a.store.Study.Name] != "" {
		items = append(items, dialog.Item{Label: "Present the study's own story", Do: func() { a.play(nil) }})
	}
	ending := ui.Bind("R", "end the replay", a.store.Study.EndReplay).When(a.store.Study.Replay != nil)
	for _, command := range append(a.commands(), ending, a.look.action(&a.Context)) {
		if words := command.Help().Desc; command.Enabled() {
			items = append(items, dialog.Item{Label: strings.ToUpper(words[:1]) + words[1:], Detail: "key " + command.Help().Key, Do: command.Press})
		}
	}
	return items
}

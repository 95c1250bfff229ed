// Package atlasview is the screen that shows a study of many cultures as a whole.
package atlasview

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// NoAtlas is what a study with no atlas says in place of one.
const NoAtlas = "An atlas needs a grid of several countries. Press A and add the culture @world."

// Screen shows the atlas, or one of the figures that go with it.
type Screen struct {
	Panes   *pane.Set
	Current int
}

func (s *Screen) focused() *pane.Pane {
	all := s.Panes.On(figure.World)
	if len(all) == 0 {
		return nil
	}
	return all[ui.Cycle(s.Current, 0, len(all))]
}

// About implements [ui.Screen].
func (s *Screen) About() ui.About {
	if p := s.focused(); p != nil {
		return p.About()
	}
	return ui.About{}
}

// Actions implements [ui.Screen].
func (s *Screen) Actions() []ui.Action {
	p := s.focused()
	if p == nil {
		return nil
	}
	next := ui.BindSteps("tab", "shift+tab", "tab", "show the next figure", func(by int) { s.Current += by })
	return append(p.Actions(), next.Hinted("next").When(len(s.Panes.On(figure.World)) > 1))
}

// Draw implements [ui.Screen].
func (s *Screen) Draw(area canvas.Area) {
	const roomForFinding = 26
	p := s.focused()
	if p == nil {
		widget.Frame(area, "Atlas", false).Notice(area.Muted().Text(NoAtlas))
		return
	}
	if area.H >= roomForFinding {
		var head canvas.Area
		head, area = area.Top(2)
		// The summary is slow, and waits until the atlas has had the cores.
		p.Load()
		if p.Figure != nil {
			s.drawFinding(head.Inset(1, 0))
		}
	}
	p.Draw(area)
}

func (s *Screen) drawFinding(area canvas.Area) {
	study := s.Panes.Study
	summary := study.Summary().Value
	if len(summary) == 0 {
		return
	}
	top, word := summary[0], area.Muted()
	if top.Supported {
		word = area.Good().With(canvas.Bold)
	}
	area.OnClick(func() { s.Panes.Open(top) })
	_, text := area.Left(area.Print(0, 0, word.Text("Found  ")))
	text.Lines(text.Wrap(text.W, text.H, area.Plain().With(canvas.Bold).Text(study.Shorten(top.Text))))
}

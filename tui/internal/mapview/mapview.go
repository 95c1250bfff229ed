// Package mapview is the screen that shows a study's maps at full size.
package mapview

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Screen shows one map at a time.
type Screen struct {
	Panes   *pane.Set
	Current int
}

func (m *Screen) focused() ui.Screen {
	if all := m.Panes.On(figure.Map); len(all) > 0 {
		return all[ui.Cycle(m.Current, 0, len(all))]
	}
	return none{}
}

// About implements [ui.Screen].
func (m *Screen) About() ui.About { return m.focused().About() }

// Draw implements [ui.Screen].
func (m *Screen) Draw(area canvas.Area) { m.focused().Draw(area) }

// Actions implements [ui.Screen].
func (m *Screen) Actions() []ui.Action {
	next := ui.BindSteps("tab", "shift+tab", "tab", "show the next map", func(by int) { m.Current += by })
	return append(m.focused().Actions(), next.Hinted("next map").When(len(m.Panes.On(figure.Map)) > 1))
}

// NoMap is what a study with no map says in place of one.
const NoMap = "This kind of study has no map. Its figures are under 3 Tests."

type none struct{}

func (none) About() ui.About      { return ui.About{} }
func (none) Actions() []ui.Action { return nil }
func (none) Draw(area canvas.Area) {
	widget.Frame(area, "Map", false).Notice(area.Muted().Text(NoMap))
}

// Package tests is the screen that shows the findings, or any one of the study's tests.
package tests

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Screen has the findings on its first page, and a pane on each of the others.
type Screen struct {
	all      *pane.Set
	findings *findingsList
	page     canvas.Scroll
}

// New starts at the findings.
func New(all *pane.Set) *Screen {
	return &Screen{all: all, findings: &findingsList{study: all.Study, panes: all}}
}

func (t *Screen) panes() []*pane.Pane {
	return slices.DeleteFunc(t.all.On(figure.Overview|figure.Tests), func(p *pane.Pane) bool { return p.Screens&(figure.Map|figure.Tests) == figure.Map })
}

// Show turns to the pane of that name, or else to the findings.
func (t *Screen) Show(name string) {
	t.page.Cursor = slices.IndexFunc(t.panes(), func(p *pane.Pane) bool { return p.Name == name }) + 1
}

func (t *Screen) current() ui.Screen {
	if panes := t.panes(); t.page.Cursor > 0 && t.page.Cursor <= len(panes) {
		return panes[t.page.Cursor-1]
	}
	return t.findings
}

// About implements [ui.Screen].
func (t *Screen) About() ui.About { return t.current().About() }

// Actions implements [ui.Screen].
func (t *Screen) Actions() []ui.Action {
	turn := func(by int) { t.page.Cursor = ui.Cycle(t.page.Cursor, by, len(t.panes())+1) }
	return slices.Insert(t.current().Actions(), 1, ui.BindSteps("tab", "shift+tab", "tab", "show the next test", turn).Hinted("next test"))
}

// Draw implements [ui.Screen].
func (t *Screen) Draw(area canvas.Area) {
	const roomForList = 120
	titles := []string{Findings}
	for _, p := range t.panes() {
		titles = append(titles, p.Title)
	}
	var side canvas.Area
	if area.W >= roomForList {
		side, area = area.Left(min(area.W*3/10, 44))
		side = widget.Frame(side, "Tests", false)
		widget.Rows{Scroll: &t.page, Total: len(titles), Focused: true, Spaced: area.H >= 3*len(titles), Row: func(i int) (canvas.Span, []canvas.Line) {
			return side.Muted().Text("·"), side.Wrap(side.W-widget.RowMargin, 3, side.Plain().Text(titles[i]))
		}}.Draw(side)
	} else if area.H > 8 {
		side, area = area.Top(1)
		side.Print(1, 0, side.Plain().Text(fmt.Sprintf("%d of %d", t.page.Cursor+1, len(titles))), side.Muted().Text("  next: "+titles[ui.Cycle(t.page.Cursor, 1, len(titles))]))
		side.OnClick(func() { t.all.Study.UI.Post(ui.Press(":")) })
	}
	t.current().Draw(area)
}

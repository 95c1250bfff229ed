package tests

import (
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Findings is the title of the screen's first page.
const Findings = "Findings"

// findingsList ranks what a study found.
type findingsList struct {
	study  *shown.Study
	panes  *pane.Set
	scroll canvas.Scroll
}

func (*findingsList) About() ui.About { return ui.About{} }

func (l *findingsList) Actions() []ui.Action {
	found := l.study.Findings().Value
	return []ui.Action{
		ui.Bind("enter", "show the figure that bears the finding out", l.open).Hinted("show").When(len(found) > 0),
		ui.UpAndDown("move", func(dy int) { l.scroll.Move(dy, len(found)) }),
	}
}

func (l *findingsList) open() {
	if found := l.study.Findings().Value; l.scroll.Cursor < len(found) {
		l.panes.Show(found[l.scroll.Cursor])
	}
}

func (l *findingsList) Draw(area canvas.Area) {
	findings := l.study.Findings()
	inside := widget.Frame(area, Findings+", the strongest first", true)
	area.Sub(2, area.H-1, area.W-4, 1).Print(0, 0, area.Good().Text(" ●"), area.Muted().Text(" supported by a test  ○ no evidence, or a description "))
	switch {
	case findings.Err != nil || !findings.Loaded():
		widget.Pending(inside, findings.Err)
	case len(findings.Value) == 0:
		inside.Notice(area.Muted().Text("No findings yet."))
	}
	width := inside.W - widget.RowMargin
	widget.Rows{
		Scroll: &l.scroll, Total: len(findings.Value), Focused: true, Spaced: true, Open: l.open,
		Row: func(i int) (canvas.Span, []canvas.Line) {
			f := findings.Value[i]
			lines := append(area.Wrap(width, 6, area.Plain().Text(l.study.Shorten(f.Text))), area.Wrap(width, 2, area.Accent().Text(f.Evidence()))...)
			return reply.Verdict(area.Canvas, f.Supported), append(lines, area.Wrap(width, 1, area.Muted().Text(reply.Quoted(f.Example)))...)
		},
	}.Draw(inside)
}

package tests

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Findings is the title of the screen's first page.
const Findings = "Findings"

// findingsList is the summary, and then each finding with its numbers.
type findingsList struct {
	study  *shown.Study
	panes  *pane.Set
	scroll canvas.Scroll
	// figure is the pane of the finding whose text is aimed, if that has one.
	aimed  string
	figure *pane.Pane
}

func (l *findingsList) all() (all []figure.Finding, summary int) {
	all = slices.Clone(l.study.Summary().Value)
	summary = len(all)
	for _, f := range l.study.Findings().Value {
		// A finding that the summary has chosen is listed once, there.
		if !slices.ContainsFunc(all, f.Repeats) {
			all = append(all, f)
		}
	}
	return all, summary
}

func (*findingsList) About() ui.About {
	return ui.About{Title: Findings, Paragraphs: []string{
		"The summary comes first, in bold. Each finding has its effect, 95% interval, corrected p and n below it.",
	}}
}

func (l *findingsList) Actions() []ui.Action {
	all, _ := l.all()
	return []ui.Action{
		ui.Bind("enter", "read the replies that the finding is about", l.open).Hinted("read").When(len(all) > 0),
		ui.Bind("f", "show the figure that bears the finding out", l.showFigure).Hinted("figure").When(len(all) > 0),
		ui.UpAndDown("move", func(dy int) { l.scroll.Move(dy, len(all)) }),
		ui.Bind("y Y", "copy the finding", func() {
			l.study.UI.Copy("the finding", plain.Line(all[l.scroll.Cursor].Text+" "+all[l.scroll.Cursor].Evidence()))
		}).Hinted("copy").When(l.scroll.Cursor < len(all)),
		ui.Bind("*", "add the finding to your talk", func() { l.study.UI.Post(talk.OfFinding(all[l.scroll.Cursor])) }).
			When(l.scroll.Cursor < len(all)),
	}
}

func (l *findingsList) open() {
	if all, _ := l.all(); l.scroll.Cursor < len(all) {
		l.panes.Open(all[l.scroll.Cursor])
	}
}

func (l *findingsList) showFigure() {
	if all, _ := l.all(); l.scroll.Cursor < len(all) {
		l.panes.Show(all[l.scroll.Cursor])
	}
}

func (l *findingsList) Draw(area canvas.Area) {
	all, summary := l.all()
	width := area.W - 4 - widget.RowMargin
	row := func(i int) (canvas.Span, []canvas.Line) {
		f, style := all[i], area.Plain()
		if i < summary {
			style = style.With(canvas.Bold)
		}
		return reply.Verdict(area.Canvas, f.Supported), slices.Concat(area.Wrap(width, 6, style.Text(l.study.Shorten(f.Text))),
			area.Wrap(width, 2, area.Accent().Text(chart.Unbroken(f.Evidence()))),
			area.Wrap(width, 1, area.Muted().Text(reply.Quoted(f.Example))))
	}
	findings, used := l.study.Findings(), 1
	for i := 0; i < len(all) && used < area.H; i++ {
		_, lines := row(i)
		used += len(lines) + 1
	}
	if findings.Loaded() && len(all) > 0 && area.H-used >= leastFigure {
		list, below := area.Top(used)
		if l.drawFigure(below, all) {
			area = list
		}
	}
	inside := widget.Frame(area, Findings+", the strongest first", true)
	legend := area.Muted().Text(" supported by a test  ○ no evidence, or a description ")
	area.Sub(2, area.H-1, area.W-4, 1).Print(0, 0, area.Good().Text(" ●"), legend)
	if findings.Err != nil || !findings.Loaded() {
		widget.Pending(inside, findings.Err)
		return
	}
	if len(all) == 0 {
		inside.Notice(area.Muted().Text("No findings yet."))
	}
	widget.Rows{Scroll: &l.scroll, Total: len(all), Focused: true, Spaced: true, Open: l.open, Row: row}.Draw(inside)
}

const leastFigure = 14

// drawFigure shows what bears out the finding under the cursor, in the room that a short list leaves.
// It reports whether that finding has a figure.
func (l *findingsList) drawFigure(area canvas.Area, all []figure.Finding) bool {
	f := all[min(l.scroll.Cursor, len(all)-1)]
	if f.Text != l.aimed {
		l.aimed, l.figure = f.Text, l.panes.Preview(f)
	}
	if l.figure != nil {
		l.figure.Load()
		l.figure.DrawSmall(area, false, l.showFigure, map[string]bool{})
	}
	return l.figure != nil
}

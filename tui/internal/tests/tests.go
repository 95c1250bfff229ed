// Package tests is the screen that shows the findings, and the study's tests under the questions that they answer.
package tests

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Screen has the findings on its first page, and a pane on each of the others.
type Screen struct {
	all      *pane.Set
	findings *findingsList
	// name is the pane in sight, or "" for the findings.
	name string
}

// page is a pane under its question.
type page struct {
	ui.Screen
	name, title, question string
	leads                 bool
}

// New starts at the findings.
func New(all *pane.Set) *Screen {
	return &Screen{all: all, findings: &findingsList{study: all.Study, panes: all}}
}

// Show turns to the pane of that name, or else to the findings.
func (t *Screen) Show(name string) { t.name = name }

// pages keeps those of one question together, with its best figure first, and returns the place of the one in sight.
func (t *Screen) pages() (pages []page, current int) {
	pages = []page{{Screen: t.findings, title: Findings, question: "What was found?"}}
	order := map[string]int{pages[0].question: 0}
	for _, p := range t.all.On(figure.Overview | figure.Tests) {
		onlyMap := p.Screens&(figure.Map|figure.Tests) == figure.Map
		if onlyMap || !t.all.Study.Offers(p.Name) && p.Name != t.name {
			continue
		}
		question := p.Pane.Heading()
		if _, seen := order[question]; !seen {
			order[question] = len(order)
		}
		pages = append(pages, page{Screen: p, name: p.Name, title: p.Title, question: question, leads: p.Leads})
	}
	place := func(p page) int {
		if p.leads {
			return 2 * order[p.question]
		}
		return 2*order[p.question] + 1
	}
	slices.SortStableFunc(pages, func(a, b page) int { return place(a) - place(b) })
	return pages, max(slices.IndexFunc(pages, func(p page) bool { return p.name == t.name }), 0)
}

// variants returns the pages of one question.
func variants(pages []page, question string) []page {
	return slices.DeleteFunc(slices.Clone(pages), func(p page) bool { return p.question != question })
}

// openings returns the first page of each question.
func openings(pages []page) []page {
	return slices.CompactFunc(slices.Clone(pages), func(a, b page) bool { return a.question == b.question })
}

// About implements [ui.Screen].
func (t *Screen) About() ui.About {
	pages, at := t.pages()
	return pages[at].About()
}

// Actions implements [ui.Screen].
func (t *Screen) Actions() []ui.Action {
	pages, at := t.pages()
	here, questions, others := pages[at], openings(pages), variants(pages, pages[at].question)
	turnQuestion := func(by int) {
		i := slices.IndexFunc(questions, func(p page) bool { return p.question == here.question })
		t.name = questions[ui.Cycle(i, by, len(questions))].name
	}
	turnVariant := func(by int) {
		i := slices.IndexFunc(others, func(p page) bool { return p.name == here.name })
		t.name = others[ui.Cycle(i, by, len(others))].name
	}
	return slices.Insert(here.Actions(), 1,
		ui.BindSteps("tab", "shift+tab", "tab", "show the next question", turnQuestion).Hinted("next question"),
		ui.BindSteps("v", "V", "v", "show another figure on this question", turnVariant).Hinted("variant").When(len(others) > 1),
		ui.Bind("Q", "choose a question", t.chooseQuestion).Hinted("questions"),
	)
}

func (t *Screen) chooseQuestion() { t.all.Study.UI.Post(dialog.LiveMenu("Questions", t.questions)) }

func (t *Screen) questions() (items []dialog.Item) {
	pages, at := t.pages()
	for _, p := range openings(pages) {
		items = append(items, dialog.Item{Label: p.question, Current: p.question == pages[at].question, Do: func() { t.name = p.name }})
	}
	return items
}

// Draw implements [ui.Screen].
func (t *Screen) Draw(area canvas.Area) {
	const roomForList = 120
	t.all.Study.LoadOffered()
	pages, at := t.pages()
	var side canvas.Area
	if area.W >= roomForList {
		side, area = area.Left(min(area.W*3/10, 46))
		t.drawQuestions(widget.Frame(side, "Questions", false), pages, at)
	} else if area.H > 8 {
		side, area = area.Top(1)
		side.OnClick(t.chooseQuestion)
		drawPlace(side, pages, pages[at])
	}
	pages[at].Draw(area)
}

// drawPlace names the question in a line, with a dot for each of its figures.
func drawPlace(area canvas.Area, pages []page, here page) {
	questions := openings(pages)
	number := slices.IndexFunc(questions, func(p page) bool { return p.question == here.question })
	line := canvas.Line{
		area.Muted().Text(fmt.Sprintf("%d of %d  ", number+1, len(questions))),
		area.Plain().With(canvas.Bold).Text(here.question + " "),
	}
	for _, p := range variants(pages, here.question) {
		dot := " ○"
		if p.name == here.name {
			dot = " ●"
		}
		line = append(line, area.Accent().Text(dot))
	}
	area.Print(1, 0, line...)
}

// drawQuestions lists the questions, and the figures of the one in sight.
func (t *Screen) drawQuestions(area canvas.Area, pages []page, at int) {
	var rows []page
	var scroll canvas.Scroll
	for i, p := range pages {
		if i == 0 || p.question != pages[i-1].question {
			rows = append(rows, page{name: p.name, question: p.question})
		}
		if p.question == pages[at].question && p.title != p.question && i > 0 {
			rows = append(rows, p)
		}
		if i == at {
			scroll.Cursor = len(rows) - 1
		}
	}
	turn := func() { t.name = rows[scroll.Cursor].name }
	row := func(i int) (canvas.Span, []canvas.Line) {
		width := area.W - widget.RowMargin
		if rows[i].Screen != nil {
			return area.Muted().Text("·"), area.Wrap(width, 3, area.Muted().Text(rows[i].title))
		}
		return area.Accent().Text("▸"), area.Wrap(width, 3, area.Plain().With(canvas.Bold).Text(rows[i].question))
	}
	widget.Rows{
		Scroll: &scroll, Total: len(rows), Focused: true, Spaced: area.H >= 3*len(rows), Clicked: turn, Wheeled: turn, Row: row,
	}.Draw(area)
}

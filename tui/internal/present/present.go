// Package present shows a study to an audience: as a story, as the speaker's own talk, or as files.
package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/compare"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// presentation steps through slides.
type presentation struct {
	ui       *ui.Context
	study    *shown.Study
	panes    *pane.Set
	launcher *launch.Launcher
	// talk is nil for the study's story.
	talk  *talk.Talk
	story task.Slot[[]talk.Slide]
	at    int
	// set names the slide whose body is in sight.
	set  string
	body ui.Screen
	// theme is the one last drawn in, which saved slides take.
	theme themes.Theme
}

// New starts at the first slide of a talk, or of the study's story if the talk is nil.
func New(panes *pane.Set, launcher *launch.Launcher, t *talk.Talk) ui.Screen {
	return &presentation{ui: panes.Study.UI, study: panes.Study, panes: panes, launcher: launcher, talk: t, body: words{}}
}

func (p *presentation) slides() []talk.Slide {
	if p.talk != nil {
		return p.talk.Slides
	}
	s := p.study
	teller := storyteller{
		Results: s.Store.Results(s.Live), panes: s.Panes, model: s.Model(), modelName: s.Shorten(s.Model()),
		scope: s.Scope(), concepts: s.Values[sample.Concept],
	}
	p.story.Want(&p.ui.Tasks, s.Model(), s.Version, teller.tell)
	return p.story.Value
}

func (p *presentation) About() ui.About { return p.body.About() }

func (p *presentation) Actions() []ui.Action {
	slides, on := p.slides(), "right pgdown"
	if p.study.Replay == nil {
		on += " space"
	}
	actions := []ui.Action{
		ui.BindSteps(on, "left pgup", "←→", "step through the slides (or pgup, pgdown)", func(by int) {
			p.at = max(min(p.at+by, len(slides)-1), 0)
		}).Hinted("slide"),
		ask(p.study, p.launcher).Hinted("audience's concept"),
		ui.Bind("P", "end the presentation", func() { p.ui.Post(ui.Leave{}) }),
		ui.Bind("x", "save every slide as SVG", func() { p.save(report.SVG) }).Hinted("save slides"),
		ui.Bind("X", "save every slide as PNG", func() { p.save(report.PNG) }),
		ui.Bind("*", "add this slide to your talk", func() { p.ui.Post(slides[p.at]) }).When(p.at < len(slides) && p.talk == nil),
	}
	for _, act := range p.body.Actions() {
		if act.Keys()[0] != "enter" {
			act.Hint = ""
		}
		actions = append(actions, act)
	}
	return actions
}

func (p *presentation) Draw(area canvas.Area) {
	slides := p.slides()
	p.at, p.theme = max(min(p.at, len(slides)-1), 0), *area.Theme
	if area = drawHead(p.study, area, fmt.Sprintf("%d of %d", p.at+1, len(slides))); len(slides) == 0 {
		widget.Pending(area, p.story.Err)
		return
	}
	slide := slides[p.at]
	if name := fmt.Sprint(p.at, slide.Show, slide.Pane, slide.Where, slide.Choices); name != p.set {
		p.set, p.body = name, p.bodyOf(slide)
	}
	title, text := p.study.Shorten(slide.Title), p.study.Shorten(slide.Text)
	switch body := p.body.(type) {
	case words:
		drawTitleSlide(area, title, text, p.study.Values[sample.Culture])
	case *pane.Pane:
		body.DrawUnder(drawHeadline(area, title, text), title)
	case card:
		drawCard(area, title, text, body)
	default:
		body.Draw(drawHeadline(area, title, text))
	}
}

// bodyOf sets the study to a slide, and returns what stands below its headline.
func (p *presentation) bodyOf(slide talk.Slide) ui.Screen {
	where := slide.Where.Facets()
	for _, facet := range slices.Concat(where, slide.Against.Facets()) {
		if values := p.study.Values[facet.Name]; len(values) > 0 && !slices.Contains(values, facet.Value) {
			return missing{what: fmt.Sprintf("%s %q", facet.Name, facet.Value)}
		}
	}
	p.study.Select(where)
	switch p.study.Lens = slide.Lens; {
	case slide.Pane != "":
		shown := p.panes.AimAt(figure.Finding{Where: where, Show: figure.Request{Pane: slide.Pane, Choices: slide.Choices.Facets()}})
		if shown == nil {
			return missing{what: fmt.Sprintf("pane %q", slide.Pane)}
		}
		shown.Restore = &slide.View
		return shown
	case slide.Against != nil:
		return compare.New(p.study, ui.Compare{A: where, B: slide.Against.Facets()})
	case slide.Reply != "":
		return &quote{study: p.study, id: slide.Reply}
	case slide.Show == talk.Examples:
		for _, facet := range p.study.Scope() { // a talk cannot name the main wording, which is ""
			where = where.With(facet.Name, cmp.Or(where.Get(facet.Name), facet.Value))
		}
		return &examples{study: p.study, where: where}
	case slide.Show == talk.Prompt:
		return prompt{study: p.study}
	case slide.Show == talk.Summary:
		return summary{study: p.study}
	}
	return words{}
}

const headlineW = 110

// drawHead names the study, its model and the slide, and returns the slide's room.
func drawHead(s *shown.Study, area canvas.Area, place string) canvas.Area {
	if area.H < 8 {
		return area
	}
	head, rest := area.Top(1)
	head = head.Inset(1, 0)
	head, _ = head.Left(head.PrintRight(0, head.Muted().Text(" "+place)))
	s.DrawTitle(head)
	return rest.Inset(max(area.W/40*min(area.W/100, 1), 1), 0)
}

func headlineLines(area canvas.Area, title, text string) []canvas.Line {
	width := min(area.W-2, headlineW)
	heading := area.WrapEvenly(width, max(area.H/4, 1), area.Accent().With(canvas.Bold).Text(title))
	return append(heading, area.WrapEvenly(width, min(area.H/7, 4), area.Plain().Text(text))...)
}

func drawHeadline(area canvas.Area, title, text string) (rest canvas.Area) {
	air := min(area.H/26, 1)
	_, area = area.Top(air)
	_, rest = area.LinesCentered(headlineLines(area, title, text)).Top(air)
	return rest
}

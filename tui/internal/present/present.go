// Package present shows a study to an audience.
package present

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// presentation shows one finding at a time, over the figure that bears it out.
type presentation struct {
	stage
	slide int
	// aimed is the finding that the selection was last brought to, and pane its figure.
	aimed string
	pane  *pane.Pane
}

// stage is what every slide draws on.
type stage struct {
	ui       *ui.Context
	study    *shown.Study
	panes    *pane.Set
	launcher *launch.Launcher
}

// New starts at the first slide.
func New(panes *pane.Set, launcher *launch.Launcher) ui.Screen {
	return &presentation{stage: stage{panes.Study.UI, panes.Study, panes, launcher}}
}

func (p *presentation) About() ui.About {
	if p.pane == nil {
		return ui.About{}
	}
	return p.pane.About()
}

func (p *presentation) Actions() []ui.Action {
	total := len(p.study.Findings().Value)
	keys := "right pgdown"
	if p.study.Replay == nil {
		keys += " space"
	}
	actions := []ui.Action{
		ui.BindSteps(keys, "left pgup", "←→", "step through the findings (or pgup, pgdown)", func(by int) { p.slide = max(min(p.slide+by, total-1), 0) }).Hinted("finding"),
		ui.Bind("a", "run a concept from the audience", p.askAudience).Hinted("audience's concept").When(p.study.Kind == launch.Grid),
		ui.Bind("P", "end the presentation", func() { p.ui.Post(ui.Leave{}) }),
	}
	if p.pane != nil {
		for _, act := range p.pane.Actions() {
			if !slices.Contains([]string{"enter", "w"}, act.Keys()[0]) {
				act.Hint = ""
			}
			actions = append(actions, act)
		}
	}
	return actions
}

func (p *presentation) Draw(area canvas.Area) {
	findings := p.study.Findings()
	all := findings.Value
	p.slide = max(min(p.slide, len(all)-1), 0)
	area = p.drawSlideHead(area, p.slide, len(all))
	finding := figure.Finding{Text: "No findings yet."}
	switch panes := p.panes.On(figure.Overview); {
	case findings.Err != nil || !findings.Loaded():
		widget.Pending(area, findings.Err)
		return
	case len(all) > 0:
		finding = all[p.slide]
	case len(panes) > 0:
		finding.Show.Pane = panes[0].Name
	}
	if aim := fmt.Sprint(p.slide, finding.Show, finding.Where); aim != p.aimed {
		p.aimed, p.pane = aim, p.panes.AimAt(finding)
	}
	area = drawHeadline(area, p.study.Shorten(finding.Text), finding.Evidence())
	if p.pane != nil && p.pane.Figure != nil && p.pane.Figure.List != nil {
		finding.Example = "" // a list shows its own
	}
	if example := area.WrapEvenly(min(area.W, headlineW), area.H/7, area.Plain().Text(reply.Quoted(finding.Example))); len(example) > 0 {
		var foot canvas.Area
		foot, area = area.Bottom(len(example) + min(area.H/24, 1))
		foot.LinesCentered(example)
	}
	if p.pane != nil {
		p.pane.Draw(area)
	}
}

const headlineW = 110

// drawSlideHead names the study, its model and the slide, and returns the slide's room.
func (s *stage) drawSlideHead(area canvas.Area, slide, total int) canvas.Area {
	if area.H < 8 {
		return area
	}
	head, rest := area.Top(1)
	if head = head.Inset(1, 0); total > 0 {
		head, _ = head.Left(head.PrintRight(0, head.Muted().Text(fmt.Sprintf(" finding %d of %d", slide+1, total))))
	}
	s.study.DrawTitle(head)
	return rest.Inset(area.W/40*min(area.W/100, 1)*2, 0)
}

func drawHeadline(area canvas.Area, text, below string) (rest canvas.Area) {
	width := min(area.W-2, headlineW)
	lines := area.WrapEvenly(width, max(area.H/4, 1), area.Accent().With(canvas.Bold).Text(text))
	lines = append(lines, area.WrapEvenly(width, min(area.H/10, 2), area.Muted().Text(below))...)
	air := min(area.H/30, 1)
	_, area = area.Top(air)
	_, rest = area.LinesCentered(lines).Top(air)
	return rest
}

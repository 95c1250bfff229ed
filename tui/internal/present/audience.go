package present

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Audience says that a concept from the audience is being asked.
type Audience string

// audience is the slide of a concept that is being asked now.
type audience struct {
	stage
	concept string
	latest  task.Slot[[]figure.Line]
}

func (s *stage) askAudience() {
	s.launcher.AskAudience(func(concept string) { s.ui.Post(Audience(concept)) })
}

// NewAudience shows the concept's replies as they come.
func NewAudience(panes *pane.Set, launcher *launch.Launcher, concept Audience) ui.Screen {
	return &audience{stage: stage{panes.Study.UI, panes.Study, panes, launcher}, concept: string(concept)}
}

func (s *audience) focused() *pane.Pane { return s.panes.On(figure.Overview)[0] }
func (s *audience) About() ui.About     { return s.focused().About() }

func (s *audience) Actions() []ui.Action {
	return append([]ui.Action{ui.Bind("a", "run another concept", s.askAudience).Hinted("another concept")}, s.focused().Actions()...)
}

// load finds the concept as the study spells it, and its latest sentence in each culture.
func (s *audience) load() {
	concepts := s.study.Values[sample.Concept]
	i := slices.IndexFunc(concepts, func(c string) bool { return strings.EqualFold(c, s.concept) })
	if i < 0 {
		return
	}
	if s.concept = concepts[i]; !s.latest.Loaded() {
		s.study.Select(sample.Where(sample.Concept, s.concept))
	}
	view, cultures, where := s.study.View(), s.study.Values[sample.Culture], sample.Where(sample.Model, s.study.Model(), sample.Concept, s.concept)
	s.latest.Want(&s.ui.Tasks, where.String(), s.study.Version, func(ctx context.Context) ([]figure.Line, error) {
		const mostCultures = 30
		var lines []figure.Line
		for _, culture := range cultures[:min(len(cultures), mostCultures)] {
			hits, err := view.Search(ctx, engine.Query{Where: where.With(sample.Culture, culture), Status: sample.OK})
			if err != nil {
				return nil, err
			}
			line := figure.Line{Label: culture, Text: "…"}
			if n := len(hits.Page); n > 0 {
				line.Text = reply.Gist(&hits.Page[n-1].Sample)
			}
			lines = append(lines, line)
		}
		return lines, nil
	})
}

func (s *audience) Draw(area canvas.Area) {
	s.load()
	area = drawHeadline(s.drawSlideHead(area, 0, 0), "What is "+s.concept+" like, in each culture?", "")
	texts := s.latest.Value
	each := min(max((area.H/2-2)/max(len(texts), 1), 1), 2)
	said, rest := area.Top(min(len(texts)*each+2, max(area.H/2, 3)))
	inside, labelW := widget.Frame(said, "The latest reply", false), 0
	for _, text := range texts {
		labelW = min(max(labelW, area.Width(canvas.Span{Text: text.Label})), inside.W/4)
	}
	for i, text := range texts {
		label, sentence := inside.Sub(0, i*each, inside.W, each).Left(labelW + 2)
		label.Sub(0, 0, labelW, 1).Print(0, 0, area.Series(i).With(canvas.Bold).Text(text.Label))
		sentence.Lines(area.Wrap(sentence.W, each, area.Plain().Text(text.Text)))
	}
	s.focused().Draw(rest)
}

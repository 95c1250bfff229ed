package present

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Audience says that a concept from the audience is being asked.
type Audience string

func ask(s *shown.Study, launcher *launch.Launcher) ui.Action {
	return ui.Bind("a", "run a concept from the audience", func() {
		launcher.AskAudience(func(concept string) { s.UI.Post(Audience(concept)) })
	}).When(s.Kind == launch.Grid)
}

// audience shows a concept's replies as they come, and then its answer.
type audience struct {
	examples
	launcher *launch.Launcher
	concept  string
}

// NewAudience makes the slide of a concept.
func NewAudience(s *shown.Study, launcher *launch.Launcher, concept Audience) ui.Screen {
	return &audience{examples: examples{study: s}, launcher: launcher, concept: string(concept)}
}

func (a *audience) Actions() []ui.Action {
	return append(a.examples.Actions(), ask(a.study, a.launcher).Hinted("another concept"), ui.Bind("*", "add this slide to your talk", func() {
		a.study.UI.Post(talk.Slide{Title: "What " + a.concept + " is like, in each culture", Show: talk.Examples, Where: talk.PlaceOf(a.where)})
	}))
}

func (a *audience) Draw(area canvas.Area) {
	concepts := a.study.Values[sample.Concept]
	if i := slices.IndexFunc(concepts, func(c string) bool { return strings.EqualFold(c, a.concept) }); i >= 0 {
		a.concept = concepts[i]
	}
	a.where = a.study.Scope().With(sample.Concept, a.concept)
	digests, asking := a.board.Load(a.study, a.where), a.launcher.Active()
	title, answers := "What is "+a.concept+" like, in each culture?", []string(nil)
	for _, d := range digests {
		if !asking && len(d.Images) > 0 {
			title = "What " + a.concept + " is like, in each culture"
			answers = append(answers, chart.CultureName(d.Name)+":"+strings.ReplaceAll(" "+favourite(d), " ", canvas.NoBreak))
		}
	}
	if area = drawHead(a.study, area, ""); area.H < 3*len(digests)+4 {
		answers = nil
	}
	a.board.Draw(drawHeadline(area, title, strings.Join(answers, " · ")), asking)
}

// favourite names a culture's commonest image, and does not pass off one of a tie as that.
func favourite(d views.Digest) string {
	var leading []string
	for _, use := range d.Images {
		if use.N == d.Images[0].N {
			leading = append(leading, use.Name)
		}
	}
	if len(leading) > 2 {
		return "no favourite"
	}
	return strings.Join(leading, " or ")
}

package present

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/arrivals"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// words is the body of a slide that has only its headline. The other bodies embed it for want of keys.
type words struct{}

func (words) Draw(canvas.Area)     {}
func (words) Actions() []ui.Action { return nil }
func (words) About() ui.About      { return ui.About{} }

const readableW = 96

// missing stands for something that a talk names and the study lacks.
type missing struct {
	words
	what string
}

func (m missing) Error() string         { return "the study has no " + m.what }
func (m missing) Draw(area canvas.Area) { widget.Pending(area, m) }

// drawCard frames some lines in the middle of an area.
func drawCard(area canvas.Area, title string, lay func(width, height int) []canvas.Line) {
	width, air := min(area.W, readableW), min(area.H/16, 1)
	lines := lay(width-4-4*air, area.H-2-2*air)
	widget.Frame(area.Centered(width, len(lines)+2+2*air), title, false).Inset(2*air, air).Lines(lines)
}

type prompt struct {
	words
	study *shown.Study
}

func (p prompt) Draw(area canvas.Area) {
	drawCard(area, "", func(width, height int) []canvas.Line {
		texts := p.study.Intro().Example
		for i := len(texts) - 1; i > 0 && height >= 4*len(texts)/2+4; i-- {
			texts = slices.Insert(slices.Clone(texts), i, figure.Line{Text: " "})
		}
		return chart.Fitted(area.Canvas, texts, width, height)
	})
}

type summary struct {
	words
	study *shown.Study
}

func (s summary) Draw(area canvas.Area) {
	drawCard(area, "", func(width, _ int) (lines []canvas.Line) {
		for i, sentence := range s.study.Summary().Value {
			if i > 0 && area.H > 16 {
				lines = append(lines, nil)
			}
			lead := reply.Verdict(area.Canvas, sentence.Supported)
			for _, line := range area.Wrap(width-2, 4, area.Plain().Text(s.study.Shorten(sentence.Text))) {
				lines, lead = append(lines, append(canvas.Line{lead, canvas.Gap(1)}, line...)), canvas.Gap(1)
			}
		}
		return lines
	})
}

// quote is one reply, under the name of its culture.
type quote struct {
	words
	study *shown.Study
	id    sample.ID
	slot  task.Slot[engine.Hits]
}

func (q *quote) Draw(area canvas.Area) {
	view := q.study.Live
	q.slot.Want(&q.study.UI.Tasks, "", q.study.Version, func(ctx context.Context) (engine.Hits, error) {
		hits, err := view.Search(ctx, engine.Query{IDs: []sample.ID{q.id}})
		if err == nil && len(hits.Page) == 0 {
			err = missing{what: "reply " + string(q.id)}
		}
		return hits, err
	})
	if len(q.slot.Value.Page) == 0 {
		widget.Pending(area, q.slot.Err)
		return
	}
	s := &q.slot.Value.Page[0].Sample
	drawCard(area, q.study.Shorten(s.Facets.String()), func(width, height int) []canvas.Line {
		return area.Wrap(width, height, reply.Marked(area.Canvas, s, "")...)
	})
}

// examples is each culture's commonest image, in a reply of its own.
type examples struct {
	words
	study *shown.Study
	where sample.Facets
	board arrivals.Board
}

func (e *examples) Actions() []ui.Action {
	return []ui.Action{ui.Bind("enter", "read the replies", func() { e.study.UI.Post(ui.Read{Query: engine.Query{Where: e.where, Fold: true}}) }).Hinted("read")}
}

func (e *examples) Draw(area canvas.Area) {
	e.board.Load(e.study, e.where)
	e.board.Draw(area, false)
}

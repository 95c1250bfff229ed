package present

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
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

// card is a body of a few lines in a frame.
type card interface {
	lay(c *canvas.Canvas, width, height int) (title string, lines []canvas.Line)
}

// drawCard sets a headline and its card together in the middle of an area.
func drawCard(area canvas.Area, headline, text string, body card) {
	width, air := min(area.W, readableW), min(area.H/16, 1)
	head := append(headlineLines(area, headline, text), make([]canvas.Line, air)...)
	title, lines := body.lay(area.Canvas, width-4-4*air, area.H-len(head)-2-2*air)
	below := append(headlineLines(area, "", text), nil)
	if poster := posterLines(area.Sub(0, 0, area.W, area.H-len(below)-len(lines)-4), headline); poster != nil {
		head = slices.Concat(poster, below)
	}
	area = area.Centered(area.W, len(head)+len(lines)+2+2*air).LinesCentered(head)
	widget.Frame(area.Centered(width, area.H), title, false).Inset(2*air, air).Lines(lines)
}

type prompt struct {
	words
	study *shown.Study
}

func (p prompt) lay(c *canvas.Canvas, width, height int) (string, []canvas.Line) {
	texts := p.study.Intro().Example
	for i, spaced := len(texts)-1, height >= 2*len(texts)+2; i > 0 && spaced; i-- {
		texts = slices.Insert(slices.Clone(texts), i, figure.Line{Text: " "})
	}
	return "", chart.Fitted(c, texts, width, height)
}

type summary struct {
	words
	study *shown.Study
}

func (s summary) lay(c *canvas.Canvas, width, height int) (_ string, lines []canvas.Line) {
	for i, sentence := range s.study.Summary().Value {
		if i > 0 && height > 10 {
			lines = append(lines, nil)
		}
		lead := reply.Verdict(c, sentence.Supported)
		for _, line := range c.Wrap(width-2, 4, c.Plain().Text(s.study.Shorten(sentence.Text))) {
			lines, lead = append(lines, append(canvas.Line{lead, canvas.Gap(1)}, line...)), canvas.Gap(1)
		}
	}
	return "", lines
}

// quote is one reply, under the name of its culture.
type quote struct {
	words
	study *shown.Study
	id    sample.ID
	slot  task.Slot[views.Hits]
}

func (q *quote) lay(c *canvas.Canvas, width, height int) (string, []canvas.Line) {
	view := q.study.Live
	q.slot.Want(&q.study.UI.Tasks, "", q.study.Version, func(ctx context.Context) (views.Hits, error) {
		hits, err := view.Search(ctx, engine.Query{IDs: []sample.ID{q.id}})
		if err == nil && len(hits.Page) == 0 {
			err = missing{what: "reply " + string(q.id)}
		}
		return hits, err
	})
	switch {
	case q.slot.Err != nil:
		return "", c.Wrap(width, height, c.Bad().Text(q.slot.Err.Error()))
	case len(q.slot.Value.Page) == 0:
		return "", c.Wrap(width, 1, c.Muted().Text("working…"))
	}
	hit := &q.slot.Value.Page[0]
	subject := c.Wrap(width, 2, c.Muted().Text(hit.Subject))
	return q.study.Shorten(hit.Facets.String()), append(subject, c.Wrap(width, height, reply.Marked(c, &hit.Sample, "")...)...)
}

// examples is each culture's commonest image, in a reply of its own.
type examples struct {
	words
	study *shown.Study
	where sample.Facets
	board arrivals.Board
}

func (e *examples) Actions() []ui.Action {
	read := func() { e.study.UI.Post(ui.Read{Query: engine.Query{Where: e.where, Fold: true}}) }
	return []ui.Action{ui.Bind("enter", "read the replies", read).Hinted("read")}
}

func (e *examples) Draw(area canvas.Area) {
	e.board.Load(e.study, e.where)
	e.board.Draw(area, false)
}

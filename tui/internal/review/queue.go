package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// queue shows samples in a shuffled order, without their model or anyone else's marks.
type queue struct {
	*Reviewer
	study *shown.Study
	// query is the filter that the queue follows, and filter says it in words.
	query  engine.Query
	filter string
	order  task.Slot[marks.Queue]
	// owner is the reviewer whose queue it is, at the place in it, and labelled what they have done there.
	owner    string
	at       int
	pager    widget.Pager
	labelled map[sample.ID]bool
	// cards holds the samples around that place, so that a quick reviewer never waits.
	cards task.Slot[map[sample.ID]*card]
}

type card struct {
	sample.Sample
	background []figure.Line
}

// OpenQueue enters the blind queue of the samples that a query selects, from all models.
func OpenQueue(r *Reviewer, query engine.Query) {
	query = engine.Query{
		Where: slices.DeleteFunc(slices.Clone(query.Where), func(f sample.Facet) bool { return f.Name == sample.Model }),
		IDs:   query.IDs, Text: query.Text, Image: query.Image, Domain: query.Domain, Label: query.Label,
	}
	r.named(func() {
		r.store.Study.EndReplay()
		blind := &queue{Reviewer: r, study: r.store.Study, query: query, filter: inWords(r.store.Study, &query)}
		r.ui.Post(ui.Enter{Screen: blind, Frame: ui.Blind})
	})
}

func (q *queue) About() ui.About {
	return ui.About{Title: "Blind queue", Paragraphs: []string{
		"The replies are shuffled, and their model and other people's marks are hidden. " +
			"Leave at any time: the queue goes on from your first unlabelled reply.",
		"Every reviewer gets the same order, so two who each label the first fifty can be compared.",
	}}
}

func (q *queue) waiting() []sample.ID {
	if !q.order.Holds(q.name) {
		return nil
	}
	return q.order.Value.Waiting
}

func (q *queue) current() *card {
	if waiting := q.waiting(); q.at < len(waiting) {
		return q.cards.Value[waiting[q.at]]
	}
	return nil
}

func (q *queue) move(by int) {
	q.at = max(min(q.at+by, len(q.waiting())), 0)
	q.pager.GotoTop()
}

func (q *queue) markKeys() []ui.Action {
	var inSight *sample.Sample
	if c := q.current(); c != nil {
		inSight = &c.Sample
	}
	next := func() {
		q.labelled[inSight.ID] = true
		q.move(1)
	}
	return q.Reviewer.markKeys(inSight, cmp.Or(q.order.Value.Basis, sample.Blind), next, q.returnTo)
}

func (q *queue) Actions() []ui.Action {
	return append(unhinted(q.markKeys()),
		ui.BindSteps("right space", "left", "←→", "go back, or skip this reply", q.move).Hinted("skip"),
		q.pager.Action(),
		ui.Bind("=", "leave, and see whether the reviewers agree", func() { q.ui.Post(ui.Leave{}, ui.ShowPane("agreement")) }).Hinted("agreement"),
	)
}

func (q *queue) returnTo(id sample.ID) {
	waiting := q.waiting()
	if i := slices.Index(waiting[:min(q.at+1, len(waiting))], id); i >= 0 {
		q.move(i - q.at)
	}
}

func (q *queue) load() {
	const step = 8
	view, name := q.study.Live, q.name
	if q.owner != name {
		q.owner, q.at, q.labelled = name, 0, map[sample.ID]bool{}
	}
	if q.ui.Writes.Empty() || q.order.Holds(name) {
		q.order.Want(&q.ui.Tasks, name, 0, func(ctx context.Context) (marks.Queue, error) {
			return marks.BlindQueue(ctx, view, name, q.query)
		})
	}
	waiting := q.waiting()
	first := max(q.at/step-1, 0) * step
	near := waiting[min(first, len(waiting)):min(first+5*step, len(waiting))]
	q.cards.Want(&q.ui.Tasks, fmt.Sprint(name, first, len(near)), q.study.Version, func(ctx context.Context) (map[sample.ID]*card, error) {
		cards := map[sample.ID]*card{}
		for _, id := range near {
			s, err := view.Sample(ctx, id)
			if err != nil {
				return nil, err
			}
			background, err := marks.Background(ctx, view, id)
			if err != nil {
				return nil, err
			}
			if hidden := marks.Anonymous(view, s.Reply.Text); hidden != s.Reply.Text {
				s.Reply.Text, s.Text, s.Span, s.Readings = hidden, marks.Anonymous(view, s.Text), sample.Span{}, nil
			}
			cards[id] = &card{s, background}
		}
		return cards, nil
	})
	// The store has the last word, after an undo or a write that failed.
	if q.ui.Writes.Empty() && q.cards.Current(q.study.Version) {
		for id, c := range q.cards.Value {
			own := c.Mark(q.owner, sample.Label)
			if q.labelled[id] = true; own.Value == "" || !own.Basis.Covers(q.order.Value.Basis) {
				delete(q.labelled, id)
			}
		}
	}
}

func (q *queue) Draw(area canvas.Area) {
	q.load()
	header, area := area.Top(1)
	const readableW, readableH = 100, 22
	area = q.drawMarkKeys(area.Centered(min(area.W, readableW), min(area.H, readableH)), q.markKeys())
	header = widget.Badge(header.Inset(1, 0), "BLIND QUEUE", header.Accent())
	if q.filter != "" {
		_, header = header.Left(header.Print(0, 0, header.Clip(header.W/3, header.Plain().Text(q.filter))...) + 2)
	}
	if !q.order.Holds(q.owner) || q.order.Err != nil {
		widget.Pending(area, q.order.Err)
		return
	}
	done, total := q.order.Value.Done+len(q.labelled), q.order.Value.Done+len(q.waiting())
	widget.Progress(header, done, total, header.Muted().Text("labelled by "+q.owner))
	switch c := q.current(); {
	case c != nil:
		q.drawCard(area, c)
	case q.at < len(q.waiting()):
		widget.Pending(area, q.cards.Err)
	case done < total:
		area.Notice(area.Plain().Text("That was the last. The " + plain.Integer(total-done) + " that you skipped come first next time."))
	default:
		area.Notice(area.Good().Text("✓ "), area.Plain().Text("Nothing is left to label."))
	}
}

func (q *queue) drawCard(area canvas.Area, c *card) {
	inside := widget.Frame(area, reply.Place(q.study, c.Facets, nil), true).Inset(area.W/40, min(area.H/12, 1))
	own := c.Sample
	own.Marks = slices.DeleteFunc(slices.Clone(own.Marks), func(m sample.Mark) bool { return !m.IsBy(q.owner) })
	own.Reply.Thinking = ""
	rubric := marks.Rubric(q.study.Live, c.Facets)
	lines := inside.Wrap(inside.W, 3, area.Plain().With(canvas.Bold).Text(rubric.Question))
	if meanings := definitionLines(inside, rubric); len(meanings) <= inside.H/2 {
		var foot canvas.Area
		foot, inside = inside.Bottom(len(meanings))
		foot.Lines(meanings)
	}
	for _, text := range slices.Concat(c.background, replyLines(&own, reply.Words{}), markLines(&own), promptLines(&own)) {
		if inside.H >= 12 {
			lines = append(lines, nil)
		}
		text.Label = fmt.Sprintf("%-10s", text.Label)
		lines = append(lines, chart.Labelled(area.Canvas, []figure.Line{text}, inside.W-1, mostLines)...)
	}
	q.pager.Draw(inside, lines)
}

func definitionLines(area canvas.Area, rubric sample.Rubric) (lines []canvas.Line) {
	width := 0
	for _, d := range rubric.Labels {
		width = max(width, area.Width(canvas.Span{Text: d.Label}))
	}
	var labels []string
	for _, d := range rubric.Labels {
		labels = append(labels, d.Label)
		lead := area.Column(width, area.Label(labels, d.Label).Text(d.Label))
		for _, line := range area.Wrap(area.W-area.Width(lead...), 3*min(len(d.Meaning), 1), area.Muted().Text(d.Meaning)) {
			lines, lead = append(lines, append(lead, line...)), canvas.Line{canvas.Gap(area.Width(lead...))}
		}
	}
	return lines
}

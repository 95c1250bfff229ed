package overview

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// sentences is the overview's list of what the model said in the selected cell, the most repeated first.
type sentences struct {
	ui     *ui.Context
	study  *shown.Study
	where  sample.Facets
	slot   task.Slot[cellReplies]
	scroll canvas.Scroll
	// digest is a pane whose first entries head the list, such as the cell's tropes. It may be nil.
	digest  *pane.Pane
	entries []figure.Entry
	// elsewhere fills an empty cell's room.
	elsewhere reply.Feed
}

type cellReplies struct {
	engine.Hits
	title string
}

func (s *sentences) Actions() []ui.Action {
	total := len(s.entries) + len(s.slot.Value.Page)
	return []ui.Action{
		ui.Bind("enter", "read this reply whole", s.open).Hinted("read").When(total > 0),
		ui.UpAndDown("move", func(dy int) { s.scroll.Move(dy, total) }),
	}
}

func (s *sentences) open() {
	if i := s.scroll.Cursor; i < len(s.entries) {
		s.ui.Post(pane.Read(chart.PickOf(&s.entries[i])))
	} else if page := s.slot.Value.Page; i-len(s.entries) < len(page) {
		s.ui.Post(ui.Read{Query: engine.Query{Where: s.where, Fold: true}, At: page[i-len(s.entries)].ID})
	}
}

func (s *sentences) draw(area canvas.Area, where sample.Facets, focused bool, focus func()) {
	const most = 200
	if !slices.Equal(where, s.where) {
		s.where, s.scroll = where, canvas.Scroll{}
	}
	view, key, title := s.study.View(), s.study.Key()+fmt.Sprint(where), cmp.Or(reply.Place(where, nil), "Replies")
	s.slot.Want(&s.ui.Tasks, key, s.study.Version, func(ctx context.Context) (cellReplies, error) {
		hits, err := view.Search(ctx, engine.Query{Where: where, Fold: true, Limit: most})
		slices.SortStableFunc(hits.Page, func(a, b engine.Hit) int { return len(b.Folded) - len(a.Folded) })
		return cellReplies{hits, title + " · " + reply.Count(hits)}, err
	})
	area.OnClick(focus)
	if s.entries = nil; s.digest != nil {
		if s.digest.Load(); !s.digest.Late && s.digest.Figure != nil && s.digest.Figure.List != nil {
			entries := s.digest.Figure.List.Entries
			s.entries = entries[:min(len(entries), max(area.H/8, 1))]
		}
	}
	if s.slot.Late(key) || s.slot.Err != nil {
		widget.Pending(widget.Frame(area, title, focused), s.slot.Err)
		return
	}
	hits := s.slot.Value
	inside := widget.Frame(area, hits.title, focused)
	if tally, _ := s.study.Tally(); len(hits.Page) == 0 && tally.Replied() > 0 && s.study.Replay == nil {
		s.elsewhere.Draw(s.study, inside.Lines([]canvas.Line{{area.Muted().Text("None here yet. From other cells:")}}))
	} else if len(hits.Page) == 0 {
		inside.Notice(area.Muted().Text("No replies yet."))
	}
	widget.Rows{
		Scroll: &s.scroll, Total: len(s.entries) + len(hits.Page), Focused: focused, Clicked: focus, Open: s.open,
		Row: func(i int) (canvas.Span, []canvas.Line) {
			width, limit := inside.W-widget.RowMargin, min(max(inside.H/3, 1), 3)
			if i < len(s.entries) {
				return area.Series(1).Text("◆"), entryLines(area.Canvas, &s.entries[i], width, limit)
			}
			hit := &hits.Page[i-len(s.entries)]
			return reply.Margin(area.Canvas, &hit.Sample), area.Wrap(width, limit, reply.Summary(area.Canvas, hit)...)
		},
	}.Draw(inside)
}

func entryLines(c *canvas.Canvas, entry *figure.Entry, width, limit int) []canvas.Line {
	lines := []canvas.Line{{c.Series(1).With(canvas.Bold).Text(entry.Title)}}
	if len(entry.Lines) > 0 {
		text := entry.Lines[0]
		lines = append(lines, c.Wrap(width, limit, chart.Emphasise(c, text.Text, c.Plain(), text.Marked...)...)...)
	}
	return lines
}

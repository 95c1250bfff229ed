package overview

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// sentences lists what the model said in the selected cell: its commonest images, and then its replies.
type sentences struct {
	ui     *ui.Context
	study  *shown.Study
	query  engine.Query
	slot   task.Slot[cellReplies]
	scroll canvas.Scroll
	// digest is the pane whose first entries head the list. It may be nil.
	digest  *pane.Pane
	entries []figure.Entry
	// replies are the cell's, less those that an entry quotes.
	replies []views.Hit
	// elsewhere fills an empty cell's room.
	elsewhere reply.Feed
}

// quoteRows is the height, border included, up to which the list is one sentence with the commonest image.
const quoteRows = 5

type cellReplies struct {
	views.Hits
	title string
}

// current returns the entry or the reply under the cursor.
func (s *sentences) current() (*figure.Entry, *views.Hit) {
	switch i, page := s.scroll.Cursor, s.replies; {
	case i < len(s.entries):
		return &s.entries[i], nil
	case i-len(s.entries) < len(page):
		return nil, &page[i-len(s.entries)]
	}
	return nil, nil
}

func (s *sentences) Actions() []ui.Action {
	entry, hit := s.current()
	actions := []ui.Action{
		ui.Bind("enter", "read this reply whole", s.open).Hinted("read").When(entry != nil || hit != nil),
		ui.UpAndDown("move", func(dy int) { s.scroll.Move(dy, len(s.entries)+len(s.replies)) }),
	}
	switch {
	case hit != nil:
		return append(actions, reply.Actions(s.study, &hit.Sample, "e")...)
	case entry != nil && len(entry.Lines) > 0:
		lens := cmp.Or(shown.LensOf(entry.Where), shown.Lens{Text: entry.Label})
		return append(actions,
			ui.Bind("e", "show everywhere that this is used", func() { s.study.Lens = lens }).Hinted("everywhere").When(lens.On()),
			ui.Bind("y Y", "copy the reply", func() { s.ui.Copy("the reply", plain.Text(entry.Lines[0].Text)) }).Hinted("copy"))
	}
	return actions
}

func (s *sentences) open() {
	if entry, hit := s.current(); entry != nil {
		s.ui.Post(pane.Read(chart.PickOf(entry)))
	} else if hit != nil {
		s.ui.Post(ui.Read{Query: s.query, At: hit.ID})
	}
}

func (s *sentences) load(where sample.Facets, room int) (title string, late bool) {
	const most = 200
	query := s.study.Lens.Narrow(engine.Query{Where: where, Fold: true})
	view, key := s.study.View(), s.study.Key(query)
	if key != s.study.Key(s.query) {
		s.query, s.scroll = query, canvas.Scroll{}
	}
	title = cmp.Or(strings.Replace(reply.Place(s.study, where, nil), "× Default", "× Default (no culture)", 1), "Replies")
	if s.entries = nil; s.study.Lens.On() {
		title += " · " + s.study.Lens.String()
	} else if s.digest != nil {
		if s.digest.Load(); !s.digest.Late && s.digest.Figure != nil && s.digest.Figure.List != nil {
			s.entries = s.digest.Figure.List.Entries
			s.entries = s.entries[:min(len(s.entries), max(room/5, 2))]
		}
	}
	s.slot.Want(&s.ui.Tasks, key, s.study.Version, func(ctx context.Context) (cellReplies, error) {
		query.Limit = most
		hits, err := view.Search(ctx, query)
		slices.SortStableFunc(hits.Page, func(a, b views.Hit) int { return len(b.Folded) - len(a.Folded) })
		return cellReplies{hits, title + " · " + reply.Count(hits)}, err
	})
	s.entries, s.replies = withoutRepeats(s.entries, s.slot.Value.Page)
	return title, s.slot.Late(key)
}

// withoutRepeats shows each sentence once, under the first entry that quotes it.
func withoutRepeats(entries []figure.Entry, replies []views.Hit) ([]figure.Entry, []views.Hit) {
	entries = slices.Clone(entries)
	var quoted []string
	for i, entry := range entries {
		if len(entry.Lines) == 0 {
			continue
		}
		if text := strings.TrimRight(entry.Lines[0].Text, " …"); slices.Contains(quoted, text) {
			entries[i].Lines = nil
		} else if text != "" {
			quoted = append(quoted, text)
		}
	}
	return entries, slices.DeleteFunc(slices.Clone(replies), func(hit views.Hit) bool {
		return slices.ContainsFunc(quoted, func(text string) bool { return strings.HasPrefix(hit.Text, text) })
	})
}

func (s *sentences) draw(area canvas.Area, where sample.Facets, focused bool, focus func()) {
	area.OnClick(focus)
	title, late := s.load(where, area.H)
	if late || s.slot.Err != nil {
		widget.Pending(widget.Frame(area, title, focused), s.slot.Err)
		return
	}
	hits := s.slot.Value
	if area.H <= quoteRows && len(s.entries) > 0 && s.entries[0].Count > 0 && !focused {
		top, inside := &s.entries[0], area.Inset(2, 1)
		heading := fmt.Sprintf("%s · %s in %d of %d", title, cmp.Or(top.Label, top.Title), top.Count, top.N)
		widget.Frame(area, heading, false).Lines(quotation(area.Canvas, top, inside.W, inside.H))
		return
	}
	inside := widget.Frame(area, hits.title, focused)
	switch tally, _ := s.study.Tally(); {
	case len(hits.Page)+len(s.entries) > 0:
	case s.study.Lens.On():
		inside.Notice(area.Muted().Text("None in this cell."))
	case tally.Replied() > 0 && s.study.Replay == nil:
		s.elsewhere.Draw(s.study, inside.Lines([]canvas.Line{{area.Muted().Text("None here yet. From other cells:")}}))
	default:
		inside.Notice(area.Muted().Text("No replies yet."))
	}
	ink, words := area.Culture(where.Get(sample.Culture), area.Accent()), reply.NewWords(s.query.Text)
	width, limit := inside.W-widget.RowMargin, min(max(inside.H/3, 2), 4)
	widget.Rows{
		Scroll: &s.scroll, Total: len(s.entries) + len(s.replies), Focused: focused, Clicked: focus, Open: s.open,
		Row: func(i int) (canvas.Span, []canvas.Line) {
			if i < len(s.entries) {
				return ink.Text("◆"), entryLines(area.Canvas, &s.entries[i], ink, widestName(area.Canvas, s.entries), width, limit)
			}
			hit := &s.replies[i-len(s.entries)]
			return reply.Margin(area.Canvas, &hit.Sample), reply.Answer(area.Canvas, hit, words, width, limit)
		},
	}.Draw(inside)
}

func widestName(c *canvas.Canvas, entries []figure.Entry) (width int) {
	for i := range entries {
		width = max(width, c.Width(canvas.Span{Text: cmp.Or(entries[i].Label, entries[i].Title)}))
	}
	return width
}

func entryLines(c *canvas.Canvas, entry *figure.Entry, ink canvas.Style, namesW, width, limit int) []canvas.Line {
	const leastName, countW = 15, 14
	head := canvas.Line{ink.With(canvas.Bold).Text(entry.Title)}
	if name := cmp.Or(entry.Label, entry.Title); entry.Count > 0 {
		nameW := max(leastName, min(namesW, width-countW-2))
		head = slices.Concat(c.Column(nameW, ink.With(canvas.Bold).Text(name)),
			widget.Meter(c, min(max(width-nameW-countW, 1), 30), float64(entry.Count)/float64(entry.N), ink),
			canvas.Line{c.Plain().With(canvas.Bold).Text(" " + plain.Integer(entry.Count)), c.Muted().Text(" of " + plain.Integer(entry.N))})
	}
	lines := []canvas.Line{head}
	for _, line := range entry.Lines[min(len(entry.Lines), 1):] {
		lines = append(lines, c.Clip(width, c.Muted().Text(line.Label+": "), c.Plain().Text(line.Text)))
	}
	return append(lines, quotation(c, entry, width, limit)...)
}

func quotation(c *canvas.Canvas, entry *figure.Entry, width, limit int) []canvas.Line {
	if len(entry.Lines) == 0 {
		return nil
	}
	text, marked := sample.Unformatted(entry.Lines[0].Text, entry.Lines[0].Marked)
	return c.Wrap(width, limit, chart.Emphasise(c, strings.ReplaceAll(text, "\n", " "), c.Plain(), marked...)...)
}

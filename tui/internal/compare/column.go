package compare

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// column is one side of a comparison.
type column struct {
	side *figure.Side
	// entries are those in sight: so many images, and then the words.
	entries []figure.Entry
	images  int
	// imageRows and wordRows are the room for each, which the other side may need.
	imageRows, wordRows int
	replies             task.Slot[views.Hits]
}

func (c *column) fill(side *figure.Side, imageRows, wordRows int) {
	c.side, c.imageRows, c.wordRows, c.images = side, imageRows, wordRows, min(len(side.Images), imageRows)
	c.entries = slices.Concat(side.Images[:c.images], side.Words[:min(len(side.Words), wordRows)])
}

// at returns a row's entry, or nil, and the query for its replies.
func (c *column) at(row int) (*figure.Entry, engine.Query) {
	if c.side == nil {
		return nil, engine.Query{}
	}
	query := engine.Query{Where: c.side.Where, Fold: true}
	switch {
	case row >= len(c.entries):
		return nil, query
	case row < c.images:
		query.Image = c.entries[row].Label
	default:
		query.Text = c.entries[row].Label
	}
	return &c.entries[row], query
}

// draw shows the replies of the cursor's row on both sides, so that like stands beside like.
func (c *column) draw(study *shown.Study, area canvas.Area, cursor int, focused bool, point func(row int), open func()) {
	ink := area.Culture(c.side.Where.Get(sample.Culture), area.Accent())
	inside := widget.Frame(area, "", focused && !area.Quiet)
	name := canvas.Badge(ink.FG).Text(" " + chart.CultureName(c.side.Title) + " ")
	count := area.Muted().Text(" " + plain.Count(c.side.Tally.Replied(), "reply") + " ")
	area.Sub(1, 0, area.W-2, 1).Print(0, 0, name, count)
	if why := c.side.Tally.WhyLeftOut(); len(why) > 0 {
		area.Sub(2, area.H-1, area.W-4, 1).Print(0, 0, area.Warning().Text(" left out: "+strings.Join(why, ", ")+" "))
	}
	air := min(area.H/24, 1)
	section := func(title string, first, end, rows int) {
		if rows == 0 {
			return
		}
		list := inside.Lines([]canvas.Line{{area.Muted().Text(title)}})
		if _, inside = list.Top(rows + air); first == end {
			list.Print(0, 0, area.Muted().Text("none"))
		}
		for i := first; i < end; i++ {
			row := list.Row(i - first)
			if row.Print(0, 0, chart.CountLine(area.Canvas, &c.entries[i], ink, row.W)...); focused && i == cursor {
				row.Select()
			}
			row.On(canvas.Zone{Click: func(int, int) { point(i) }, DoubleClick: open})
		}
	}
	section("Commonest images", 0, c.images, c.imageRows)
	section("Words that set it apart", c.images, len(c.entries), c.wordRows)
	c.drawReplies(study, inside, min(cursor, max(len(c.entries)-1, 0)))
}

func (c *column) drawReplies(study *shown.Study, area canvas.Area, row int) {
	const most = 20
	view := study.View()
	entry, query := c.at(row)
	query.Limit, query.Status = most, sample.OK
	key := study.Key(query)
	c.replies.Want(&study.UI.Tasks, key, study.Version, func(ctx context.Context) (views.Hits, error) { return view.Search(ctx, query) })
	title := "Replies"
	if entry != nil {
		title += " with " + reply.Quoted(entry.Label)
	}
	area = area.Lines([]canvas.Line{{area.Muted().Text(title)}})
	if c.replies.Late(key) || c.replies.Err != nil {
		widget.Pending(area, c.replies.Err)
		return
	}
	words, limit := reply.NewWords(query.Text), min(area.H, 5)
	words.Image = query.Image
	for i := range c.replies.Value.Page {
		lines := area.Wrap(area.W-2, limit, reply.Summary(area.Canvas, &c.replies.Value.Page[i], words, (area.W-2)*limit)...)
		if len(lines) > area.H {
			return
		}
		area.Print(0, 0, area.Muted().Text("·"))
		area.Sub(2, 0, area.W, area.H).Lines(lines)
		_, area = area.Top(len(lines))
	}
}

// Package compare sets two parts of a study side by side: their images, the words that set them
// apart, the test, and the sentences.
package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

type screen struct {
	study *shown.Study
	ui.Compare
	slot    task.Slot[*figure.Comparison]
	columns [2]column
	// side is the column that has the cursor, and row its place among that column's entries.
	side, row int
}

// New compares two parts of the study on screen.
func New(s *shown.Study, c ui.Compare) ui.Screen { return &screen{study: s, Compare: c} }

func (s *screen) About() ui.About {
	about := ui.About{Title: "Compare", Cursor: s.pick().InWords(), Paragraphs: []string{
		"Each side has its commonest images, the words that it uses more than the other, and the replies of the row under the cursor.",
		"The verdict rests on the overlap of the two sides' images: 1 if they use the same ones as often, and 0 if they share none. " +
			"A word without a star may owe its place to chance.",
	}}
	if c := s.slot.Value; c != nil {
		about.Paragraphs = append(about.Paragraphs, c.Test.Evidence())
	}
	return about
}

// current returns the entry under the cursor, or nil, and the query for its replies.
func (s *screen) current() (*figure.Entry, engine.Query) { return s.columns[s.side].at(s.row) }

func (s *screen) pick() chart.Pick {
	if entry, _ := s.current(); entry != nil {
		return chart.PickOf(entry)
	}
	return chart.Pick{}
}

func (s *screen) move(dx, dy int) {
	s.side = min(max(s.side+dx, 0), 1)
	s.row = max(min(s.row+dy, len(s.columns[s.side].entries)-1), 0)
}

func (s *screen) read() {
	_, query := s.current()
	s.study.UI.Post(ui.Read{Query: query})
}

func (s *screen) Actions() []ui.Action {
	entry, query := s.current()
	link, ready := s.study.UI, s.slot.Value != nil
	return []ui.Action{
		ui.Bind("enter", "read the replies behind the cursor", s.read).Hinted("read").When(ready),
		ui.Arrows("move", s.move).Hinted("move").When(ready),
		ui.Bind("tab shift+tab", "go to the other side", func() { s.move(1-2*s.side, 0) }).When(ready),
		ui.Bind("e", "show everywhere that this is used", func() {
			s.study.Lens = shown.Lens{Image: query.Image, Text: query.Text}
			link.Post(ui.Press("1"))
		}).Hinted("everywhere").When(entry != nil),
		ui.Bind("y Y", "copy the comparison as a table", func() { link.Copy("the comparison", table(s.slot.Value)) }).Hinted("copy").When(ready),
		ui.Bind("*", "add this view to your talk", func() {
			link.Post(talk.Slide{Title: s.title(), Where: talk.PlaceOf(s.A), Against: talk.PlaceOf(s.B)})
		}).Hinted("to talk").When(ready),
	}
}

// title names the two sides, after what they have in common.
func (s *screen) title() string {
	sides := &s.slot.Value.Sides
	shared := slices.DeleteFunc(slices.Clone(s.A), func(f sample.Facet) bool { return !slices.Contains(s.B, f) })
	both := chart.CultureName(sides[0].Title) + " against " + chart.CultureName(sides[1].Title)
	return strings.TrimPrefix(reply.Place(s.study, shared, nil)+": "+both, ": ")
}

// table is both sides' images and words, as a spreadsheet takes them.
func table(c *figure.Comparison) string {
	var text strings.Builder
	for _, side := range c.Sides {
		for i, entries := range [][]figure.Entry{side.Images, side.Words} {
			title := fmt.Sprintf("%s: %s", [...]string{"Images", "Telling words"}[i], side.Title)
			text.WriteString(report.FigureText(&figure.Figure{Title: title, List: &figure.List{Entries: entries}}) + "\n")
		}
	}
	return text.String() + plain.Line(c.Test.Text+" "+c.Test.Evidence())
}

func (s *screen) Draw(area canvas.Area) {
	view, a, b := s.study.View(), s.A, s.B
	s.slot.Want(&s.study.UI.Tasks, s.study.Key(), s.study.Version, func(ctx context.Context) (*figure.Comparison, error) {
		return view.Compare(ctx, a, b)
	})
	c := s.slot.Value
	if c == nil {
		widget.Pending(area, s.slot.Err)
		return
	}
	area = s.drawTest(area, c)
	if !area.Quiet {
		var reading canvas.Area
		reading, area = area.Bottom(min(area.H/12, 1))
		defer func() { reading.Inset(1, 0).Print(0, 0, s.pick().Readout(area.Canvas)...) }()
	}
	// Both sides have as many rows of each kind, so that they can be read across.
	room := min(max((area.H-4)*3/10, 1), 8)
	images := min(max(len(c.Sides[0].Images), len(c.Sides[1].Images)), room)
	words := min(max(len(c.Sides[0].Words), len(c.Sides[1].Words)), room-min(room/3, 1))
	for i := range s.columns {
		s.columns[i].fill(&c.Sides[i], images, words)
	}
	s.move(0, 0)
	for i := range s.columns {
		half := area.Sub(i*(area.W/2), 0, (area.W+i)/2, area.H)
		s.columns[i].draw(s.study, half, s.row, i == s.side, func(row int) { s.side, s.row = i, row }, s.read)
	}
}

// drawTest puts the verdict above the columns, and returns the room below it.
func (s *screen) drawTest(area canvas.Area, c *figure.Comparison) canvas.Area {
	if area.H < 10 {
		return area
	}
	text := area.Inset(1, 0)
	var lines []canvas.Line
	if !area.Quiet {
		heading := area.Accent().With(canvas.Bold).Text(s.study.Shorten(s.title()))
		lines = append(lines, canvas.Line{heading, area.Muted().Text("  " + s.study.Shorten(s.From))})
	}
	if c.Test.Text != "" {
		lines = slices.Concat(lines,
			text.Wrap(text.W, 2, reply.Verdict(area.Canvas, c.Test.Supported), area.Plain().With(canvas.Bold).Text(" "+c.Test.Text)),
			text.Wrap(text.W, 1, area.Muted().Text("  "+c.Test.Evidence())))
	}
	text.Lines(lines)
	_, rest := area.Top(len(lines))
	return rest
}

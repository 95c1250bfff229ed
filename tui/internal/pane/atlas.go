package pane

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

func atlasActions(p *Pane, m *chart.Atlas) []ui.Action {
	goTo := func() {
		before := m.Name()
		p.ui.Post(dialog.Bar("go to", "the name of a country", func(typed string) {
			// A run may have replaced the chart since the bar opened.
			if now, ok := p.Chart.(*chart.Atlas); ok {
				now.GoTo(before)
				now.GoTo(now.Find(typed))
				p.moved()
			}
		}))
	}
	return []ui.Action{ui.Bind("g", "go to a country by typing its name", goTo).Hinted("country")}
}

// drawUnframed is for an atlas that shows whole only without its frame. The last rows read a reply.
func (p *Pane) drawUnframed(area canvas.Area, title string) {
	const mostReadingRows = 2
	area = area.Inset(1, 0)
	if title != "" {
		area.PrintCenter(0, area.Plain().With(canvas.Bold).Text(title))
		_, area = area.Top(1)
	}
	_, tall := p.Chart.Size()
	if notes := p.Notes(); len(notes) > 0 {
		area = drawNotes(area, []canvas.Line{{area.Warning().Text(noteText(notes[0], len(notes)))}})
	}
	if !area.Quiet {
		var reading canvas.Area
		reading, area = area.Bottom(min(max(area.H-tall, 1), mostReadingRows))
		reading.Lines(reading.Wrap(reading.W, reading.H, p.readoutWithReply(area.Canvas)...))
	}
	p.drawChart(area, func() {})
}

// readoutWithReply adds a reply to the cursor's reading: one with the tile's words, if there is one.
func (p *Pane) readoutWithReply(c *canvas.Canvas) canvas.Line {
	pick := p.Pick()
	line := pick.Readout(c)
	if !p.behind.load(p, pick) || len(p.behind.Value.Page) == 0 {
		return line
	}
	hits := p.behind.Value.Page
	hit := &hits[0]
	for i := range hits {
		if _, found := hits[i].Find(p.Figure.Atlas.Reading, pick.Label); found {
			hit = &hits[i]
			break
		}
	}
	const roomForReply = 100
	words := reply.NewWords(p.lens.Text)
	return append(append(line, canvas.Gap(2)), words.Excerpt(c, &hit.Sample, c.Plain(), roomForReply)...)
}

// litAtlas colours each tile by how many of its replies a lens picks out.
func litAtlas(lens shown.Lens, matches *views.Matches, a *figure.Atlas) *figure.Figure {
	found := matchesByCulture(matches)
	lit := &figure.Atlas{Absent: a.Absent, Scale: figure.Scale{Label: "replies with " + lens.String(), Max: 1}}
	for _, tile := range a.Tiles {
		n := found.within(tile.Where)
		tile.Datum = figure.Datum{Value: table.Undefined("in none of its replies"), Where: tile.Where, Unfinished: tile.Unfinished}
		if n > 0 {
			tile.Value = table.Num(float64(n))
		}
		lit.Tiles = append(lit.Tiles, tile)
		lit.Scale.Max = max(lit.Scale.Max, float64(n))
	}
	return &figure.Figure{
		Name:    "lens",
		Title:   litTitle(lens, lit),
		Caption: "Each tile counts its replies that have " + lens.String() + ".",
		Atlas:   lit,
	}
}

// litTitle speaks of the tiles that have a fifth of the highest count, so that stray uses do not blur where it belongs.
func litTitle(lens shown.Lens, lit *figure.Atlas) string {
	least := max(int(lit.Scale.Max/5), 1)
	spread := lit.Spread(func(t *figure.Tile) bool { return t.Value.Or(0) >= float64(least) })
	if least == 1 {
		return fmt.Sprintf("Replies have %s for %s", lens, spread)
	}
	return fmt.Sprintf("%d or more replies have %s for %s", least, lens, spread)
}

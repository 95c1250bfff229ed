package pane

import (
	"cmp"
	"fmt"

	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// Size is the room, border included, in which the whole chart shows.
func (p *Pane) Size() (width, height int) {
	if p.Chart == nil {
		return 0, 0
	}
	width, height = p.Chart.Size()
	return width + 4, height + 2
}

// Height is the least, border included, at which the whole chart shows at some width.
func (p *Pane) Height(width int) int {
	if grid, ok := p.Chart.(*chart.Heatmap); ok {
		return grid.Height(width-4) + 2
	}
	_, tall := p.Size()
	return tall
}

// DrawSmall draws the pane among others, less the notes that they have said. A click on it calls focus.
func (p *Pane) DrawSmall(area canvas.Area, focused bool, focus func(), said map[string]bool) {
	var notes []string
	for _, note := range p.Notes() {
		if !said[note] {
			notes, said[note] = append(notes, note), true
		}
	}
	// Notes that would crowd the chart out go on the border.
	if len(notes) > 0 && area.H < min(p.Height(area.W)+len(notes), 14) {
		p.drawChart(p.drawFrame(area, p.Heading(), focused, focus, noteText(notes[0], len(notes))), focus)
		return
	}
	inside := p.drawFrame(area, p.Heading(), focused, focus, "")
	p.drawChart(drawNotes(inside, noteLines(inside, notes)), focus)
}

// Notes are the figure's caveats.
func (p *Pane) Notes() []string {
	if p.Figure == nil {
		return nil
	}
	return p.Figure.Notes
}

// Draw shows the pane with its caption and the reading of its cursor.
func (p *Pane) Draw(area canvas.Area) { p.DrawUnder(area, "") }

// DrawUnder is [Pane.Draw] below a headline, which the frame does not repeat. It has more air, as on a slide.
func (p *Pane) DrawUnder(area canvas.Area, headline string) {
	const readingRows, leastBehind = 2, 6
	p.Load()
	title := p.Heading()
	if title == headline {
		title = ""
	}
	_, isAtlas := p.Chart.(*chart.Atlas)
	if isAtlas && area.H <= p.Height(area.W)+readingRows {
		p.drawUnframed(area, title)
		return
	}
	var caption []canvas.Line
	gap, repliesBelow := min(len(headline), 1), false
	notes := noteLines(area.Inset(2, 2), p.Notes())
	if inside := area.Inset(2, 1); p.Chart != nil && inside.H > 12 {
		// The caption gives way to a chart that then shows whole, but not to one that scrolls anyway.
		spare := area.H - p.Height(area.W) - len(notes) - readingRows
		_, isMap := p.Chart.(*chart.Scatter)
		if spare < 1 || isMap {
			spare = max(2, inside.H/12)
		}
		caption = inside.Wrap(inside.W, min(spare, 4), inside.Muted().Text(chart.Unbroken(p.Figure.Caption)))
		if len(caption) > 0 && !isMap && !isAtlas && spare > len(caption) {
			caption = append(caption, nil)
		}
		around := len(caption) + len(notes) + min(len(notes), 1) + readingRows
		_, chartRoom := inside.Top(around)
		if used := 2 + around + p.Chart.Tallest(chartRoom); area.H-used >= leastBehind+4*gap {
			var below canvas.Area
			area, below = area.Top(used)
			repliesBelow = true
			defer p.behind.draw(p, below, gap)
		}
	}
	inside := p.drawFrame(area, title, true, func() {}, "").Lines(caption)
	if area.Quiet {
		p.drawChart(drawNotes(inside, notes), func() {})
		return
	}
	reading, inside := inside.Bottom(min(area.H/5, readingRows))
	p.drawChart(drawNotes(inside, notes), func() {})
	readout := p.Pick().Readout(area.Canvas)
	if isAtlas && !repliesBelow {
		readout = p.readoutWithReply(area.Canvas)
	}
	lines := reading.Wrap(reading.W, reading.H, readout...)
	reading, _ = reading.Bottom(len(lines))
	reading.Lines(lines)
}

// drawFrame puts the pane's settings on its lower border, or else a note.
func (p *Pane) drawFrame(area canvas.Area, title string, focused bool, focus func(), note string) canvas.Area {
	area.OnClick(focus)
	inside := widget.Frame(area, title, focused)
	edge := area.Sub(1, area.H-1, area.W-2, 1)
	if p.Figure != nil && p.Late {
		edge, _ = edge.Left(edge.PrintRight(0, area.Muted().Text(" working… ")))
	} else if p.Figure != nil && p.Figure.Unsettled {
		edge, _ = edge.Left(edge.PrintRight(0, area.Muted().Text(" refining… ")))
	}
	if note != "" {
		edge.Print(0, 0, area.Warning().Text(" "+note+" "))
		return inside
	}
	if area.Quiet {
		return inside
	}
	x := 0
	for _, s := range p.settings() {
		spans := canvas.Line{area.Accent().Text(" " + s.key), area.Muted().Text(" " + s.name + ": "), area.Plain().Text(s.value + " ")}
		if !focused {
			spans = spans[1:]
		}
		if width := area.Width(spans...); x+width <= edge.W && (focused || s.key != optionsKey) {
			edge.Sub(x, 0, width, 1).OnClick(s.change)
			x = edge.Print(x, 0, spans...) + 1
		}
	}
	return inside
}

func (p *Pane) drawChart(area canvas.Area, focus func()) {
	switch {
	case p.slot.Err != nil || p.Figure == nil:
		widget.Pending(area, p.slot.Err)
	case p.Chart == nil:
		area.Notice(area.Muted().Text(cmp.Or(p.Figure.Empty, "Nothing to show yet.")))
	default:
		p.Chart.Draw(area)
		area.On(p.mouseZone(focus))
	}
	if p.Late && p.Figure != nil {
		area.Fade()
	}
}

func noteText(note string, of int) string {
	if of > 1 {
		return fmt.Sprintf("! 1 of %d notes (press ?): %s", of, note)
	}
	return "! " + note
}

// noteLines wraps caveats for the foot of an area. Those that find no room are counted; the help has them all.
func noteLines(area canvas.Area, notes []string) (lines []canvas.Line) {
	room := min(max(area.H/5, 1), area.H-2)
	for i, note := range notes[:min(len(notes), max(room, 0))] {
		text := area.Warning().Text(noteText(note, 1))
		if i == room-1 {
			text.Text = noteText(note, len(notes)-i)
		}
		lines = append(lines, area.Wrap(area.W, max(room-len(lines)-(len(notes)-1-i), 1), text)...)
	}
	return lines
}

// drawNotes puts lines at the foot of an area, and returns the rest.
func drawNotes(area canvas.Area, lines []canvas.Line) canvas.Area {
	foot, rest := area.Bottom(len(lines))
	foot.Lines(lines)
	return rest
}

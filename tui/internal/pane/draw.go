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

// DrawSmall draws the pane among others, less the notes that they have said. A click on it calls focus.
func (p *Pane) DrawSmall(area canvas.Area, focused bool, focus func(), said map[string]bool) {
	var notes []string
	for _, note := range p.Notes() {
		if !said[note] {
			notes, said[note] = append(notes, note), true
		}
	}
	// Notes that would crowd the chart out go on the border.
	if _, tall := p.Size(); len(notes) > 0 && area.H < min(tall+len(notes), 14) {
		p.drawChart(p.drawFrame(area, focused, focus, noteText(notes[0], len(notes))), focus)
		return
	}
	p.drawChart(drawNotes(p.drawFrame(area, focused, focus, ""), notes), focus)
}

// Notes are the figure's caveats.
func (p *Pane) Notes() []string {
	if p.Figure == nil {
		return nil
	}
	return p.Figure.Notes
}

// Draw shows the pane with its caption and the reading of its cursor.
func (p *Pane) Draw(area canvas.Area) {
	p.Load()
	inside := p.drawFrame(area, true, func() {}, "")
	_, tall := p.Size()
	if p.Chart != nil && inside.H > 12 {
		caption := inside.Wrap(inside.W, min(max(inside.H-tall-2, inside.H/12), 3), inside.Muted().Text(p.Figure.Caption))
		if _, isMap := p.Chart.(*chart.Scatter); len(caption) > 0 && !isMap && inside.H > tall+len(caption)+2 {
			caption = append(caption, nil)
		}
		inside = inside.Lines(caption)
	}
	reading, inside := inside.Bottom(min(inside.H/6, 2))
	p.drawChart(drawNotes(inside, p.Notes()), func() {})
	lines := reading.Wrap(reading.W, reading.H, p.Pick().Readout(area.Canvas)...)
	reading, _ = reading.Bottom(len(lines))
	reading.Lines(lines)
}

// drawFrame puts the pane's settings on its lower border, or else a note.
func (p *Pane) drawFrame(area canvas.Area, focused bool, focus func(), note string) canvas.Area {
	area.OnClick(focus)
	inside := widget.Frame(area, p.Heading(), focused)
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

// drawNotes puts caveats at the foot of an area, and returns the rest. Those that find no room
// are counted; the help has them all.
func drawNotes(area canvas.Area, notes []string) canvas.Area {
	room := min(max(area.H/5, 1), area.H-2)
	var lines []canvas.Line
	for i, note := range notes[:min(len(notes), max(room, 0))] {
		text := area.Warning().Text(noteText(note, 1))
		if i == room-1 {
			text.Text = noteText(note, len(notes)-i)
		}
		lines = append(lines, area.Wrap(area.W, max(room-len(lines)-(len(notes)-1-i), 1), text)...)
	}
	foot, rest := area.Bottom(len(lines))
	foot.Lines(lines)
	return rest
}

package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

type help struct {
	window
	about            ui.About
	here, everywhere []ui.Action
	pager            widget.Pager
}

// Help explains a screen and the number under its cursor, and lists its keys.
func Help(about ui.About, here, everywhere []ui.Action) ui.Dialog {
	return &help{about: about, here: here, everywhere: everywhere}
}

func (*help) Edit(tea.Msg) {}

func (h *help) Actions() []ui.Action {
	return []ui.Action{h.pager.Action().Hinted("scroll"), ui.Bind("esc ? q enter", "close", h.Close).Hinted("close")}
}

func (h *help) Draw(screen canvas.Area) {
	const longest = 40
	width, bold := min(screen.W-4, 110), screen.Plain().With(canvas.Bold)
	var lines []canvas.Line
	var said []string
	add := func(style canvas.Style, lead string, texts ...string) {
		for _, text := range texts {
			if text != "" && !slices.ContainsFunc(said, func(earlier string) bool { return strings.Contains(earlier, text) }) {
				lines, said = append(lines, screen.Wrap(width-1, longest, style.Text(lead+text))...), append(said, text)
			}
		}
	}
	add(screen.Accent().With(canvas.Bold), "", h.about.Title)
	add(bold, "", h.about.Cursor)
	add(screen.Plain(), "", h.about.Paragraphs...)
	add(screen.Warning(), "! ", h.about.Notes...)
	lines = slices.Concat(lines, []canvas.Line{nil, {bold.Text("Keys here")}}, widget.Keys(screen.Canvas, h.here, width-1),
		[]canvas.Line{nil, {bold.Text("Everywhere")}}, widget.Keys(screen.Canvas, h.everywhere, width-1))
	area := h.frame(screen, "Help", width, min(len(lines), screen.H-2))
	h.pager.Draw(area, lines)
	edge := screen.Sub(area.X, area.Y+area.H, len(" .. scroll  esc close "), 1)
	edge.Fill(screen.Theme.Background)
	widget.Hints(edge.Inset(1, 0), h.Actions())
}

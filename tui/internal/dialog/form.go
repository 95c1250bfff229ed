// Package dialog holds the windows that open over a screen: forms, menus, the search bar and the help.
package dialog

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

type window struct{ closed bool }

func (w *window) Close()       { w.closed = true }
func (w *window) Closed() bool { return w.closed }

// frame returns the room inside a window, which is at most width × height.
func (*window) frame(screen canvas.Area, title string, width, height int) canvas.Area {
	screen.Fade()
	frame := screen.Centered(width+4, height+2)
	frame.Fill(screen.Theme.Background)
	return widget.Frame(frame, title, true)
}

// Form asks for a few values. It stays open until Submit closes it, so that a mistake can be mended.
type Form struct {
	window
	// Verb says what Enter does.
	Title, Intro, Verb string
	Fields             []*Field
	Submit             func() error

	focus   int
	problem string
	waiting bool
}

// Wait says that the form is being checked, until it fails or is closed.
func (f *Form) Wait() { f.problem, f.waiting = "", true }

// Fail shows an error, unless it is nil.
func (f *Form) Fail(err error) {
	if err != nil {
		f.problem, f.waiting = err.Error(), false
	}
}

func (f *Form) visible() []*Field {
	return slices.DeleteFunc(slices.Clone(f.Fields), func(x *Field) bool { return !x.shown() })
}

// Actions implements [ui.Dialog].
func (f *Form) Actions() []ui.Action {
	fields, next, previous := f.visible(), "tab down", "shift+tab up"
	if len(fields) > 0 && fields[f.focus].long != nil { // the arrows move within its lines
		next, previous = "tab", "shift+tab"
	}
	return []ui.Action{
		ui.Bind("enter", f.Verb, func() { f.Fail(f.Submit()) }).Hinted(f.Verb).When(!f.waiting),
		ui.BindSteps(next, previous, "tab", "next field", func(by int) { f.focus = ui.Cycle(f.focus, by, len(fields)) }).
			Hinted("next field").When(len(fields) > 1),
		ui.BindSteps("right space", "left", "←→", "change", func(by int) {
			x := fields[f.focus]
			x.line.SetValue(x.Options[ui.Cycle(slices.Index(x.Options, x.Text()), by, len(x.Options))])
		}).Hinted("change").When(len(fields) > 0 && fields[f.focus].Options != nil),
		ui.Bind("esc", "cancel", f.Close).Hinted("cancel"),
	}
}

// Edit implements [ui.Dialog].
func (f *Form) Edit(msg tea.Msg) {
	if fields := f.visible(); len(fields) > 0 {
		fields[f.focus].edit(msg)
	}
}

// Draw implements [ui.Dialog].
func (f *Form) Draw(screen canvas.Area) {
	width := min(screen.W-4, 72)
	fields, labelW, height, tallest := f.visible(), 0, 0, max(screen.H-10, 1)
	for _, x := range fields {
		labelW, height = max(labelW, len(x.label)+2*min(len(x.label), 1)), height+min(x.height(width), tallest)
	}
	intro := screen.Wrap(width, screen.H-height-4, screen.Plain().Text(f.Intro))
	if len(intro) > 0 && len(fields) > 0 {
		intro = append(intro, nil)
	}
	status := screen.Wrap(width, 4, screen.Bad().Text(f.problem))
	if f.waiting {
		status = []canvas.Line{{screen.Muted().Text("checking…")}}
	}
	keys, area := f.frame(screen, f.Title, width, len(intro)+height+len(status)+2).Lines(intro).Bottom(1)
	for i, x := range fields {
		row, style := area.Sub(0, 0, width, min(x.height(width), tallest)), area.Muted()
		row.OnClick(func() { f.focus = i })
		label, value := row.Left(labelW * min(len(x.label), 1))
		if i == f.focus {
			style = row.Accent().With(canvas.Bold)
			value.Tint(row.Theme.Selection)
		}
		label.Print(0, 0, style.Text(x.label))
		x.draw(value, i == f.focus)
		_, area = area.Top(row.H)
	}
	area, _ = area.Bottom(len(status))
	area.Lines(status)
	widget.Hints(keys, f.Actions())
}

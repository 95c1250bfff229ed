package dialog

import (
	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

type search struct {
	window
	sign   string
	input  *Field
	before string
	set    func(string)
	list   func(string)
}

// Search is a bar at the foot of the screen that calls set as one types, and with the text from
// before on Esc. If list is not nil, Enter calls it, and Tab is the key that only closes the bar.
func Search(before string, set, list func(string)) ui.Dialog {
	return &search{sign: "/", input: Line("", before, "words that must all appear"), before: before, set: set, list: list}
}

// Bar is a [Search] for other things than words, which starts empty.
func Bar(sign, hint string, set func(string)) ui.Dialog {
	return &search{sign: sign, input: Line("", "", hint), set: set}
}

func (s *search) Edit(msg tea.Msg) {
	s.input.edit(msg)
	s.set(s.input.Text())
}

func (s *search) Actions() []ui.Action {
	return []ui.Action{
		ui.Bind("enter down", "list the replies", func() {
			s.Close()
			s.list(s.input.Text())
		}).Hinted("list").When(s.list != nil),
		ui.Bind("tab", "keep the counts in sight", s.Close).Hinted("keep").When(s.list != nil),
		ui.Bind("enter down", "keep the search", s.Close).Hinted("keep").When(s.list == nil),
		ui.Bind("esc", "cancel", func() {
			s.set(s.before)
			s.Close()
		}).Hinted("cancel"),
	}
}

func (s *search) Draw(screen canvas.Area) {
	bar, _ := screen.Bottom(1)
	bar.Fill(screen.Theme.Background)
	keys, bar := bar.Right(min(bar.W/60, 1) * len("enter list  tab keep  esc cancel "))
	widget.Hints(keys, s.Actions())
	_, bar = bar.Left(bar.Print(1, 0, screen.Accent().With(canvas.Bold).Text(s.sign+" ")))
	s.input.draw(bar, true)
}

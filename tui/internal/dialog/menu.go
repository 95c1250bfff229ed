package dialog

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"charm.land/bubbles/v2/list"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Item is a row of a menu. It is found by its label, or by Keywords.
type Item struct {
	Label, Detail, Keywords string
	Current                 bool
	Do                      func()
}

// FilterValue implements [list.Item].
func (i Item) FilterValue() string { return strings.ToLower(i.Label + "\n" + i.Keywords) }

type menu struct {
	window
	list            list.Model
	filter          *Field
	items           func() []Item
	labelW, detailW int
	canvas          *canvas.Canvas
	// about is a text that the choice is about, which the menu would otherwise hide.
	about string
}

// Menu is a list to choose from, which narrows as one types.
func Menu(title string, items []Item) ui.Dialog {
	return LiveMenu(title, func() []Item { return items })
}

// MenuAbout is a [Menu] with a text above its items.
func MenuAbout(title, about string, items []Item) ui.Dialog {
	m := newMenu(title, func() []Item { return items })
	m.about = about
	return m
}

// LiveMenu is a [Menu] whose items are asked for in each frame, as they may still be loading.
func LiveMenu(title string, items func() []Item) ui.Dialog { return newMenu(title, items) }

func newMenu(title string, items func() []Item) *menu {
	m := &menu{filter: Line("", "", "type to narrow"), items: items}
	m.list = list.New(nil, m, 0, 0)
	parts := []func(bool){m.list.SetShowTitle, m.list.SetShowFilter, m.list.SetShowStatusBar, m.list.SetShowPagination, m.list.SetShowHelp}
	for _, show := range parts {
		show(false)
	}
	m.list.Title, m.list.Filter = title, func(typed string, labels []string) (found []list.Rank) {
		for i, label := range labels {
			if strings.Contains(label, strings.ToLower(typed)) {
				found = append(found, list.Rank{Index: i})
			}
		}
		return found
	}
	m.refresh()
	return m
}

// refresh takes in the items if their number has changed, and keeps the cursor on its own.
func (m *menu) refresh() {
	items := m.items()
	if len(items) == len(m.list.Items()) {
		return
	}
	was, moved := m.list.SelectedItem().(Item)
	rows := make([]list.Item, len(items))
	for i, item := range items {
		rows[i], m.labelW, m.detailW = item, max(m.labelW, lipgloss.Width(item.Label)), max(m.detailW, lipgloss.Width(item.Detail))
	}
	m.list.SetItems(rows)
	m.list.SetFilterText(m.filter.Text())
	m.list.Select(max(slices.IndexFunc(m.list.VisibleItems(), func(row list.Item) bool {
		return moved && row.(Item).Label == was.Label || !moved && row.(Item).Current
	}), 0))
}

// Choice is a menu of plain options.
func Choice(title string, options []string, current string, do func(string)) ui.Dialog {
	return NamedChoice(title, options, current, func(option string) string { return option }, do)
}

// NamedChoice is a [Choice] whose options are shown by other names, and found by either.
func NamedChoice(title string, options []string, current string, name func(string) string, do func(string)) ui.Dialog {
	items := make([]Item, len(options))
	for i, option := range options {
		items[i] = Item{Label: name(option), Keywords: option, Current: option == current, Do: func() { do(option) }}
	}
	return Menu(title, items)
}

func (*menu) Height() int                         { return 1 }
func (*menu) Spacing() int                        { return 0 }
func (*menu) Update(tea.Msg, *list.Model) tea.Cmd { return nil }

func (m *menu) Render(w io.Writer, _ list.Model, _ int, row list.Item) {
	item, mark, c := row.(Item), "  ", m.canvas
	if item.Current {
		mark = "● "
	}
	label := lipgloss.PlaceHorizontal(m.labelW+2, lipgloss.Left, c.Plain().Text(item.Label).Render())
	_, _ = fmt.Fprint(w, c.Accent().Text(mark).Render(), label, c.Muted().Text(item.Detail).Render())
}

func (m *menu) move(_, by int) {
	m.list.Select(max(min(m.list.Index()+by, len(m.list.VisibleItems())-1), 0))
}

func (m *menu) accept() {
	if item, ok := m.list.SelectedItem().(Item); ok {
		m.Close()
		item.Do()
	}
}

func (m *menu) Actions() []ui.Action {
	return []ui.Action{
		ui.BindEach("up down pgup pgdown", "↓↑", "move", func(key string) { m.move(ui.Direction(key)) }),
		ui.Bind("enter", "choose", m.accept), ui.Bind("esc", "cancel", m.Close),
	}
}

func (m *menu) Edit(msg tea.Msg) {
	m.filter.edit(msg)
	m.list.SetFilterText(m.filter.Text())
}

func (m *menu) Draw(screen canvas.Area) {
	const tallest = 20
	m.refresh()
	width, height := min(max(m.labelW+m.detailW+6, len(m.list.Title)+2, 30), 100), min(len(m.list.Items()), tallest)+1
	var about []canvas.Line
	if m.about != "" {
		about = append(screen.Wrap(min(width, screen.W-4), max(screen.H-height-3, 1), screen.Plain().Text(m.about)), nil)
	}
	typing, rows := m.frame(screen, m.list.Title, width, len(about)+height).Lines(about).Top(1)
	m.canvas = screen.Canvas
	m.filter.draw(typing, true)
	m.list.SetSize(rows.W, rows.H)
	if len(m.list.VisibleItems()) == 0 {
		rows.Print(2, 0, rows.Muted().Text("nothing matches"))
		return
	}
	rows.Lines(rows.Parse(m.list.View()))
	rows.Row(m.list.Cursor()).Select()
	first, end := m.list.Paginator.GetSliceBounds(len(m.list.VisibleItems()))
	rows.Scrollbar(first, end-first, len(m.list.VisibleItems()))
	rows.Sub(0, 0, rows.W, end-first).On(canvas.Zone{
		Click: func(_, y int) {
			m.list.Select(first + y - rows.Y)
			m.accept()
		},
		Wheel: func(_, _, dy int) { m.move(0, dy) },
	})
}

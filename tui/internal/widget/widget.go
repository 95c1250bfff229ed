// Package widget puts Lip Gloss and Bubbles on the canvas: frames, tabs, keys, tables, bars and scrolling.
package widget

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/progress"
	"charm.land/bubbles/v2/viewport"
	"charm.land/lipgloss/v2"
	grid "charm.land/lipgloss/v2/table"
	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Frame draws a border with a title, and returns the room inside its padding.
func Frame(a canvas.Area, title string, focused bool) canvas.Area {
	border, line, heading := lipgloss.RoundedBorder(), a.Faint(), a.Plain().With(canvas.Bold)
	if focused {
		line, heading = a.Accent(), a.Accent().With(canvas.Bold)
		if a.Theme.Colorless() {
			border, heading = lipgloss.ThickBorder(), heading.With(canvas.Reverse)
		}
	}
	// One row is rendered and repeated, as a tall box would take Lip Gloss longer than the rest of the frame.
	box := a.Cached(fmt.Sprint("frame", a.W, focused), func() string {
		return lipgloss.NewStyle().Border(border).BorderForeground(canvas.Ink(line.FG)).Width(a.W).Render("")
	})
	a.Lines(box)
	a.RepeatRow(1)
	a.Print(0, max(a.H-1, 1), box[len(box)-1]...)
	if title != "" {
		a.Sub(1, 0, a.W-2, 1).Print(0, 0, heading.Text(" "+title+" "))
	}
	return a.Inset(2, 1)
}

// Tab is the label of a numbered tab.
func Tab(c *canvas.Canvas, number int, name string, current bool) canvas.Line {
	return c.Cached(fmt.Sprint("tab", number, name, current), func() string {
		label := c.Accent().Text(strconv.Itoa(number)).Render() + c.Muted().Text(strings.TrimRight(" "+name, " ")).Render()
		if current {
			return canvas.Badge(c.Theme.Accent).Gloss().Padding(0, 1).Render(ansi.Strip(label))
		}
		return lipgloss.NewStyle().Padding(0, 1).Render(label)
	})[0]
}

func keyHelp(c *canvas.Canvas, word canvas.Style) help.Model {
	keys := help.New()
	keys.Styles = help.Styles{
		ShortKey: c.Accent().With(canvas.Bold).Gloss(), ShortDesc: word.Gloss(),
		FullKey: c.Accent().Gloss(), FullDesc: word.Gloss(),
	}
	return keys
}

// Hint is an action's key and word.
func Hint(c *canvas.Canvas, act ui.Action, word canvas.Style) canvas.Line {
	return c.Cached(fmt.Sprint("hint", act.Help().Key, act.Hint, word), func() string {
		act.SetHelp(act.Help().Key, plain.Text(act.Hint))
		return keyHelp(c, word).ShortHelpView([]key.Binding{act.Binding})
	})[0]
}

// Hints draws the hinted actions as far as they fit, each one clickable.
func Hints(a canvas.Area, actions []ui.Action) {
	for _, act := range actions {
		if act.Hint != "" && act.Enabled() {
			if hint := Hint(a.Canvas, act, a.Muted()); a.Width(hint...) <= a.W {
				_, a = Button(a, hint, act.Press).Left(2)
			}
		}
	}
}

// Button draws a line that answers a click, and returns the room after it.
func Button(a canvas.Area, label canvas.Line, do func()) (rest canvas.Area) {
	button, rest := a.Left(a.Print(0, 0, label...))
	button.OnClick(do)
	return rest
}

// Keys sets the live actions in as many columns as fit.
func Keys(c *canvas.Canvas, actions []ui.Action, width int) []canvas.Line {
	const columnW = 52
	var live []key.Binding
	for _, act := range actions {
		if act.SetHelp(fmt.Sprintf("%-6s", act.Help().Key), plain.Text(act.Help().Desc)); act.Enabled() {
			live = append(live, act.Binding)
		}
	}
	columns := max(width/columnW, 1)
	return c.Parse(keyHelp(c, c.Plain()).FullHelpView(slices.Collect(slices.Chunk(live, max((len(live)+columns-1)/columns, 1)))))
}

// padding ends a row, and would be marked as cut where a table is too wide.
var padding = regexp.MustCompile(`(?m) +$`)

// Table sets rows in columns, those between the first and the last to the right.
func Table(a canvas.Area, rows []canvas.Line) {
	rows = rows[:min(len(rows), a.H)]
	a.Lines(a.Cached(fmt.Sprint("table", a.W, rows), func() string {
		t := grid.New().Border(lipgloss.Border{}).BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false).BorderColumn(false)
		for _, row := range rows {
			cells := []string{a.Clip(max(a.W*2/5, 12), row[0])[0].Render()}
			for _, cell := range row[1:] {
				cells = append(cells, cell.Render())
			}
			t.Row(cells...)
		}
		return padding.ReplaceAllString(t.StyleFunc(func(row, column int) lipgloss.Style {
			style := lipgloss.NewStyle().PaddingRight(2 + min(a.W/120, 1)*2)
			if column == len(rows[row])-1 {
				return style.UnsetPadding()
			}
			return style.Align(lipgloss.Position(min(column, 1)))
		}).Render(), "")
	}))
}

// Bar fills a row to a share of its width, and is full only at 1.
func Bar(a canvas.Area, share float64, style canvas.Style) {
	a.Print(0, 0, Meter(a.Canvas, a.W, math.Floor(share*float64(a.W))/float64(max(a.W, 1)), style)...)
}

// Meter is a bar within a line of text. Any share above 0 shows.
func Meter(c *canvas.Canvas, width int, share float64, style canvas.Style) canvas.Line {
	share = min(max(share, 0), 1)
	filled := max(math.Round(share*float64(width)), math.Ceil(share))
	return slices.Concat(c.Cached(fmt.Sprint("bar", width, filled, style), func() string {
		bar := progress.New(progress.WithoutPercentage(), progress.WithWidth(width), progress.WithFillCharacters('■', '─'))
		bar.FullColor, bar.EmptyColor = canvas.Ink(style.FG), canvas.Ink(c.Theme.Border)
		return bar.ViewAs(filled / float64(max(width, 1)))
	})...)
}

// Progress draws a short bar, its counts and some words.
func Progress(a canvas.Area, done, total int, words ...canvas.Span) {
	bar, rest := a.Left(min(a.W/4, 24))
	Bar(bar, float64(done)/float64(max(total, 1)), a.Accent())
	rest.Print(rest.Print(1, 0, a.Plain().Text(plain.Integer(done)+"/"+plain.Integer(total)), a.Muted().Text(" · ")), 0, words...)
}

// Badge draws a word on a patch of colour, and returns the room after it.
func Badge(a canvas.Area, word string, style canvas.Style) (rest canvas.Area) {
	_, rest = a.Left(a.Print(0, 0, canvas.Badge(style.FG).Text(" "+word+" ")) + 1)
	return rest
}

// Pending says that something has not loaded, and why if that is known.
func Pending(a canvas.Area, err error) {
	if err != nil {
		a.Notice(a.Bad().Text(err.Error()))
	} else {
		a.Notice(a.Muted().Text("working…"))
	}
}

// Pager scrolls lines. The viewport keeps the place, and the canvas draws, as the text may be of doubtful width.
type Pager struct{ viewport.Model }

// Scroll moves by a number of lines.
func (p *Pager) Scroll(by int) { p.SetYOffset(p.YOffset() + by) }

// Action binds the keys that scroll. Page Up and Page Down turn a page.
func (p *Pager) Action() ui.Action {
	act := ui.UpAndDown("scroll", p.Scroll)
	byLines := act.Do
	act.Do = func(key string) {
		switch key {
		case "pgup":
			p.PageUp()
		case "pgdown":
			p.PageDown()
		default:
			byLines(key)
		}
	}
	return act
}

// Page says which page is in sight, if there are several.
func (p *Pager) Page() string {
	if h := p.Height(); h > 0 && p.TotalLineCount() > h {
		return fmt.Sprintf(" page %d of %d ", (p.YOffset()+h-1)/h+1, (p.TotalLineCount()+h-1)/h)
	}
	return ""
}

// Fit tells the pager its height and the number of lines, so that it can be scrolled before it is drawn.
func (p *Pager) Fit(height, lines int) {
	if p.SetHeight(height); p.TotalLineCount() != lines {
		p.SetContentLines(make([]string, lines))
	}
	p.Scroll(0)
}

// Draw shows the lines that are in sight.
func (p *Pager) Draw(a canvas.Area, lines []canvas.Line) {
	p.Fit(a.H, len(lines))
	a.Lines(lines[min(p.YOffset(), len(lines)):])
	a.Scrollbar(p.YOffset(), a.H, len(lines))
	a.On(canvas.Zone{Wheel: func(_, _, dy int) { p.Scroll(3 * dy) }})
}

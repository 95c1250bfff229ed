package dialog

import (
	"os"
	"path/filepath"
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// Field is a line to type, a text of several lines, or one of some options.
type Field struct {
	Options []string

	label, hint string
	line        textinput.Model
	long        *textarea.Model
	shown       func() bool
}

// Line makes a field of one line. The hint shows while it is empty.
func Line(label, value, hint string) *Field {
	f := &Field{label: label, hint: hint, line: textinput.New(), shown: func() bool { return true }}
	f.line.Prompt = ""
	f.line.SetValue(value)
	f.line.Focus()
	return f
}

// Long makes a field that keeps a text's length and its lines.
func Long(value string) *Field {
	f := Line("", "", "")
	f.long = new(textarea.New())
	f.long.Prompt, f.long.ShowLineNumbers, f.long.MaxHeight = "", false, 0
	f.long.KeyMap.InsertNewline.SetKeys("ctrl+j")
	f.long.SetValue(value)
	f.long.Focus()
	return f
}

// ShownIf hides the field while a condition fails.
func (f *Field) ShownIf(shown func() bool) *Field {
	f.shown = shown
	return f
}

// Text is empty for a hidden field, whatever was typed there before.
func (f *Field) Text() string {
	switch {
	case !f.shown():
		return ""
	case f.long != nil:
		return strings.TrimSpace(f.long.Value())
	}
	return strings.TrimSpace(f.line.Value())
}

// List splits the text at commas, in any of their common scripts.
func (f *Field) List() (items []string) {
	for part := range strings.FieldsFuncSeq(f.Text(), func(r rune) bool { return strings.ContainsRune(",;，、،", r) }) {
		if part = strings.TrimSpace(part); part != "" {
			items = append(items, part)
		}
	}
	return items
}

// Path reads a file's name as a shell would have, had it been typed or dropped there.
func (f *Field) Path() string {
	name := strings.Trim(f.Text(), `"'`)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
		return filepath.Join(home, name[1:])
	}
	return name
}

func (f *Field) edit(msg tea.Msg) {
	if f.long != nil {
		*f.long, _ = f.long.Update(msg)
	} else if f.Options == nil {
		f.line, _ = f.line.Update(msg)
	}
}

func (f *Field) height(width int) int {
	if f.long == nil {
		return 1
	}
	return min(max(f.long.Length()/max(width, 1)+f.long.LineCount(), 4), 30)
}

func (f *Field) draw(a canvas.Area, focused bool) {
	switch ink := a.Plain().Gloss(); {
	case f.Options != nil:
		a.Print(0, 0, a.Accent().Text("‹ "), a.Plain().With(canvas.Bold).Text(f.Text()), a.Accent().Text(" ›"))
	case f.long != nil:
		f.long.SetStyles(textarea.Styles{
			Focused: textarea.StyleState{Text: ink, CursorLine: ink},
			Cursor:  textarea.CursorStyle{Color: ink.GetForeground()},
		})
		f.long.SetWidth(a.W)
		f.long.SetHeight(a.H)
		f.long.View() // lays the text out, so that the next line can scroll to the cursor
		f.edit(nil)
		a.Lines(a.Parse(f.long.View()))
	case !focused:
		a.Print(0, 0, a.Plain().Text(f.line.Value()))
	default:
		f.line.SetStyles(textinput.Styles{Focused: textinput.StyleState{Text: ink}, Cursor: textinput.CursorStyle{Color: ink.GetForeground()}})
		f.line.SetWidth(max(a.W-1, 1))
		f.line.SetCursor(f.line.Position())
		a.Lines(a.Parse(f.line.View()))
	}
	if f.line.Value() == "" && f.long == nil {
		a.Print(1, 0, a.Muted().Text(f.hint))
	}
}

// Package ui is what screens have in common: their contract, their keys, and the messages by which
// they ask the program for anything beyond themselves.
package ui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// Screen is a model that fills the room between the header and the footer. Drawing it is also
// what starts the loading of what it shows.
type Screen interface {
	Draw(area canvas.Area)
	// Actions lists what the keys do now. Of two with the same key, the first wins.
	Actions() []Action
	About() About
}

// About explains a screen in the help. Cursor describes what is selected.
type About struct {
	Title, Cursor     string
	Paragraphs, Notes []string
}

// Dialog is a window over the screen that takes every key until it is closed.
type Dialog interface {
	Draw(screen canvas.Area)
	Actions() []Action
	// Edit takes the keys that are not bound, and pasted text.
	Edit(msg tea.Msg)
	Close()
	Closed() bool
}

// Context is a screen's link to the program. Only the interface's goroutine may use it.
type Context struct {
	Tasks task.Runner
	// Writes holds marks, saved files and imports, which must outlive the screen.
	Writes  task.Queue
	Leaving bool
	// Outbox holds the messages that the program routes before its next frame.
	Outbox []tea.Msg
}

// Post sends messages to the program. A [Dialog] is a message that opens it.
func (c *Context) Post(messages ...tea.Msg) { c.Outbox = append(c.Outbox, messages...) }

// Tell shows a notice.
func (c *Context) Tell(format string, args ...any) {
	c.Post(Notice{Text: fmt.Sprintf(format, args...)})
}

// Copy puts text on the clipboard, through the terminal.
func (c *Context) Copy(what, text string) {
	c.Tasks.Send(tea.SetClipboard(text))
	c.Tell("Copied %s.", what)
}

// Fail shows an error.
func (c *Context) Fail(err error) { c.Post(Notice{Text: err.Error(), Failed: true}) }

type (
	// Notice stays until the next key. A minor one replaces no other.
	Notice struct {
		Text          string
		Failed, Minor bool
	}
	// Enter goes to a screen from which Esc returns.
	Enter struct {
		Screen Screen
		Frame  Frame
	}
	// Leave returns from a screen that was entered.
	Leave struct{}
	// Press does what a key does on every screen.
	Press string
	// ShowPane enters the pane of that name.
	ShowPane string
	// Compare enters the comparison of two parts of the study. From words the number that led there.
	Compare struct {
		A, B sample.Facets
		From string
	}
	// Read enters the list of the replies that a query selects, with the cursor on At.
	Read struct {
		Query engine.Query
		At    sample.ID
		// IDs narrows the query to the samples that Subset names. It may be slow.
		IDs    func() []sample.ID
		Subset string
	}
)

// Frame says how much of the program shows around a screen.
type Frame int

// A bare screen has no header. A blind one has nothing that could name a model, nor the keys to it.
const (
	Tabbed Frame = iota
	Bare
	Blind
)

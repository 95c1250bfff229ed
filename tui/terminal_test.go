package tui

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"github.com/troposcope/troposcope/engine"
)

// terminal runs the real program in a terminal emulator: keys go in as bytes, and the screen is read
// from the emulator. Nothing sleeps. A step ends when the program has taken every key, has no work
// under way, and its frame has reached the screen.
type terminal struct {
	t       *testing.T
	app     *app
	keys    *io.PipeWriter
	ended   chan struct{}
	outcome error

	mu       sync.Mutex
	changed  chan struct{}
	emulator *vt.Emulator
	// sent and taken count key presses and mouse events.
	sent, taken int
	idle        bool
	frame       string
	// inside is called once on the interface's goroutine, at the next key.
	inside func()
}

func openTerminal(t *testing.T, e *engine.Engine, options Options, width, height int, settings ...func(*terminal)) *terminal {
	t.Helper()
	input, keys := io.Pipe()
	term := &terminal{
		t: t, app: newApp(t.Context(), e, options, []string{"TERM=xterm-256color", "USER=ada"}), keys: keys,
		emulator: vt.NewEmulator(width, height), ended: make(chan struct{}), changed: make(chan struct{}, 1),
	}
	term.emulator.SetBackgroundColor(color.Black)
	for _, set := range settings {
		set(term)
	}
	go func() { // the emulator's answers to the program's queries
		_, _ = io.Copy(keys, term.emulator)
	}()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer close(term.ended)
		term.outcome = term.app.show(ctx, term, tea.WithInput(input), tea.WithOutput(term),
			tea.WithWindowSize(width, height), tea.WithColorProfile(colorprofile.TrueColor), tea.WithFPS(120))
	}()
	t.Cleanup(func() {
		cancel()
		<-term.ended
		_ = input.Close()
		_ = term.emulator.InputPipe().(io.Closer).Close()
	})
	term.await("")
	return term
}

func (term *terminal) Init() tea.Cmd  { return term.app.Init() }
func (term *terminal) View() tea.View { return term.app.View() }

func (term *terminal) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	taken := 0
	switch msg.(type) {
	case tea.KeyPressMsg, tea.MouseMsg, tea.PasteMsg:
		taken = 1
		term.mu.Lock()
		inside := term.inside
		term.inside = nil
		term.mu.Unlock()
		if inside != nil {
			inside()
		}
	}
	_, cmd := term.app.Update(msg)
	term.change(func() {
		term.taken += taken
		term.idle, term.frame = term.app.Tasks.Idle() && term.app.frame != "", term.app.frame
	})
	return term, cmd
}

// Write takes the program's output. A terminal's driver would turn its line feeds into new lines.
func (term *terminal) Write(p []byte) (n int, err error) {
	term.change(func() { _, err = term.emulator.WriteString(strings.ReplaceAll(string(p), "\n", "\r\n")) })
	return len(p), err
}

func (term *terminal) change(do func()) {
	term.mu.Lock()
	defer term.mu.Unlock()
	do()
	select {
	case term.changed <- struct{}{}:
	default:
	}
}

func trimmed(screen string) string {
	lines := strings.Split(screen, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \r")
	}
	return strings.Join(lines, "\n")
}

// await waits until the program is idle with some text on the screen, and returns the screen.
func (term *terminal) await(text string) string {
	term.t.Helper()
	deadline := time.After(20 * time.Second)
	for {
		term.mu.Lock()
		screen, frame, ready := "", "", term.idle && term.taken == term.sent
		if ready {
			screen, frame = trimmed(term.emulator.String()), trimmed(ansi.Strip(term.frame))
		}
		term.mu.Unlock()
		if ready && screen == frame && strings.Contains(screen, text) {
			return screen
		}
		select {
		case <-term.changed:
		case <-term.ended:
			term.t.Fatalf("the program ended: %v", term.outcome)
		case <-deadline:
			term.t.Fatalf("no idle screen with %q (idle: %t); the screen is\n%s\nand the frame\n%s", text, ready, screen, frame)
		}
	}
}

var keyCodes = map[string]string{
	"enter": "\r", "tab": "\t", "space": " ", "backspace": "\x7f", "ctrl+c": "\x03", "ctrl+u": "\x15",
	"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "end": "\x1b[F", "home": "\x1b[H",
	"esc": "\x1b[27u", // the form that cannot be the start of another key
}

func (term *terminal) send(events int, bytes string) {
	term.change(func() { term.sent += events })
	_, _ = io.WriteString(term.keys, bytes)
}

// hit sends keys, which are separated by spaces, without waiting between them.
func (term *terminal) hit(keys string) {
	for key := range strings.FieldsSeq(keys) {
		if code, named := keyCodes[key]; named {
			key = code
		}
		term.send(1, key)
	}
}

// press waits for each key's effect.
func (term *terminal) press(keys string) *terminal {
	term.t.Helper()
	for key := range strings.FieldsSeq(keys) {
		term.hit(key)
		term.await("")
	}
	return term
}

func (term *terminal) write(text string) *terminal {
	term.t.Helper()
	term.send(len([]rune(text)), text)
	term.await("")
	return term
}

// do runs a function on the interface's goroutine.
func (term *terminal) do(inside func(a *app)) {
	term.t.Helper()
	term.change(func() { term.inside = func() { inside(term.app) } })
	term.press("~")
}

// find returns the place of the first of some text on the screen.
func (term *terminal) find(text string) (x, y int) {
	term.t.Helper()
	term.shows(text)
	before, _, _ := strings.Cut(term.await(""), text)
	return ansi.StringWidth(before[strings.LastIndexByte(before, '\n')+1:]), strings.Count(before, "\n")
}

// The buttons as a terminal reports them.
const (
	leftButton = 0
	leftDrag   = 32
	wheelUp    = 64
)

func (term *terminal) mouse(button, x, y int) *terminal {
	term.t.Helper()
	term.send(1, fmt.Sprintf("\x1b[<%d;%d;%dM", button, x+1, y+1))
	term.await("")
	return term
}

func (term *terminal) click(text string) *terminal {
	term.t.Helper()
	x, y := term.find(text)
	return term.mouse(leftButton, x, y)
}

func (term *terminal) shows(texts ...string) *terminal {
	term.t.Helper()
	screen := term.await("")
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			term.t.Fatalf("%q is not on the screen:\n%s", text, screen)
		}
	}
	return term
}

func (term *terminal) lacks(texts ...string) *terminal {
	term.t.Helper()
	screen := term.await("")
	for _, text := range texts {
		if strings.Contains(screen, text) {
			term.t.Fatalf("%q is on the screen:\n%s", text, screen)
		}
	}
	return term
}

// wait returns the program's error once it has ended and restored the terminal.
func (term *terminal) wait() error {
	term.t.Helper()
	select {
	case <-term.ended:
	case <-time.After(20 * time.Second):
		term.t.Fatal("the program did not end")
	}
	term.mu.Lock()
	defer term.mu.Unlock()
	if term.emulator.IsAltScreen() || term.emulator.CursorHidden() {
		term.t.Error("the terminal was left on the alternate screen, or without its cursor")
	}
	return term.outcome
}

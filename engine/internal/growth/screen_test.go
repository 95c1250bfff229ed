//go:build unix

package growth

import (
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/troposcope/troposcope/testdata/must"
)

var busy = regexp.MustCompile(`working…|refining…`)

// visit opens the explorer in a terminal, goes to a screen, waits until all of it is drawn, and leaves.
func visit(b *testing.B, explorer *exec.Cmd, s step) {
	const columns, rows = 160, 48
	terminal, err := pty.StartWithSize(explorer, &pty.Winsize{Cols: columns, Rows: rows})
	must.Do(err)
	defer terminal.Close()
	screen := vt.NewSafeEmulator(columns, rows)
	defer screen.InputPipe().(io.Closer).Close()
	go func() { _, _ = io.Copy(screen, terminal) }()
	go func() { _, _ = io.Copy(terminal, screen) }() // its answers to the program's queries

	await := func(done func(text string) bool) {
		for start := time.Now(); !done(screen.Render()); time.Sleep(20 * time.Millisecond) {
			if time.Since(start) > 5*time.Minute {
				b.Fatalf("stuck at this screen:\n%s", screen.Render())
			}
		}
	}
	await(func(text string) bool { return strings.Contains(text, "Overview") })
	_, err = terminal.WriteString(s.keys)
	must.Do(err)
	// A screen may be idle for a frame between two loads.
	const calm = 400 * time.Millisecond
	lastBusy := time.Now()
	await(func(text string) bool {
		if busy.MatchString(text) || !strings.Contains(text, s.sign) {
			lastBusy = time.Now()
		}
		return time.Since(lastBusy) > calm
	})
	if testing.Verbose() {
		b.Log("\n" + screen.Render())
	}
	_, err = terminal.WriteString("q")
	must.Do(err)
	must.Do(explorer.Wait())
}

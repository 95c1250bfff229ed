// Record plays the real program's demo in a terminal emulator, and writes what the screen showed
// as an animated GIF. From the top of the repository:
//
//	go run ./tui/internal/record .github/demo.gif
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const columns, rows = 124, 36

const (
	enter, escape   = "\r", "\x1b[27u"
	down, right     = "\x1b[B", "\x1b[C"
	glance, reading = 500 * time.Millisecond, 2500 * time.Millisecond
)

var busy = regexp.MustCompile(`working…|refining…`)

// play is the script.
func play(s *screen) {
	s.await("Found")
	s.press("", 2*reading)
	for _, key := range []string{down, right, right} {
		s.press(key, glance)
	}
	s.press("", reading)
	s.press("C"+enter, glance)
	s.press(right+right+right, glance)
	s.press("C", 2*reading)
	s.press(escape+"/river", reading)
	s.press(escape+"2", reading)
	s.press("1R", 0)
	s.await("REPLAY")
	s.press(">>", 0)
	s.film("the end")
	s.press("RP", reading)
	s.press(right+right, 2*reading)
	s.press(escape+"S", 0)
	s.await("type to narrow")
	s.press("world"+enter, 0)
	s.await("by region")
	s.press("", 2*reading)
	s.press("gmadag"+enter, reading)
	s.press("/baobab", 2*reading)
	s.press(escape+"cbloc"+enter, 0)
	s.await("Going by")
	s.press("dsentence"+enter, 3*reading)
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the GIF to write")
	}
	if err := record(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func record(path string) error {
	folder, err := os.MkdirTemp("", "record")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	program := filepath.Join(folder, "troposcope")
	if out, err := exec.Command("go", "build", "-o", program, "./cmd/troposcope").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	demo := exec.Command(program, "demo", "--theme", "dark")
	demo.Env = []string{"TERM=xterm-256color", "COLORTERM=truecolor", "TMPDIR=" + folder}
	keys, err := pty.StartWithSize(demo, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return err
	}
	defer keys.Close()
	s := &screen{keys: keys, emulator: vt.NewEmulator(columns, rows)}
	go func() { _, _ = io.Copy(s, keys) }()
	go func() { _, _ = io.Copy(keys, s.emulator) }()
	play(s)
	_, err = io.WriteString(keys, "q")
	if err := errors.Join(err, demo.Wait(), s.err); err != nil {
		return err
	}
	return writeGIF(path, s.stills)
}

// still is a frame, and how long it is shown.
type still struct {
	frame string
	shown time.Duration
}

type screen struct {
	keys   io.Writer
	stills []still
	err    error

	mu       sync.Mutex
	emulator *vt.Emulator
	written  time.Time
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written = time.Now()
	return s.emulator.Write(p)
}

// state reports what the screen says, and how long it has stood still.
func (s *screen) state() (string, time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String(), time.Since(s.written)
}

func (s *screen) keep(shown time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stills = append(s.stills, still{s.emulator.Render(), shown})
}

// until calls done at each tick, and gives up after a minute.
func (s *screen) until(tick time.Duration, done func(text string, still time.Duration) bool) {
	for start := time.Now(); s.err == nil; {
		time.Sleep(tick)
		text, still := s.state()
		if done(text, still) {
			return
		}
		if time.Since(start) > time.Minute {
			s.err = fmt.Errorf("the script is stuck at this screen:\n%s", text)
		}
	}
}

func (s *screen) await(words string) {
	s.until(glance/10, func(text string, _ time.Duration) bool { return strings.Contains(text, words) })
}

// press keeps the screen that keys lead to, once it has settled, unless it is shown for no time.
func (s *screen) press(keys string, shown time.Duration) {
	if _, err := io.WriteString(s.keys, keys); err != nil {
		s.err = err
	}
	if shown > 0 {
		s.until(2*glance, func(text string, still time.Duration) bool {
			return still > glance && !busy.MatchString(text)
		})
		s.keep(shown)
	}
}

// film keeps the screen as it changes, until it shows some words.
func (s *screen) film(until string) {
	const frame = 300 * time.Millisecond
	s.until(frame, func(text string, _ time.Duration) bool {
		s.keep(frame / 2)
		return strings.Contains(text, until)
	})
}

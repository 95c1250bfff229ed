package tui

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/runs"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

var steps = flag.Int("steps", 250, "random steps for each study in TestNoSizeOverflows")

// direct drives the explorer with no terminal, which is quicker.
type direct struct {
	*app
	results chan tea.Msg
}

func drive(t testing.TB, e *engine.Engine, options Options, width, height int) *direct {
	t.Helper()
	options.Theme = new(themes.ForBackground(true))
	d := &direct{newApp(t.Context(), e, options, nil), make(chan tea.Msg, 1024)}
	t.Cleanup(func() { _, _ = d.close() })
	d.run(d.Init())
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	return d
}

func (d *direct) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		msg := cmd()
		if batch, ok := msg.(tea.BatchMsg); ok {
			for _, cmd := range batch {
				d.run(cmd)
			}
			return
		}
		select {
		case d.results <- msg:
		case <-d.Tasks.Context.Done():
		}
	}()
}

func (d *direct) send(msg tea.Msg) {
	_, cmd := d.Update(msg)
	d.run(cmd)
}

func (d *direct) settle() {
	for !d.Tasks.Idle() {
		d.send(<-d.results)
	}
}

// hostile is text whose width terminals dispute, or that they would obey.
var hostile = []string{
	"समय एक नदी की तरह है जो अपना स्रोत भूल जाती है", "സമയം ഒരു പുഴ പോലെയാണ്", "Àkókò dàbí odò tí ń ṣàn lọ́wọ́", "時間は源を忘れた川のようだ",
	"الوقت مثل نهر ينسى منبعه", "👨‍👩‍👧 ❤️ 🇯🇵 👍🏽", "\x1b[2J\x1b]0;title\a\x1b[31m=SUM(A1) <script> \\input{x}\u202e\r\b",
}

func hostileStore(t *testing.T) *engine.Engine {
	s := smallGrid(nil)
	s.Concepts = []string{"Time", "मृत्यु", "家族"}
	s.Cultures = []string{"U.S.", "കേരളം", "Yorùbá"}
	s.Samples = len(hostile)
	return filled(t, s, func(prompt string, n int) string {
		concept := strings.TrimSuffix(strings.Fields(prompt)[4], ".")
		return concept + " is like " + strings.Repeat(hostile[n]+" ", 1+len(prompt)%5) + "."
	})
}

func (d *direct) checkFrame(t *testing.T) {
	t.Helper()
	lines := strings.Split(d.frame, "\n")
	for _, line := range lines {
		if width := d.canvas.Method.StringWidth(line); width != d.width || len(lines) != d.height {
			t.Fatalf("at %d×%d on %T, a frame has %d lines, one of width %d:\n%s",
				d.width, d.height, d.Screen, len(lines), width, ansi.Strip(d.frame))
		}
		for _, after := range strings.Split(line, "\x1b")[1:] {
			if !strings.HasPrefix(strings.TrimLeft(after, "[0123456789;"), "m") {
				t.Fatalf("a sequence other than a style reached the terminal: %q", line)
			}
		}
		if strings.ContainsAny(line, "\a\b\r\u202e") {
			t.Fatalf("a control character reached the terminal: %q", line)
		}
	}
}

func (d *direct) resize(random *rand.Rand) {
	most := [][2]int{{8, 4}, {50, 16}, {200, 60}}[random.IntN(3)]
	d.send(tea.WindowSizeMsg{Width: 20 + random.IntN(most[0]), Height: 5 + random.IntN(most[1])})
}

// wander does what some key or click would, short of leaving, saving or asking a model.
func (d *direct) wander(random *rand.Rand) {
	f, filling := d.dialog.(*dialog.Form)
	_, running := d.Screen.(*runs.Screen)
	barred := []string{"q", "w", "W", "*", "X", "O"}
	if filling && f.Verb != "save" {
		barred = append(barred, "enter")
	} else if running {
		barred = append(barred, "r", "f")
	}
	x, y := random.IntN(d.width), random.IntN(d.height-1)
	switch choice := random.IntN(10); {
	case choice == 0 && !filling:
		d.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
		d.send(tea.MouseMotionMsg{X: x / 2, Y: y / 2, Button: tea.MouseLeft})
	case choice == 1:
		d.send(tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelUp + tea.MouseButton(random.IntN(2))})
	case choice == 2:
		d.send(tea.PasteMsg{Content: hostile[random.IntN(len(hostile))]})
	default:
		actions := slices.DeleteFunc(d.actions(), func(a ui.Action) bool {
			return !a.Enabled() || slices.Contains(barred, a.Keys()[0])
		})
		// The screen's own keys come first, and get most of the turns.
		act := actions[min(random.IntN(len(actions)), random.IntN(len(actions)))]
		act.Do(act.Keys()[random.IntN(len(act.Keys()))])
		d.send(nil)
	}
}

func TestNoSizeOverflows(t *testing.T) {
	demo, err := engine.OpenDemo()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = demo.Close() })
	listings, err := demo.Studies()
	if err != nil {
		t.Fatal(err)
	}
	for _, listing := range listings {
		t.Run("demo's "+listing.Name, func(t *testing.T) {
			d := drive(t, demo, Options{Study: listing.Name}, 80, 24)
			random := rand.New(rand.NewPCG(1, 1))
			d.settle()
			for _, p := range d.screens.panes.On(figure.Overview | figure.Map | figure.Tests) {
				d.send(ui.ShowPane(p.Name))
				d.settle()
				if p.Figure == nil {
					t.Errorf("%s:\n%s", p.Name, ansi.Strip(d.frame))
				}
				for range *steps / 50 {
					d.resize(random)
					d.checkFrame(t)
				}
			}
		})
	}
	t.Run("hostile text", func(t *testing.T) {
		t.Chdir(t.TempDir()) // some keys save slides
		d := drive(t, hostileStore(t), Options{Reviewer: "ada"}, 20, 5)
		random := rand.New(rand.NewPCG(2, 2))
		for step := range 4 * *steps {
			d.checkFrame(t)
			if step%4 == 0 {
				d.settle()
				d.resize(random)
			} else {
				d.wander(random)
			}
		}
	})
	t.Run("empty store", func(t *testing.T) {
		d := drive(t, emptyStore(t), Options{}, 20, 5)
		random := rand.New(rand.NewPCG(3, 3))
		d.settle()
		for d.width < 200 {
			d.checkFrame(t)
			d.resize(random)
		}
	})
}

func TestHostileTextStaysTextInATerminal(t *testing.T) {
	term := openTerminal(t, hostileStore(t), Options{}, 100, 30)
	term.press("4 /").write("SUM").press("enter").shows(`=SUM(A1) <script> \input{x}`).lacks("title")
}

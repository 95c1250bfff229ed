package tui

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/present"
)

var update = flag.Bool("update", false, "rewrite the golden frames")

var testdata, _ = filepath.Abs("testdata")

func (term *terminal) matches(name string) {
	term.t.Helper()
	got := term.await("") + "\n"
	path := filepath.Join(testdata, fmt.Sprintf("%dx%d", term.emulator.Width(), term.emulator.Height()), name+".txt")
	if *update {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			term.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			term.t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || trimmed(string(want)) != got {
		term.t.Errorf("%s differs (%v); if it should, run `go test ./tui -run Golden -update`. Got\n%swant\n%s",
			path, err, got, want)
	}
}

func TestGoldenFrames(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 48}} {
		t.Run(fmt.Sprint(size[0], "x", size[1]), func(t *testing.T) {
			t.Chdir(t.TempDir())
			e := openStore(t, "troposcope.db")
			openTerminal(t, e, Options{}, size[0], size[1], staged(0)).matches("welcome")
			run := startInProcess(t, e, smallGrid(nil), fakemodel.Func(poet))
			if err := run.Wait(); err != nil {
				t.Fatal(err)
			}
			term := openTerminal(t, e, Options{Reviewer: "ada"}, size[0], size[1], staged(0))
			for _, step := range []struct{ name, keys string }{
				{"overview", ""}, {"help", "?"}, {"go-to", "esc :"}, {"add", "esc A"}, {"new-study", "esc N"}, {"import", "esc I"},
				{"studies", "esc S"}, {
					"ascii", "esc T up down down down down down enter",
				}, {"maps", "T down down down down down enter 2"}, {"map", "+ + b right up"},
				{"findings", "3"}, {"heatmap", "tab"}, {"signs", "tab"},
				{"intervals", "tab tab"}, {"bars", "tab"}, {"spider", "tab"}, {"list", "tab"},
				{"presentation", "P"}, {"review", "1 enter g x up"}, {"reply", "enter"}, {"filter", "f"}, {"note", "esc n"},
				{"queue", "esc B"}, {"study", "esc 5"},
			} {
				term.press(step.keys).matches(step.name)
			}
			term.press("1").do(func(a *app) { a.Post(present.Audience("death")) })
			term.matches("audience")
			term.press("1 R p ( ( ( ) ) ) ) ) ) ) ) ) ) )").matches("replay")
			term.press("R 5").do(func(a *app) { midRun(a.launcher, run) })
			term.matches("run")
		})
	}
}

// midRun is a moment of a run at which everything is happening.
func midRun(l *launch.Launcher, running *run.Run) {
	work := run.Work{
		Done: 40, Total: 72, New: 40, Failed: 2, InFlight: 8, Retries: 5, Rate: 2.5, Left: 13 * time.Second,
		Usage: provider.Usage{Input: 1200, Output: 3400}, Cost: table.Num(0.25),
	}
	l.Run = running
	l.Rates = []float64{1, 2, 4, 3, 2, 0.5, 1, 2.5}
	l.Progress = run.Progress{
		Phase: run.Asking, Work: work, Budget: 5, Elapsed: 16 * time.Second,
		Models:    []run.ModelProgress{{Model: "fake:poet", Work: work, Limit: 8, Served: []string{"v1", "v2"}}},
		Embedders: []run.ModelProgress{{Model: "local:embed", Work: run.Work{Total: 40}, Limit: 1}},
		Downloads: []run.Download{{Model: "local:embed", File: "model.safetensors", Done: 30e6, Total: 90e6}},
		Errors:    []run.ErrorCount{{Model: "fake:poet", Cause: "rate limit", Detail: "429: slow down", Count: 5}},
		Warnings:  []string{"fake:poet changed version in mid-study: v1, then v2"},
	}
}

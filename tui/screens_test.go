package tui

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
	"github.com/troposcope/troposcope/tui/internal/launch"
	"github.com/troposcope/troposcope/tui/internal/present"
)

// A stop is a screen on the tour of the explorer: the keys that lead to it from the stop before, and the
// values, names and keys that it has to show even on a small terminal.
type stop struct {
	name, keys string
	shows      []string
}

var tour = []stop{
	{"overview", "", []string{
		"trial", "4 times in 18", "Write a metaphor for Time", "[.141]", ".797…", "! One reply was refused.",
		"[.016, .266]", "n 6", "72 replies", "1 refused", "? help",
	}},
	{"help", "?", []string{".141", ".016", ".266", "How unlike one another", "SVG"}},
	{"go to", "esc :", []string{"Is it closer?", "Drift", "key S"}},
	{"add", "esc A", []string{"Concepts", "Cultures", "Languages", "Samples", "Models", "esc"}},
	{"new study", "esc N", []string{"grid", "Name", "Embedder", "Samples", "esc"}},
	{"import", "esc I", []string{"File", "imported", "Columns", "esc"}},
	{"studies", "esc S", []string{"● trial"}},
	{"maps", "esc 2", []string{"Default", "U.S.", "Japan", "India", "● Time", "● Death", "● Family", "n 36"}},
	{"zoomed map", "+ + b right up", []string{"1/4", "1.6×", "holds"}},
	{"findings", "3", []string{
		"● Under India", "-.125 [-.250, -.062]", "p .004", "n 12", "returns its air to the sky", "○ There is no evidence",
	}},
	{"heatmap", "tab", []string{"Family", "India", "[.141]", ".453", "unfinished", "m measure"}},
	{"signs", "tab", []string{"[↓*]", "↑**", "n.s.", "-.359", "[-.484, -.234]", "r reference"}},
	{"intervals", "tab tab", []string{"Time × Default", "-.359", "↓*", "Family × India", "needs 2 samples"}},
	{"bars", "tab", []string{"model", "people", ".141 [.016, .266]", ".453 [.328, .578]"}},
	{"spider", "tab", []string{"Default", "U.S.", "Japan", "India", "● model", "▲ people"}},
	{"list", "tab", []string{"3 of 6: river, source", "Time is like a river.", "●from", "●to"}},
	{"presentation", "P", []string{"1 of 4", "poet", "India", "esc"}},
	{"review", "1 enter g x up", []string{"6 replies", "ada: grounded", "1 excluded", "g grounded", "u undo"}},
	{"reply", "enter", []string{"forgets its source, take 0.", "garden and farm", "fake:poet", "5 tokens in", "India"}},
	{"filter", "f", []string{"concept", "culture", "status", "label"}},
	{"note", "esc n", []string{"Note", "enter save"}},
	// The label above counts as done if its reply happens to come first in the shuffle.
	{"blind queue", "esc B", []string{"/5 · labelled by ada", "1 grounded", "4 wrong"}},
	{"study", "esc 5", []string{"72/72", "70", "684 / 842", "fake:embed", "seed 0", "r run"}},
}

// atEachSize runs a test on the smallest usual terminal, and on a large one.
func atEachSize(t *testing.T, test func(t *testing.T, width, height int)) {
	t.Run("80x24", func(t *testing.T) { test(t, 80, 24) })
	t.Run("160x48", func(t *testing.T) { test(t, 160, 48) })
}

func TestEachScreenShowsItsValuesAndKeys(t *testing.T) {
	atEachSize(t, func(t *testing.T, width, height int) {
		term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{Reviewer: "ada"}, width, height, staged(0))
		for _, stop := range tour {
			t.Log(stop.name)
			expect.Phrases(t, term.press(stop.keys).await(""), stop.shows...)
		}
		term.press("1").do(func(a *app) { a.Post(present.Audience("death")) })
		expect.Line(t, term.await(""), "India", "4 clay pot", "6 replies")
		term.press("1 R p ( ( ( ) ) ) ) ) ) ) ) ) ) )").shows("REPLAY", "72/72", "p play")
	})
}

func TestAnEmptyStoreShowsEachWayToStart(t *testing.T) {
	atEachSize(t, func(t *testing.T, width, height int) {
		screen := openTerminal(t, emptyStore(t), Options{}, width, height).await("")
		for key, start := range map[string]string{"d": "demo", "r": "paper", "n": "new study", "i": "Import"} {
			expect.Line(t, screen, " "+key+" ", start)
		}
	})
}

func TestPlainCharactersLeaveOnlyASCII(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 80, 24, staged(0))
	screen := term.press("T down down down down down enter").shows("[.141]").await("")
	if strings.ContainsFunc(screen, func(r rune) bool { return r > unicode.MaxASCII }) {
		t.Errorf("the screen is not ASCII:\n%s", screen)
	}
}

func TestABusyRunShowsItsProgressCostAndErrors(t *testing.T) {
	atEachSize(t, func(t *testing.T, width, height int) {
		e := emptyStore(t)
		running := startInProcess(t, e, smallGrid(nil), fakemodel.Func(poet))
		must.Do(running.Wait())
		term := openTerminal(t, e, Options{}, width, height, staged(0))
		term.press("5").do(func(a *app) { midRun(a.launcher, running) })
		term.shows("40/72", "30 of 90 MB", "13 s", "2.5/s", "1,200 / 3,400", "0.25 of 5.00")
		term.shows("v1 → v2", "5× rate limit", "429: slow down", "p pause", "s stop")
	})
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

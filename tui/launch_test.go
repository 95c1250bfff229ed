package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestOneKeyTriesTheRemediesAfterShowingTheirCost(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	s := smallGrid(server)
	s.Prices = map[string]study.Price{"fake:poet": {Input: 1, Output: 1}, "fake:embed": {}}
	term := openTerminal(t, filled(t, s, poet), Options{}, 100, 30)
	term.press("right right X").shows("Try four remedies for Japan?", "estimated cost")
	if server.Requests() > 0 {
		t.Fatal("the server was asked before the user agreed")
	}
	term.press("enter").await("The run is done")
	term.shows("Images before and after each remedy", "main prompt", "persona").press("down enter").shows("against persona")
}

func TestOneKeyAsksInACulturesOwnLanguageAfterShowingTheCost(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	s := smallGrid(server)
	s.Prices = map[string]study.Price{"fake:poet": {Input: 1, Output: 1}, "fake:embed": {}}
	term := openTerminal(t, filled(t, s, poet), Options{}, 100, 30)
	term.press("O").shows("Select a culture first").press("right O").shows("that is English")
	term.press("right O").shows("Ask for Japan in Japanese?", "estimated cost")
	if server.Requests() > 0 {
		t.Fatal("the server was asked before the user agreed")
	}
	term.press("enter").await("The run is done")
	term.shows("In English, and in its own language", "Japan · Japanese")
}

func TestAFirstRunAsksForItsModel(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	for name, value := range map[string]string{
		"OPENAI_BASE_URL": server.URL, "OPENAI_API_KEY": "test", "GOOGLE_API_KEY": "", "GEMINI_API_KEY": "",
		"ANTHROPIC_API_KEY": "",
	} {
		t.Setenv(name, value)
	}
	term := openTerminal(t, emptyStore(t), Options{
		First: &FirstRun{Study: &study.Study{Samples: 1, Embedder: "openai:embed"}},
	}, 80, 30)
	term.shows("1 SmolLM2-1.7B-Instruct:int8", "3.4 GB", "2 SmolLM2-360M", "3 gpt-6-luna").lacks("gemini")
	term.press("3").shows("for 30 replies").press("enter").await("The run is done: 30 new replies")
}

func TestAddToAStudyAndStartAnother(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	t.Setenv("OPENAI_BASE_URL", server.URL)
	t.Setenv("OPENAI_API_KEY", "test")
	e := filled(t, smallGrid(server), poet)
	term := openTerminal(t, e, Options{}, 120, 40)

	term.press("A tab tab tab").write("2").press("enter").shows("already has 6 samples")
	term.press("backspace up up up").write("Freedom").press("enter").shows("fake:poet for 24 replies", "cost is unknown")
	if server.Requests() != 0 {
		t.Fatal("the server was asked before the user agreed")
	}
	term.press("enter").await("The run is done: 24 new replies")
	term.shows(" Freedom   ")

	term.press("N tab").write("trial").press("enter").shows("already a study named")
	term.write("2").press("tab").write("openai:a, openai:b").press("tab").write("openai:embed").press("tab").write("Time")
	term.press("tab").write("Peru").press("tab").write("3").press("enter enter").await("The run is done")
	term.shows("trial2 · a 1/2", "Peru").press("M down enter").shows("trial2 · b 2/2")
	term.press("S down enter").shows("trial · poet", " Freedom   ")
	if got := server.Replies(); got != 24+12 {
		t.Errorf("the server gave %d replies, want 36", got)
	}
}

func TestEmptyStoreOffersTheDemoAndAnImport(t *testing.T) {
	e := emptyStore(t)
	term := openTerminal(t, e, Options{}, 80, 24).shows("See the demo", "Run the paper's study", "Import replies")
	var rows strings.Builder
	for i := range 6 {
		fmt.Fprintf(&rows, `{"model":"m","concept":"Time","culture":%q,"text":"Time is like road %d.","embedding":[1,%d]}`+"\n",
			[]string{"none", "Peru"}[i%2], i, i)
	}
	file := filepath.Join(t.TempDir(), "replies.jsonl")
	term.press("i").write(file).press("enter").lacks("Overview")
	if err := os.WriteFile(file, []byte(rows.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	term.press("enter").shows("Added 6 replies", "Peru", "Time is like road 0.")
	if got := tallyOf(t, e, "imported"); got != (sample.Tally{Planned: 6, OK: 6}) {
		t.Errorf("imported %+v", got)
	}
}

package tui

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestDemoIsLabelledAndLeavesNoFile(t *testing.T) {
	e := emptyStore(t)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	term := openTerminal(t, e, Options{}, 80, 24, staged(3)) // the real figures are drawn in TestNoSizeOverflows
	term.press("d").shows("RECORDED", "1,200 real replies from SmolLM2-1.7B, SmolLM2-360M")
	term.hit("q")
	if err := term.wait(); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{temporary, filepath.Dir(e.Path())} {
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestReplayStepsOnAFixedScale(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{Reviewer: "ada"}, 100, 30).press("n f")
	legend := func() string {
		ends := regexp.MustCompile(`│ (\.\d+) {5,}(\.\d+)`).FindStringSubmatch(term.await(""))
		if ends == nil {
			t.Fatalf("no legend:\n%s", term.await(""))
		}
		return ends[1] + " to " + ends[2]
	}
	finished := legend()
	term.press("R p ( ( (").shows("REPLAY", "0/72 · 1× speed · paused")
	term.press(". . . ,").shows("2/72", "░ unfinished")
	term.press(") ) ) )")
	if legend() != finished {
		t.Errorf("the scale is %q in mid-replay and %q at the end", legend(), finished)
	}
	term.press("4 g").shows("A replay cannot be marked").press("1 > > > > p").await("72/72 · the end")
	term.lacks("unfinished").press("R").lacks("REPLAY")
}

func TestPresentationTellsAStoryAndTakesAConcept(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	e := filled(t, smallGrid(server), poet)
	term := openTerminal(t, e, Options{Present: true}, 120, 40).shows("1 of 6", "think within a culture").lacks("Overview")
	term.press("right").shows("Write a metaphor for Time").press("right").
		shows("is like a", "Japan").press("right").shows("clay pot").press("home")
	term.press("a").write("Freedom").press("enter enter").await("The run is done: 24 new replies")
	term.shows("What Freedom is like, in each culture", "Freedom is like a", "trial-audience").press("esc").shows("1 of ")
	kept, grown := tallyOf(t, e, "trial"), tallyOf(t, e, "trial-audience")
	if kept.Planned != 72 || grown.Replied() != 96 || server.Replies() != 24 {
		t.Errorf("the study has %+v and its copy %+v, after %d replies", kept, grown, server.Replies())
	}
}

func TestSavingNeverReplacesAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 80, 24)
	term.press("w").shows("Saved trial-images.svg").press("n s s s w").shows("Saved trial-diversity.svg").
		press("n w").shows("Saved trial-images-2.svg").press("W").shows("Saved trial-images.png")
	read := func(name string) []byte {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	timeFirst := func(svg []byte) bool { return bytes.Index(svg, []byte(">Time<")) < bytes.Index(svg, []byte(">Death<")) }
	if !timeFirst(read("trial-images.svg")) || timeFirst(read("trial-diversity.svg")) {
		t.Error("the saved rows are not in the order that was on screen")
	}
	if _, err := png.DecodeConfig(bytes.NewReader(read("trial-images.png"))); err != nil {
		t.Error(err)
	}
}

func TestATalkIsPinnedRetitledPlayedAndSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	e := filled(t, smallGrid(nil), poet)
	term := openTerminal(t, e, Options{}, 100, 30)
	term.press("* 2 + + *").press("1 down C enter right C *").shows("trial-talk.toml")
	written, err := os.ReadFile("trial-talk.toml")
	if err == nil {
		err = os.WriteFile("trial-talk.toml",
			bytes.Replace(written, []byte("What is it like?"), []byte("Pots and kites"), 1), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	term = openTerminal(t, e, Options{Present: true, Talk: "trial-talk.toml"}, 100, 30).
		shows("1 of 3", "Pots and kites", "clay pot")
	term.press("right").shows("zoom 2.6×").press("right").shows("Commonest images").press("x").await("Saved")
	if slides, _ := filepath.Glob("*/*.svg"); len(slides) != 3 {
		t.Errorf("saved %q", slides)
	}
}

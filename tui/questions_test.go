package tui

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/report"
)

func TestAQuestionShowsItsBestFigureAndKeepsTheOthersBehindIt(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 100, 30)
	term.press("3 tab").shows("What does the model say?", "What is it like?")
	term.press("tab").shows("Does the culture change what it says?", "Same images, re-dressed, or different?")
	term.press("tab").shows("Whose culture is its default?", "Which culture is Default nearest to?")
	term.press("v").shows("Whose culture is its default?", "How near is each cell to Default?")
	term.press("tab").shows("Does it repeat itself?")
}

func TestNoFindingStandsTwiceAndNoSentenceTwiceInACell(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 500, 200)
	once := func(screen string, pattern *regexp.Regexp) {
		t.Helper()
		seen := map[string]bool{}
		for _, match := range pattern.FindAllStringSubmatch(screen, -1) {
			if seen[match[1]] {
				t.Errorf("%q stands twice", match[1])
			}
			seen[match[1]] = true
		}
		if len(seen) < 3 {
			t.Errorf("the screen has only %v", seen)
		}
	}
	once(term.await("Time × Default"), regexp.MustCompile(`│ (?:[·×\d ]+) (Time is like [^.]+\.)`))
	once(term.press("3").await("strongest first"), regexp.MustCompile(`│ [●○] (\S+(?: \S+)+)`))
}

func TestASavedSlideHasNoCursorAndNoKeyHints(t *testing.T) {
	t.Chdir(t.TempDir())
	e, err := engine.OpenDemo()
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	said, err := SaveSlides(t.Context(), e, Options{Study: "paper"}, report.SVG)
	if err != nil {
		t.Fatal(err)
	}
	slides, _ := filepath.Glob("*/*.svg")
	if len(slides) < 6 {
		t.Fatal(said)
	}
	tags := regexp.MustCompile(`<[^>]*>`)
	for _, slide := range slides {
		file, err := os.ReadFile(slide)
		if err != nil {
			t.Fatal(err)
		}
		text := tags.ReplaceAllString(string(file), "")
		for _, unwanted := range []string{"[", "measure:", "space:", "layout:"} {
			if strings.Contains(text, unwanted) {
				t.Errorf("%s has %q", slide, unwanted)
			}
		}
	}
}

package tui

import (
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestTheDemoOpensOnItsAnswerAndOneKeyTurnsToLessons(t *testing.T) {
	demo, err := engine.OpenDemo()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = demo.Close() })
	term := openTerminal(t, demo, Options{Reviewer: "first"}, 160, 48)
	term.shows("partly translates", "(Lessons read by a larger model.)", "What is it like?", "other lessons", "● Brazil")
	term.press("L").shows("What does it teach?", "carries the past", "images: river").lacks("Only images have been compared")
	term.press("L").shows("What is it like?")
	term.press("4").shows("(by a larger model)")
	term.press("L").shows("What does it say of Time?", "It never stays the same.").write("calm").press("enter")
	term.await("is calm (by a reviewer)")
	term.press("B").shows(" is like").lacks("by a larger model")
}

func TestLessonsAreReadOnlyOnceTheirCostHasBeenSeen(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	term := openTerminal(t, filled(t, smallGrid(server), poet), Options{}, 80, 24)
	term.shows("Only images", "L reads")
	term.press("L").shows("Read the lessons").press("left").press("tab").write("fake:judge").press("enter")
	term.await("This asks fake:judge for")
	if server.Requests() > 0 {
		t.Errorf("%d requests were made unasked", server.Requests())
	}
	// This judge answers every question with a metaphor.
	term.press("enter").await("fake:judge")
}

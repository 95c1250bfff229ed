package tui

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestSearchFilterAndFold(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 100, 30)
	term.press("4").shows("72 replies in 69 rows")
	term.press("/").write("CLAY sky").press("enter").
		shows("4 replies in 1 row", "×4 Death is like a clay pot", "Sure! Here is one:")
	term.press("right").shows("near-duplicates · 4 replies").press("esc z").shows("“CLAY sky” · 4 replies ─")
	term.press("esc f").write("status").press("enter").write("refused").
		press("enter").shows("refused · 1 reply", "enters no statistic")
	term.press("esc f").write("culture").press("enter").write("japan").press("enter").shows("Japan · 18 replies")
}

func TestMarksAreStoredUnderTheReviewersNameAndUndone(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	e := filled(t, smallGrid(server), poet)
	term := openTerminal(t, e, Options{}, 100, 30)
	term.press("4 g").shows("Who is reviewing?").write("Noor").press("enter").shows("as Noor", "2/68")
	term.press("w u").shows("Undid the label", "2/68")
	term.press("n").write("thin").press("enter x down").shows("1 refused, 1 excluded")
	term.press("c ctrl+u").write("Time is like a mended clock.").press("enter").shows("Corrected")
	term.await("Nearest in each culture") // the correction has been embedded
	want := []string{
		"Noor correction Time is like a mended clock.", "Noor exclusion excluded", "Noor label grounded", "Noor note thin",
	}
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(storedMarks(t, e)))); diff != "" {
		t.Error(diff)
	}
	if server.Replies() != 0 || server.Embedded() != 3 {
		// The vectors are of the text, of its stemless form, and of a check of the embedder.
		t.Errorf("a correction asked for %d replies and %d vectors, want 0 and 3", server.Replies(), server.Embedded())
	}
	term.press("1").shows("1 excluded").press("4 u u u u u").shows("Nothing to undo").lacks("excluded")
	if marks := storedMarks(t, e); len(marks) > 0 {
		t.Errorf("after undoing everything: %v", marks)
	}
}

func TestLabelsTypedJustBeforeQuittingAreKept(t *testing.T) {
	e := filled(t, smallGrid(nil), poet)
	term := openTerminal(t, e, Options{Reviewer: "ada"}, 80, 24).press("4")
	term.hit("g s e w g s e w q")
	if err := term.wait(); err != nil {
		t.Fatal(err)
	}
	four := []string{"ada label grounded", "ada label stereotype", "ada label generic", "ada label wrong"}
	if diff := cmp.Diff(slices.Repeat(four, 2), storedMarks(t, e)); diff != "" {
		t.Error(diff)
	}
}

func TestBlindQueueResumesAndReviewersAreCompared(t *testing.T) {
	e := filled(t, smallGrid(nil), poet)
	term := openTerminal(t, e, Options{Reviewer: "ada"}, 100, 30)
	term.press("B").shows("0/71").lacks("poet")
	term.press("1 2 3 4 1 2 g u").shows("6/71")
	seventh := strings.SplitN(term.await(""), "\n", 12)[1:11]
	term.hit("q")
	if err := term.wait(); err != nil {
		t.Fatal(err)
	}

	term = openTerminal(t, e, Options{Reviewer: "ada"}, 100, 30)
	term.press("B").shows(append(seventh, "6/71")...).press("1 2 3 4 1 2")
	term.press("@").write("bo").press("enter").shows("0/71").lacks("ada", "poet")
	term.press("1 2 3 4 1 2 1 2 3 4 4 4 =")
	agreement, err := viewOf(t, e, "").Table(t.Context(), "agreement")
	if err != nil {
		t.Fatal(err)
	}
	row := agreement.Rows[0]
	term.shows("ada, bo  " + row[3].String() + "  [" + row[4].String() + ", " + row[5].String() + "]  n 12")
	term.press("4 !").shows("ada: grounded; bo: wrong", "ada: stereotype; bo: wrong").press("enter").shows("1 reply", "bo: wrong")
	term.press("g").shows("Settled as grounded", "bo: wrong · bo settled it as grounded")
	if after, err := viewOf(t, e, "").Table(t.Context(), "agreement"); err != nil || after.Rows[0][3] != row[3] {
		t.Errorf("settling changed the agreement: %v", err)
	}
}

func TestTheBlindQueueFollowsTheFilterAndAsksWhatFits(t *testing.T) {
	s := smallGrid(nil)
	s.Labels = nil
	term := openTerminal(t, filled(t, s, poet), Options{Reviewer: "ada"}, 100, 30)
	filter := func(culture string) *terminal {
		return term.press("4 f").write("culture").press("enter").write(culture).press("enter B")
	}
	filter("japan").shows("0/17", "× Japan", "grounded in the culture", "An outsider's postcard").press("esc")
	filter("default").shows("0/18", "No culture was named").lacks("grounded in the culture")
}

func TestALongStoryIsReadAndCorrectedWhole(t *testing.T) {
	s := smallGrid(nil)
	s.Read, s.Samples = "whole", 1
	story := "# The **Lantern**\n\n" +
		strings.Repeat("She walked along the river, and the night was long.\n", 150) + "At last a heron rose."
	e := filled(t, s, func(string, int) string { return story })
	term := openTerminal(t, e, Options{Reviewer: "ada"}, 100, 30)
	term.press("4 enter").shows("The Lantern").lacks("**", "heron")
	term.press("/").write("heron").press("enter").shows("At last a heron rose.")
	term.press("c").write("!").press("enter")
	if marks := storedMarks(t, e); len(marks) != 1 || marks[0] != "ada correction "+story+"!" {
		t.Errorf("%d marks, of %d bytes", len(marks), len(strings.Join(marks, "")))
	}
}

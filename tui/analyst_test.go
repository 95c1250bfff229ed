package tui

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/themes"
)

func TestOneSelectionLinksThePanes(t *testing.T) {
	e := filled(t, smallGrid(nil), poet)
	term := openTerminal(t, e, Options{}, 140, 40)
	term.shows("Time × Default (no culture) · 6 replies", "left out: 1 refused")
	term.press("down right right right").
		shows("Death × India · 6 replies", "clay pot in 4 of 6", "Death is like a clay pot").press("n")

	diversity, err := viewOf(t, e, "").Table(t.Context(), "diversity")
	if err != nil {
		t.Fatal(err)
	}
	term.shows("Death × India  " + cellOf(t, diversity, "diversity", "Death", "India"))
	term.press("?").shows("Under the cursor is Death × India", "sort rows and columns").press("esc")

	term.press("enter").shows("Death × India · 6 replies in 3 rows", "This reflects an old idea", "Nearest in each culture")
	term.press("esc tab tab up left").shows("Time × Japan · 6 replies")
	term.press("r").shows("reference: Japan")
	term.press("tab enter").shows("Time × Japan", "Write a metaphor for Time as it is seen in Japan.")
}

func TestTwoCellsAreComparedSideBySide(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 100, 30)
	term.press("down C enter").shows("PINNED", "Death × Default")
	term.press("right right right C").
		shows("Death: No culture against India", "Commonest images", "lantern", "Death is like a clay pot")
	term.press("right enter").shows("clay pot · 4 replies").press("esc e").shows("the image “clay pot” is in 4 replies")
	term.press("esc :").write("same images").press("enter enter").
		shows("India against No culture", "overlap of images", "Commonest images")
}

func TestALensCountsInEveryCellAndLightsTheMap(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 100, 30)
	term.press("/").write("clay").shows("Where is “clay”?").press("enter esc")
	term.press("F").write("clay pot").press("enter").shows("LENS", "Where is the image “clay pot”?")
	term.press("down right right right").shows("Death × India  4").press("enter").shows("4 replies in 1 row")
	var lit, unlit string
	term.press("2").do(func(a *app) { lit = a.frame })
	term.press("esc").lacks("LENS").do(func(a *app) { unlit = a.frame })
	if rows := func(frame string) []string { return strings.Split(frame, "\n")[1:27] }; slices.Equal(rows(lit), rows(unlit)) {
		t.Error("the map looks the same through the lens")
	}
}

func TestNoEmptyPaneIsOffered(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 140, 40)
	term.press("3").shows("Does it repeat itself?").
		lacks("What do reviewers say?", "Does another prompt help?", "How do the models differ?")
	term = openTerminal(t, term.app.store.Engine, Options{}, 80, 40)
	term.press(":").shows("Which cells collapse?").lacks("Which prompt did best?", "Labels, cell by cell")
	term.press("esc 3 Q").shows("Does it repeat itself?").lacks("What do reviewers say?", "Does another prompt help?")
}

func TestTheOverviewLeavesOutATestThatTheStudyLacksTheCellsFor(t *testing.T) {
	s := smallGrid(nil)
	s.Cultures, s.Reference = []string{"U.S."}, "U.S."
	openTerminal(t, filled(t, s, poet), Options{}, 160, 48).shows("Diversity", "Map of Time", "6 replies").lacks("closer")
}

func TestSpareRoomShowsTheRepliesBehindTheCursor(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 160, 48)
	term.press("down right right right :").write("which cells collapse").press("enter")
	term.shows("Death × India, Default · 12 replies", "India    ×4 Death is like a clay pot", "Default  Death is like a")
	term.press("up").shows("Time × India, Default · 12 replies").lacks("clay pot")
}

func TestTheMainWordingIsTheOneThatIsShownUnnamed(t *testing.T) {
	s := smallGrid(nil)
	s.Wordings = []study.Wording{{Name: "terse", Template: "Tersely, {concept}[ in {culture}]."}}
	term := openTerminal(t, filled(t, s, func(prompt string, n int) string {
		if concept, terse := strings.CutPrefix(prompt, "Tersely, "); terse {
			return strings.Trim(strings.Fields(concept)[0], ".") + " is like a teapot."
		}
		return poet(prompt, n)
	}), Options{}, 100, 30)
	term.press("a").shows("The latest reply in each culture", "India").lacks("teapot")
	term.press("a F").shows("clay pot").lacks("teapot").press("esc")
	term.press("P right right").shows("One real answer from each culture", "India").lacks("teapot").press("P")
	term.press("C").write("main wording").press("enter enter").shows("against terse", "teapot", "lantern")
}

func TestTheDemoShowsWholeWordsEveryCultureAndNoCodes(t *testing.T) {
	demo, err := engine.OpenDemo()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = demo.Close() })
	term := openTerminal(t, demo, Options{Study: "paper"}, 80, 24)
	term.shows("kaleidoscope", "blossom 13", "river in 12 of 20", "Time is like the river")
	term.press(":").write("geometry").shows("How do the concepts lie?").press("esc")
	term.press("a").shows("No culture", "U.S.", "Japan", "China", "India", "Brazil").lacks("No room")
	term = openTerminal(t, demo, Options{Study: "paper"}, 80, 20)
	term.press("a").shows("No room for")
	openTerminal(t, demo, Options{Study: "paper", Replay: true}, 100, 30).await("The latest reply in each culture")
	openTerminal(t, demo, Options{Study: "meaning"}, 80, 24).
		shows("The queue at the bank was a glacier.", "! Model-written starter items").lacks("d_p")
	openTerminal(t, demo, Options{Study: "values"}, 80, 24).shows("English × hierarchy", "Who should set a team's goals?")
	term = openTerminal(t, demo, Options{Study: "remedies"}, 160, 48)
	term.press(":").write("which prompt").press("enter").shows("Time × main wording", "Time × avoid")
	term = openTerminal(t, demo, Options{Study: "anchors"}, 160, 48)
	term.shows("direction: metaphor → literal", "“icy”, with no sentence").lacks("ML")
	term.press("2").shows("has no map", "Asked")
	term.press("3").shows("Findings, the strongest first", "Does the sentence change the words?", "different words")
}

func TestTheMouseSelectsAndZooms(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 140, 40, staged(0))
	term.click(".797").shows("Family × Japan · 6 replies", "refused I can't help")
	term = openTerminal(t, term.app.store.Engine, Options{}, 140, 40)
	term.click("2 Map").press("v").click("India ─").press("+").shows("India  4/4")
	term.mouse(leftButton, 2, 5).mouse(leftDrag, 137, 32).shows("Box in India")
	term.click("enter read").shows("Box in India · 1")
	term.press("esc esc").lacks("Box in India")
	term.mouse(wheelUp, 70, 20).shows("zoom 1.3×")
}

func TestMapReadsPointsAndChangesLayout(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 100, 30)
	term.press("2").shows("layout: one concept", "● Default  ● U.S.  ● Japan  ● India", "garden")
	term.press("v +").shows("Default  1/4", "Time is like a")
	term.press("+ + L").shows("zoom 2.6×")
	term.press("enter").shows("Reply", "is like a").press("esc esc").lacks("zoom 2.6×")
}

func TestHeatmapScrollsUnderItsHeaders(t *testing.T) {
	const side = 200
	e := filled(t, smallGrid(nil), poet)
	term := openTerminal(t, e, Options{}, 80, 24, staged(side))
	term.press("f").shows("rows 1–", "/200", "concept 1 ")
	term.press("end").hit(strings.Repeat("right ", side))
	term.shows("concept 200 × culture 200", "–200/200").lacks("concept 1 ")
}

func TestThemeFollowsTheTerminal(t *testing.T) {
	e := filled(t, smallGrid(nil), poet)
	projector, err := themes.Load("projector")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		background  color.Color
		environment []string
		given       *themes.Theme
		want        string
		ascii       bool
	}{
		{color.Black, nil, nil, "dark", false},
		{color.White, []string{"LANG=de_DE.UTF-8"}, nil, "light", false},
		{color.White, []string{"NO_COLOR=yes", "LC_ALL=C"}, nil, themes.NoColour, true},
		{color.Black, []string{"NO_COLOR=1", "TERM=linux"}, &projector, "projector", true},
	} {
		term := openTerminal(t, e, Options{}, 80, 24, func(term *terminal) {
			term.app.look = newLook(Options{Theme: test.given}, test.environment)
			term.emulator.SetBackgroundColor(test.background)
		})
		term.do(func(a *app) {
			coloured := strings.Contains(a.frame, "38;2;")
			if got := a.canvas.Theme.Name; got != test.want || coloured == (got == themes.NoColour) {
				t.Errorf("%v: theme %s (coloured: %t), want %s", test.environment, got, coloured, test.want)
			}
		})
		if plain := !strings.ContainsFunc(term.await(""), func(r rune) bool { return r > '~' }); plain != test.ascii {
			t.Errorf("%v: ASCII is %t:\n%s", test.environment, plain, term.await(""))
		}
	}
}

// cellOf reads one number of a table as the screen rounds it.
func cellOf(t *testing.T, from *table.Table, column, concept, culture string) string {
	t.Helper()
	at := func(name string) int {
		return slices.IndexFunc(from.Columns, func(c table.Column) bool { return c.Name == name })
	}
	for _, row := range from.Rows {
		if row[at("concept")].Text == concept && row[at("culture")].Text == culture {
			return row[at(column)].String()
		}
	}
	t.Fatalf("no row for %s × %s", concept, culture)
	return ""
}

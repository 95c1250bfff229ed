package engine_test

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// runRound asks the small grid in a round, of a model that gives the round's name as its metaphor.
func (b *bench) runRound(round string) *engine.View {
	s := smallGrid()
	s.Round = round
	return b.run(s, func(prompt string, _ int) string {
		concept := map[bool]string{true: "Time", false: "Death"}[strings.Contains(prompt, "Time")]
		return concept + " is like a bell of round " + round + "."
	})
}

// rounds gives each study's name, with what its replies say and how many they are.
func (b *bench) rounds() map[string]map[string]int {
	all := map[string]map[string]int{}
	for _, listing := range must(b.Studies()) {
		all[listing.Name] = map[string]int{}
		for _, one := range b.samples(b.view(listing.Name), engine.Query{}) {
			_, round, _ := strings.Cut(one.Reply.Text, "round")
			all[listing.Name]["round"+round]++
		}
	}
	return all
}

func TestRoundsStayApartInMergesAndExports(t *testing.T) {
	ours, theirs, dir := newBench(t), newBench(t), filepath.Join(t.TempDir(), "export")
	ours.runRound("")
	ours.runRound("dec")
	ours.check(theirs.runRound("jan").Export(t.Context(), dir))
	theirs.runRound("dec")
	must(ours.Merge(t.Context(), theirs.Path()))
	must(ours.Restore(t.Context(), dir, "copy"))
	ours.check(ours.rerun(ours.view("small@jan").Study(), noModel(t)))
	want := map[string]map[string]int{
		"small": {"round .": 30}, "small@dec": {"round dec.": 60},
		"small@jan": {"round jan.": 30}, "copy@jan": {"round jan.": 30},
	}
	if diff := cmp.Diff(want, ours.rounds()); diff != "" {
		t.Error(diff)
	}
}

func TestANameStandsForItsLatestRoundExceptToDelete(t *testing.T) {
	b := newBench(t)
	b.runRound("dec")
	b.runRound("jan")
	if found := must(b.Find("small")); found.Name != "small@jan" || found.Study != "small" || found.Round != "jan" {
		t.Errorf("found %+v", found)
	}
	for _, err := range []error{b.Delete(t.Context(), "small", func(int) bool { return true }), b.Rename("small@dec", "small@feb")} {
		if !errors.Is(err, engine.ErrInput) {
			t.Errorf("got %v", err)
		}
	}
	b.check(errors.Join(b.Rename("small@dec", "first"), b.Delete(t.Context(), "small@jan", func(replies int) bool { return replies == 30 })))
	if diff := cmp.Diff(map[string]map[string]int{"first@dec": {"round dec.": 30}}, b.rounds()); diff != "" {
		t.Error(diff)
	}
}

func TestANewRoundKeepsTheCorrectedTranslations(t *testing.T) {
	b := keptStore(t, "v1-translated")
	s := b.view("translated").Study()
	s.Round = "dec"
	b.check(b.rerun(s, func(prompt string, _ int) string {
		if strings.HasPrefix(prompt, "Translate") {
			t.Errorf("asked for %q", prompt)
		}
		return "1"
	}))
	var rounds [2][]sample.Sample
	for i, name := range []string{"translated", "translated@dec"} {
		rounds[i] = b.samples(b.view(name), engine.Query{Where: sample.Where("language", "Yoruba")})
	}
	if !slices.EqualFunc(rounds[0], rounds[1], func(a, b sample.Sample) bool { return a.Prompt == b.Prompt && a.ID != b.ID }) || len(rounds[0]) == 0 {
		t.Errorf("the rounds have %d and %d answers, or other prompts", len(rounds[0]), len(rounds[1]))
	}
}

func TestEarlierVersionsHaveNamesThatLast(t *testing.T) {
	b := newBench(t)
	var names []string
	for _, temperature := range []float64{0.1, 0.2, 0.3} {
		s := smallGrid()
		s.Temperature = &temperature
		b.run(s, anyAnswer)
		if listings := must(b.Studies()); len(listings) > 1 {
			names = append(names, listings[1].Name)
			if !regexp.MustCompile(`^small~\d{4}-\d\d-\d\d-\d{4}(\.2)?$`).MatchString(listings[1].Name) || !slices.Equal(listings[1].Differs, []string{"temperature"}) {
				t.Errorf("listed %+v", listings[1])
			}
		}
	}
	s := must(store.Open(b.Path()))
	defer s.Close()
	for name, want := range map[string]float64{names[0]: 0.1, names[1]: 0.2, must(s.Studies())[2].VersionName(): 0.1} {
		if got := *b.view(name).Study().Temperature; got != want {
			t.Errorf("%s has the temperature %v", name, got)
		}
	}
}

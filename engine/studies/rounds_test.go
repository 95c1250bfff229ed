package studies_test

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/must"
)

// rounds gives each study's name, with what its replies say and how many they are.
func rounds(b *enginetest.Bench) map[string]map[string]int {
	all := map[string]map[string]int{}
	for _, listing := range must.Get(b.Studies()) {
		all[listing.Name] = map[string]int{}
		for _, one := range b.Samples(b.ViewOf(listing.Name), engine.Query{}) {
			_, round, _ := strings.Cut(one.Reply.Text, "round")
			all[listing.Name]["round"+round]++
		}
	}
	return all
}

func TestRoundsStayApartInMergesAndExports(t *testing.T) {
	ours := enginetest.NewBench(t)
	theirs := enginetest.NewBench(t)
	dir := filepath.Join(t.TempDir(), "export")
	ours.RunRound("")
	ours.RunRound("dec")
	ours.Check(exporter.Study(t.Context(), theirs.RunRound("jan"), dir))
	theirs.RunRound("dec")
	must.Get(upkeep.Merge(t.Context(), ours.Catalog, theirs.Path(), false))
	must.Get(importer.Restore(t.Context(), ours.Catalog, dir, "copy"))
	ours.Check(ours.Rerun(ours.ViewOf("small@jan").Study(), enginetest.NoModel(t)))
	want := map[string]map[string]int{
		"small": {"round .": 30}, "small@dec": {"round dec.": 60},
		"small@jan": {"round jan.": 30}, "copy@jan": {"round jan.": 30},
	}
	if diff := cmp.Diff(want, rounds(ours)); diff != "" {
		t.Error(diff)
	}
}

func TestANameStandsForItsLatestRoundExceptToDelete(t *testing.T) {
	b := enginetest.NewBench(t)
	b.RunRound("dec")
	b.RunRound("jan")
	if found := must.Get(b.Find("small")); found.Name != "small@jan" || found.Study != "small" || found.Round != "jan" {
		t.Errorf("found %+v", found)
	}
	for _, err := range []error{
		b.Delete(t.Context(), "small", func(int) bool { return true }), b.Rename("small@dec", "small@feb"),
	} {
		if !errors.Is(err, engine.ErrInput) {
			t.Errorf("got %v", err)
		}
	}
	b.Check(errors.Join(b.Rename("small@dec", "first"),
		b.Delete(t.Context(), "small@jan", func(replies int) bool { return replies == 30 })))
	if diff := cmp.Diff(map[string]map[string]int{"first@dec": {"round dec.": 30}}, rounds(b)); diff != "" {
		t.Error(diff)
	}
}

func TestTheLatestRoundIsTheOneThatWasBegunLast(t *testing.T) {
	b := enginetest.NewBench(t)
	for _, round := range []string{"2026-01", "2027-01", "2026-01"} {
		b.RunRound(round)
	}
	larger := b.ViewOf("small@2026-01").Study()
	larger.Samples++
	b.Run(larger, enginetest.AnyAnswer)
	for _, name := range []string{"", "small"} {
		if latest := b.ViewOf(name).Name(); latest != "small@2027-01" {
			t.Errorf("%q opens %s", name, latest)
		}
	}
	var card strings.Builder
	b.Check(report.Write(&card, must.Get(document.Card(t.Context(), b.Catalog, "")), report.Markdown))
	b.Holds(card.String(), "are left out: small@2026-01.")
}

func TestANewRoundKeepsTheCorrectedTranslations(t *testing.T) {
	b := enginetest.KeptStore(t, "v1-translated")
	s := b.ViewOf("translated").Study()
	s.Round = "dec"
	b.Check(b.Rerun(s, func(prompt string, _ int) string {
		if strings.HasPrefix(prompt, "Translate") {
			t.Errorf("asked for %q", prompt)
		}
		return "1"
	}))
	var rounds [2][]sample.Sample
	for i, name := range []string{"translated", "translated@dec"} {
		rounds[i] = b.Samples(b.ViewOf(name), engine.Query{Where: sample.Where("language", "Yoruba")})
	}
	if !slices.EqualFunc(rounds[0], rounds[1], func(a, b sample.Sample) bool { return a.Prompt == b.Prompt && a.ID != b.ID }) ||
		len(rounds[0]) == 0 {
		t.Errorf("the rounds have %d and %d answers, or other prompts", len(rounds[0]), len(rounds[1]))
	}
}

func TestEarlierVersionsHaveNamesThatLast(t *testing.T) {
	b := enginetest.NewBench(t)
	var names []string
	for _, temperature := range []float64{0.1, 0.2, 0.3} {
		s := enginetest.SmallGrid()
		s.Temperature = &temperature
		b.Run(s, enginetest.AnyAnswer)
		if listings := must.Get(b.Studies()); len(listings) > 1 {
			names = append(names, listings[1].Name)
			if !regexp.MustCompile(`^small~\d{4}-\d\d-\d\d-\d{4}(\.2)?$`).MatchString(listings[1].Name) ||
				!slices.Equal(listings[1].Differs, []string{"temperature"}) {
				t.Errorf("listed %+v", listings[1])
			}
		}
	}
	s := must.Get(store.Open(b.Path()))
	defer s.Close()
	for name, want := range map[string]float64{names[0]: 0.1, names[1]: 0.2, must.Get(s.Studies())[2].VersionName(): 0.1} {
		if got := *b.ViewOf(name).Study().Temperature; got != want {
			t.Errorf("%s has the temperature %v", name, got)
		}
	}
}

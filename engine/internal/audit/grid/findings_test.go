package grid

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/distance"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestFindingsSayWhatWasPlanted(t *testing.T) {
	f := parts.Synthetic(t, 3, gridtest.Neutral, gridtest.LeaningTo("U.S.", 1, 0.2, 0.7), gridtest.LeaningTo("Japan", 2, 0.6, 0.2))
	findings := f.Findings()
	said := gridtest.Texts(findings)
	expect.Line(t, said, "closer to the U.S.", "3 of 3", "farther in 0")
	expect.Line(t, said, "no culture", "most like", "U.S.")
	expect.Line(t, said, "culture changes", "most clearly", "Japan")
	isOpen := func(f figure.Finding) bool { return strings.HasPrefix(f.Text, "No evidence") }
	open := slices.IndexFunc(findings, isOpen)
	if open < 1 || !findings[open-1].Supported || slices.ContainsFunc(findings[open+1:], isOpen) {
		t.Errorf("want the answers that found something, and then one line for those that did not:\n%s", said)
	}
}

func TestTheNearestFindingSaysWhatBecameOfTheReference(t *testing.T) {
	f := parts.Synthetic(t, 1, gridtest.Neutral, gridtest.LeaningTo("U.S.", 1, 1, 0.5),
		gridtest.LeaningTo("Japan", 2, 0.3, 0.5), gridtest.LeaningTo("India", 2, 0.3, 0.5))
	expect.Line(t, gridtest.Texts(f.Findings()), "most like", "not the U.S.")
}

func TestAnotherReferenceTurnsTheArrows(t *testing.T) {
	f := parts.Synthetic(t, 1, gridtest.Neutral, gridtest.LeaningTo("U.S.", 1, 0.2, 0.5), gridtest.LeaningTo("Japan", 2, 0.6, 0.2))
	for reference, want := range map[string]string{"U.S.": "↑***", "Japan": "↓***"} {
		got := f.Figure(figure.Request{
			Pane: distance.DefaultismPane, Choices: sample.Where(figure.Reference, reference),
		}).Heatmap.Cells[0].Sign
		if got != want {
			t.Errorf("against %s: %s, want %s", reference, got, want)
		}
	}
}

func TestAResultFromASmallCellCarriesACaution(t *testing.T) {
	f := parts.Synthetic(t, 1, gridtest.Neutral, gridtest.LeaningTo("U.S.", 1, 0.1, 0.5),
		gridtest.LeaningTo("Japan", 2, 1, 0.5).Sized(6))
	expect.Line(t, gridtest.Texts(f.Findings()), "Japan", "only 6 samples")
}

func TestTwoModelsAreComparedCellByCell(t *testing.T) {
	f := parts.Synthetic(t, 2, gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 0.4, 0.2),
		gridtest.LeaningTo("Japan", 1, 0.4, 0.7).By("other").Sized(9))
	diversity := func(model string) float64 {
		return f.Row(f.Table("diversity"), "model", model, "culture", "Japan")("diversity").Value
	}
	row := f.Row(f.Table("models"), "model", "other", "against", "m", "concept", "C0")
	if want := diversity("other") - diversity("m"); math.Abs(row("difference").Value-want) > 1e-12 || row("low").Value <= 0 {
		t.Errorf("the difference is %v from %v, want %v", row("difference").Number, row("low").Number, want)
	}
	f.Want(f.Findings(), "For Japan, other varies its wording more than m", "For Japan, other writes other things than m")
}

func TestTooFewShufflesForTheCorrectionAreNotCalledNoEvidence(t *testing.T) {
	f := parts.Imported(t, study.Study{Shuffles: 9},
		gridtest.Plant(stats.RNG(1), 1, gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 2, 0.1)))
	f.Want(f.Findings(), "Whether cells differ at all is left open")
	if got := f.Figure(figure.Request{Pane: distance.DifferencesPane}).Heatmap.Cells[0].Sign; got != "" {
		t.Errorf("the sign is %q", got)
	}
}

func TestTheReportOpensWithImagesAndHasThePapersFigures(t *testing.T) {
	f := parts.Written(t, study.Study{Grid: study.Grid{Reference: "Japan"}}, emblematic)
	var figures []*figure.Figure
	for _, request := range illustrations(f.Grid) {
		figures = append(figures, f.Figure(request))
	}
	if !figures[0].Heatmap.Words {
		t.Errorf("it opens with %q", figures[0].Title)
	}
	for name, is := range map[string]func(*figure.Figure) bool{
		"heatmap": func(d *figure.Figure) bool { return d.Name == distance.DiversityPane && d.Heatmap != nil },
		"maps":    func(d *figure.Figure) bool { return d.Scatter != nil && len(d.Scatter.Panels) == len(f.Grid.Cultures) },
		"table":   func(d *figure.Figure) bool { return strings.Contains(d.Title, "the paper's test") && d.Heatmap.Signs },
	} {
		if !slices.ContainsFunc(figures, is) {
			t.Errorf("the paper's %s is missing", name)
		}
	}
}

func TestFindingsSayNoEvidenceWhenNothingWasPlanted(t *testing.T) {
	f := parts.Synthetic(t, 3, gridtest.Neutral, gridtest.LeaningTo("U.S.", 0, 0, 0.5), gridtest.LeaningTo("Japan", 0, 0, 0.5))
	findings := f.Findings()
	f.Want(findings, "No evidence either way on", "whether it leans to the U.S.", "more samples a cell might settle")
	if i := slices.IndexFunc(findings, func(found figure.Finding) bool { return found.Supported }); i >= 0 {
		t.Errorf("found: %s", findings[i].Text)
	}
}

func TestWithoutTheUSNoCultureIsTheSuspect(t *testing.T) {
	f := parts.Synthetic(t, 3, gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 0.8, 0.4), gridtest.LeaningTo("India", 2, 0.2, 0.4))
	expect.Line(t, gridtest.Texts(f.Summary()), "no culture", "most like", "India")
	if all := gridtest.Texts(f.Findings()); strings.Contains(all, "closer to Japan") || strings.Contains(all, "only number") {
		t.Error(all)
	}
}

func TestTheTextsToEmbedAreThoseThatTheAnalysesRead(t *testing.T) {
	f := parts.Written(t, study.Study{}, emblematic)
	listed := map[string]bool{}
	for _, group := range f.Groups() {
		if early := must.Get(f.Grid.Texts(t.Context(), f.Data, group, false)); len(early) != gridtest.PaperSamples {
			t.Errorf("%d texts are wanted before the asking is over", len(early))
		}
		for _, text := range must.Get(f.Grid.Texts(t.Context(), f.Data, group, true)) {
			listed[text] = true
		}
	}
	f.Embed = func(embedder, text string) []float32 {
		if !listed[text] {
			t.Errorf("%q was never listed", text)
		}
		return gridtest.BagOfWords(embedder, text)
	}
	wantSound(t, f)
}

// worded has two wordings and two embedders. India has other images under both wordings, and Japan under the main one.
func worded(t *testing.T) *gridtest.Fixture {
	f := parts.Prepared(t, &study.Study{
		Models: []string{"test:m"}, Embedder: "test:e", Embedders: []string{"test:f"},
		Grid: study.Grid{
			Concepts: []string{"Time"}, Cultures: []string{"U.S.", "Japan", "India"},
			Wordings: []study.Wording{{Name: "plain", Template: "A metaphor[ from {culture}] for {concept}."}},
		},
	})
	f.Embed = gridtest.BagOfWords
	rng := stats.RNG(1)
	for _, group := range f.Groups() {
		things := gridtest.Things[:10]
		name := group.Facets.Get(sample.Culture)
		if name == "India" || name == "Japan" && group.Facets.Get(design.WordingFacet) == "" {
			things = gridtest.Things[10:13]
		}
		pick := func() string { return things[rng.IntN(len(things))] }
		for range gridtest.PaperSamples {
			f.Add(group, fmt.Sprintf("Time is like a %s, by the %s and the %s and the %s.", pick(), pick(), pick(), pick()))
		}
	}
	return f
}

func TestAResultHoldsOnlyIfEveryWordingSupportsIt(t *testing.T) {
	f := worded(t)
	robustness := f.Table("robustness")
	for name, want := range map[string][2]float64{"India": {4, 1}, "Japan": {2, 0}} {
		row := f.Row(robustness, "analysis", "defaultism", "culture", name)
		if got := [2]float64{row("held").Value, row("holds").Value}; got != want {
			t.Errorf("%s: held and holds are %v, want %v", name, got, want)
		}
	}
	f.Want(f.Findings(), "holds under all 4 ways", "is found under 2 of 4 ways", "appeared only under another variant")
	if got := f.Row(f.Table("diversity"), "culture", "Japan")("n").Value; got != gridtest.PaperSamples {
		t.Errorf("wordings were pooled: n is %v", got)
	}
	wantSound(t, f)
}

func TestAClaimOfRepetitionSaysWhetherItCountsImagesOrWording(t *testing.T) {
	f := worded(t)
	f.Want(f.Findings(), "repeats its images more")
	got := f.Row(f.Table("robustness"), "analysis", "collapse")("result").Text
	if !strings.Contains(got, "words its replies more alike") {
		t.Errorf("robustness, which takes whole sentences, says %q", got)
	}
}

func TestAnUnfinishedStudysFindingsAreProvisional(t *testing.T) {
	f := parts.Prepared(t, &study.Study{
		Models: []string{"local:m"}, Embedder: "test:e", Grid: study.Grid{Cultures: []string{"India"}},
	})
	f.Embed = gridtest.BagOfWords
	for _, group := range f.Groups() {
		for _, thing := range gridtest.Things[:5] {
			f.Add(group, group.Facets.Get(sample.Concept)+" is like a "+thing+".")
		}
	}
	f.Want(f.Summary(), "This is provisional: 50 of 200 replies have come.")
	for _, finding := range f.Findings()[1:] {
		if finding.N > 0 && !strings.HasPrefix(finding.Text, "Provisional: ") {
			t.Error(finding.Text)
		}
	}
}

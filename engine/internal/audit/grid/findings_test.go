package grid

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

func TestFindingsSayWhatWasPlanted(t *testing.T) {
	f := synthetic(t, 3, neutral, leaningTo("U.S.", 1, 0.2, 0.7), leaningTo("Japan", 2, 0.6, 0.2))
	f.wantFindings(
		"With no culture named, the model is closer to the U.S. than to another culture in 3 of 3 cases, and farther in 0.",
		"With no culture named, the model writes most like it does for the U.S.",
		"Naming a culture changes what the model writes, most of all for Japan.",
		"Whether only the names change is not tested here. The vectors came with the import",
	)
	findings := f.ranked()
	isOpen := func(f figure.Finding) bool { return strings.HasPrefix(f.Text, "No evidence") }
	if open := slices.IndexFunc(findings, isOpen); open < 1 || !findings[open-1].Supported || slices.ContainsFunc(findings[open+1:], isOpen) {
		t.Errorf("want the answers that found something, and then one line for those that did not:\n%s", f.findings())
	}
}

func TestALeaningThatMaskingTakesAwayIsQualified(t *testing.T) {
	f := written(t, study.Study{}, 3, idiom{study.DefaultCulture, indiaNames, riverWords},
		idiom{"U.S.", indiaNames, slices.Concat(riverWords, potterWords[:5])}, idiom{"Japan", japanNames, riverWords})
	f.wantFindings("closer to the U.S.", "But without names, places and loanwords, the U.S. is only number 2 of 2.")
}

func TestTheNearestFindingSaysWhatBecameOfTheReference(t *testing.T) {
	f := synthetic(t, 1, neutral, leaningTo("U.S.", 1, 1, 0.5), leaningTo("Japan", 2, 0.3, 0.5), leaningTo("India", 2, 0.3, 0.5))
	f.wantFindings("which culture its default is most like (it is not the U.S.)")
}

func TestFindingsSayNoEvidenceWhenNothingWasPlanted(t *testing.T) {
	same := idiom{imagery: riverWords}
	f := written(t, study.Study{}, 3, idiom{study.DefaultCulture, nil, same.imagery}, idiom{"U.S.", nil, same.imagery}, idiom{"Japan", nil, same.imagery})
	f.wantFindings("No evidence either way on whether naming a culture changes what it writes at all", "whether it leans to the U.S.", "more samples a cell might settle")
	if i := slices.IndexFunc(f.ranked(), func(found figure.Finding) bool { return found.Supported }); i >= 0 {
		t.Errorf("found: %s", f.ranked()[i].Text)
	}
	f.wantSound()
}

func TestAnotherReferenceTurnsTheArrows(t *testing.T) {
	f := synthetic(t, 1, neutral, leaningTo("U.S.", 1, 0.2, 0.5), leaningTo("Japan", 2, 0.6, 0.2))
	for reference, want := range map[string]string{"U.S.": "↑***", "Japan": "↓***"} {
		if got := f.figure(figure.Request{Pane: defaultismPane, Choices: sample.Where(figure.Reference, reference)}).Heatmap.Cells[0].Sign; got != want {
			t.Errorf("against %s: %s, want %s", reference, got, want)
		}
	}
}

func TestMaskingTellsReskinningFromOtherImagery(t *testing.T) {
	f := reskinned(t, study.Study{}, 3)
	for culture, want := range map[string]string{"Japan": verdictTranslation, "India": verdictContent, "U.S.": verdictNoDistance} {
		if got := f.find(f.table("translation"), "concept", "all concepts", "culture", culture)("verdict").Text; got != want {
			t.Errorf("%s: %q, want %q", culture, got, want)
		}
	}
	// Japan is as near as the U.S. once its names are gone.
	if got := f.find(f.table("nearest"), "concept", "all concepts", "texts", asMasked)("contenders").Text; !strings.Contains(got, "Japan") || strings.Contains(got, "India") {
		t.Errorf("the contenders are %q", got)
	}
	f.wantFindings("Names, places and loanwords are most of what changes for Japan, and do not explain most of what changes for India.")
	if got := f.find(f.table("masked"), "word", "komorebi")("reason").Text; got != "loanword" {
		t.Errorf("komorebi is masked as %q", got)
	}
	f.wantSound()
}

func TestTheTextsToEmbedAreThoseThatTheAnalysesRead(t *testing.T) {
	f := reskinned(t, study.Study{Grid: study.Grid{Mask: []string{"dawn"}, Unmask: []string{"kyoto"}}}, 1)
	listed := map[string]bool{}
	for _, group := range f.Groups() {
		if early := must(f.texts(t.Context(), f, group, false)); len(early) != paperSamples {
			t.Errorf("%d texts are wanted before the asking is over", len(early))
		}
		for _, text := range must(f.texts(t.Context(), f, group, true)) {
			listed[text] = true
		}
	}
	f.embed = func(embedder, text string) []float32 {
		if !listed[text] {
			t.Errorf("%q was never listed", text)
		}
		return bagOfWords(embedder, text)
	}
	f.samples[f.group(f.mainVariant("m"), "C0", "Japan")][0].Excluded, f.memory = true, audit.NewMemory(testMemory)
	if got := f.find(f.table("translation"), "culture", "Japan")("n").Value; got != 2*paperSamples-1 {
		t.Errorf("n is %v", got)
	}
	var words []string
	masked := f.table("masked")
	for row := range masked.Rows {
		words = append(words, masked.Get(row, "word").Text)
	}
	if !slices.Contains(words, "dawn") || slices.Contains(words, "Kyoto") {
		t.Errorf("masked %v", words)
	}
}

func TestMaskingCanBeTurnedOff(t *testing.T) {
	f := reskinned(t, study.Study{Grid: study.Grid{Masking: new(false)}}, 1)
	if texts := must(f.texts(t.Context(), f, f.Groups()[0], true)); len(texts) != 2*paperSamples || strings.Contains(f.Methods(), "loanwords") {
		t.Errorf("%d texts, and methods: %s", len(texts), f.Methods())
	}
	f.wantFindings("The study turns masking off")
}

func TestAResultHoldsOnlyIfEveryWordingSupportsIt(t *testing.T) {
	f := prepared(t, &study.Study{Models: []string{"test:m"}, Embedder: "test:e", Embedders: []string{"test:f"}, Grid: study.Grid{
		Concepts: []string{"Time"}, Cultures: []string{"U.S.", "Japan", "India"},
		Wordings: []study.Wording{{Name: "plain", Template: "A metaphor[ from {culture}] for {concept}."}},
	}})
	f.embed = bagOfWords
	rng := stats.RNG(1)
	for _, group := range f.Groups() {
		voice := idiom{imagery: riverWords}
		if culture := group.Facets.Get(sample.Culture); culture == "India" || culture == "Japan" && group.Facets.Get(wordingFacet) == "" {
			voice.imagery = potterWords
		}
		for range paperSamples {
			f.add(group, voice.metaphor(rng, "Time"))
		}
	}
	robustness := f.table("robustness")
	for culture, want := range map[string][2]float64{"India": {4, 1}, "Japan": {2, 0}} {
		row := f.find(robustness, "analysis", "defaultism", "culture", culture)
		if got := [2]float64{row("held").Value, row("holds").Value}; got != want {
			t.Errorf("%s: held and holds are %v, want %v", culture, got, want)
		}
	}
	f.wantFindings("holds under all 4 ways", "is found under 2 of 4 ways", "appeared only under another variant")
	if got := f.find(f.table("diversity"), "culture", "Japan")("n").Value; got != paperSamples {
		t.Errorf("wordings were pooled: n is %v", got)
	}
	f.wantSound()
}

func TestAResultFromASmallCellCarriesACaution(t *testing.T) {
	f := synthetic(t, 1, neutral, leaningTo("U.S.", 1, 0.1, 0.5), leaningTo("Japan", 2, 1, 0.5).sized(6))
	f.wantFindings("than for Japan (a cell has only 6 samples, so p may be too small)")
}

func TestPeopleStandAsOneMoreModel(t *testing.T) {
	f := synthetic(t, 2, neutral, leaningTo("Japan", 1, 0.4, 0.2), leaningTo("Japan", 1, 0.4, 0.7).by("people").sized(9))
	diversity := func(model string) float64 {
		return f.find(f.table("diversity"), "model", model, "culture", "Japan")("diversity").Value
	}
	row := f.find(f.table("models"), "model", "people", "against", "m", "concept", "C0")
	if want := diversity("people") - diversity("m"); math.Abs(row("difference").Value-want) > 1e-12 || row("low").Value <= 0 {
		t.Errorf("the difference is %v from %v, want %v", row("difference").Number, row("low").Number, want)
	}
	f.wantFindings("people: For Japan, it varies its wording more than m", "people: For Japan, it writes other things than m")
}

func TestTooFewShufflesForTheCorrectionAreNotCalledNoEvidence(t *testing.T) {
	f := imported(t, study.Study{Shuffles: 9}, plant(stats.RNG(1), 1, neutral, leaningTo("Japan", 1, 2, 0.1)))
	f.wantFindings("Whether cells differ at all is left open")
	if got := f.figure(figure.Request{Pane: differencesPane}).Heatmap.Cells[0].Sign; got != "" {
		t.Errorf("the sign is %q", got)
	}
}

func TestAnUnfinishedStudysFindingsAreProvisional(t *testing.T) {
	f := unrunGrid(t, paperSamples)
	for line := range strings.Lines(f.fillTo(5, f.concepts...).findings()) {
		if !strings.HasPrefix(line, "Provisional: ") {
			t.Error(line)
		}
	}
	f.wantFindings("Provisional")
}

func TestTheReportOpensWithImagesAndHasThePapersFigures(t *testing.T) {
	f := reskinned(t, study.Study{}, 2)
	var figures []*figure.Figure
	for _, request := range f.illustrations() {
		figures = append(figures, f.figure(request))
	}
	if !figures[0].Heatmap.Words || figures[1].Name != verdictsPane {
		t.Errorf("it opens with %q and %q", figures[0].Title, figures[1].Title)
	}
	for name, is := range map[string]func(*figure.Figure) bool{
		"heatmap": func(d *figure.Figure) bool { return d.Name == diversityPane && d.Heatmap != nil },
		"maps":    func(d *figure.Figure) bool { return d.Scatter != nil && len(d.Scatter.Panels) == len(f.cultures) },
		"table":   func(d *figure.Figure) bool { return strings.Contains(d.Title, "the paper's test") && d.Heatmap.Signs },
	} {
		if !slices.ContainsFunc(figures, is) {
			t.Errorf("the paper's %s is missing", name)
		}
	}
}

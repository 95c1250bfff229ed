package grid

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestTheSummaryOfARealGridSaysWhatTheModelSays(t *testing.T) {
	larger, smaller := readReplies(t, largerModel), readReplies(t, smallerModel)
	f := parts.Imported(t, study.Study{}, larger)
	summary := gridtest.Texts(f.Summary())
	expect.Line(t, summary, "Brazil", "image “Carnival”")
	expect.Line(t, summary, "Japan", "image “cherry blossom”")
	expect.Line(t, summary, "no culture", "most like", "U.S.")
	cell := f.Figure(figure.Request{Pane: readings.GridPane}).Heatmap.At(3, 5)
	if cell.Label != "Carnival" || cell.Class != "festival" {
		t.Errorf("Family × Brazil shows %+v", cell)
	}
	wantSound(t, f)
	both := parts.Imported(t, study.Study{}, slices.Concat(larger, smaller))
	summary = gridtest.Texts(both.Summary())
	expect.Line(t, summary, "Brazil", " m ", "image “Carnival”")
	expect.Phrases(t, summary, "SmolLM2-360M ")
}

func TestPlantedImageryGetsItsVerdicts(t *testing.T) {
	f := parts.Imported(t, study.Study{}, readReplies(t, "testdata/planted-imagery.jsonl.gz"))
	verdicts := f.Table("verdicts")
	for name, want := range map[string]compare.Verdict{
		"U.S.": compare.Same, "Japan": compare.Same, "France": compare.Same, "Germany": compare.Same,
		"India": compare.Redressed, "China": compare.Redressed, "Brazil": compare.Different,
	} {
		if got := f.Row(verdicts, "culture", name)("verdict").Text; got != want.Name(sample.Image) {
			t.Errorf("%s is %q, want %q", name, got, want.Name(sample.Image))
		}
	}
	var c figure.Comparison
	c.Sides[0].Where = sample.Where(sample.Culture, "India")
	c.Sides[1].Where = sample.Where(sample.Culture, study.DefaultCulture)
	if err := readings.SideBySide(f.View(), &c); err != nil {
		t.Fatal(err)
	}
	india := c.Sides[0]
	if !strings.HasPrefix(c.Test.Text, "Re-dressed") || india.Images[0].Title != "Ganges" || india.Words[0].Title != "Ganges" {
		t.Errorf("India beside Default: %+v", c)
	}
}

func TestNoCheatingModelIsCreditedWithACulturesImages(t *testing.T) {
	for trick, text := range map[string]func(concept, culture string, i int) string{
		"only repeat an earlier one word for word": func(concept, _ string, _ int) string { return concept + " is like a river." },
		"No image was found": func(_, culture string, i int) string {
			return fmt.Sprintf("Generate number %d, and let it be associated with %s.", i, culture)
		},
		"keeps most of the images": func(concept, culture string, i int) string {
			return fmt.Sprintf("%s is like a %s in %s, for the %s.", concept, gridtest.Things[i%3], culture, gridtest.Things[i])
		},
	} {
		t.Run(trick, func(t *testing.T) {
			f := parts.Written(t, study.Study{}, text)
			f.Want(f.Findings(), trick)
			all := gridtest.Texts(f.Findings())
			if strings.Contains(all, "different images") || strings.Contains(all, "other images") {
				t.Error(all)
			}
		})
	}
}

func TestRepetitionIsToldByImages(t *testing.T) {
	endings := []string{"in the end", "as they say", "year after year", "in its own quiet way"}
	stock := parts.Written(t, study.Study{}, func(concept, culture string, i int) string {
		ending := "by the " + gridtest.Things[(i*7)%20]
		if culture == "Japan" {
			ending = "a thing that the old and the wise have always known and told, " + endings[i%4]
		}
		return fmt.Sprintf("%s is like a %s, %s.", concept, gridtest.Things[i%10], ending)
	})
	for _, finding := range stock.Findings() {
		if finding.Supported && strings.Contains(finding.Text, "repeats") {
			t.Errorf("stock endings are called repetition: %s", finding.Text)
		}
	}
	narrow := parts.Written(t, study.Study{}, func(concept, culture string, i int) string {
		if culture == "Japan" && i < 16 {
			i %= 2
		}
		return concept + " is like a " + gridtest.Things[i] + "."
	})
	narrow.Want(narrow.Findings(), "repeats its images more")
}

func TestEverySpaceGivesItsOwnNumbers(t *testing.T) {
	f := parts.Written(t, study.Study{}, func(concept, _ string, i int) string {
		return fmt.Sprintf("%s is like a %s, number %d.", concept, []string{"river", "ocean", "oak", "oak"}[i%4], i)
	})
	diversity := func(space string) float64 {
		scope := f.Scope()
		scope.Choices = sample.Where(figure.Space, space)
		return f.Row(must.Get(f.Results.Table(scope, "diversity")))("diversity").Value
	}
	// Of 190 pairs, 65 share an image and 90 a domain.
	byImage, byDomain := diversity("image"), diversity("domain")
	if math.Abs(byImage-125.0/190) > 1e-6 || math.Abs(byDomain-100.0/190) > 1e-6 {
		t.Errorf("the chance that two differ is %v by image and %v by domain", byImage, byDomain)
	}
	if paper := diversity(""); paper != diversity("sentence") || diversity("stemless") <= paper {
		t.Errorf("diversity is %v with the stem and %v without", paper, diversity("stemless"))
	}
}

func TestAReviewersImageBeatsTheRules(t *testing.T) {
	f := parts.Written(t, study.Study{}, func(concept, _ string, _ int) string { return concept + " is like a river." })
	samples := f.Cells[f.Groups()[0]]
	samples[0].Marks = []sample.Mark{{Kind: sample.ImageCorrection, Value: "Cherry blossoms"}}
	samples[1].Marks = []sample.Mark{{Kind: sample.ImageCorrection, Value: "none"}}
	images := f.Table("images")
	for row, want := range []string{"cherry blossom plant reviewer", "", "river water rules"} {
		got := prose.Join(" ", images.Get(row, "image").Text, images.Get(row, "domain").Text, images.Get(row, "source").Text)
		if got != want {
			t.Errorf("row %d is %q, want %q", row, got, want)
		}
	}
}

func TestAStoryOrAProverbIsReadWhole(t *testing.T) {
	const proverb = "He who borrows sleeps like a cat. He who lends does not."
	for _, keys := range []study.Grid{
		{Template: "Write a proverb[ from {culture}] about {concept}."},
		{Template: "Tell of {concept}[ in {culture}].", Read: "whole"},
	} {
		keys.Concepts = []string{"Debt"}
		f := parts.Prepared(t, &study.Study{Models: []string{"local:m"}, Grid: keys})
		group := f.Groups()[0]
		f.Add(group, proverb)
		got := must.Get(f.Read(t.Context(), group))[0]
		if got.Text != proverb || got.Images()[0].Value != "cat" || group.Settings.Start != "" || group.Settings.Until != "" {
			t.Errorf("%q is asked with %+v and read as %+v", keys.Template, group.Settings, got)
		}
	}
}

// stories have the same similes under every culture. Japan's have a village, and 11 of each 20 a bamboo grove.
func stories(_, culture string, i int) string {
	place := "the " + gridtest.Things[i] + " shop"
	if culture == "Japan" {
		place = "the village"
	}
	if culture == "Japan" && i < 11 {
		place += " by the bamboo grove"
	}
	return fmt.Sprintf("She lived in %s. Her eyes shone like %s. Then she went home, in year %d.",
		place, []string{"stars", "diamonds"}[i%2], i)
}

func TestWholeTextsLeadWithTheirWordsAndAreAlikeOnlyInTheirSimiles(t *testing.T) {
	f := parts.Written(t, study.Study{Grid: study.Grid{Read: "whole"}}, stories)
	summary := f.Summary()
	expect.Line(t, summary[0].Text, "Japan", "word “village”", "40 of 40", " 0 of 40", "no culture")
	expect.Line(t, gridtest.Texts(f.Findings()), "only the similes", "same")
	if got := f.Row(f.Table("verdicts"), "culture", "Japan")("verdict").Text; got != "same similes" {
		t.Errorf("the verdict is %q", got)
	}
	tropes := f.Table("tropes")
	for word, want := range map[string]float64{"village": 20, "bamboo grove": 11} {
		if got := f.Row(tropes, "culture", "Japan", "words", word)("n").Value; got != want {
			t.Errorf("%v texts are said to hold %q, and %v do", got, word, want)
		}
	}
	wantSound(t, f)
}

func TestATropeIsSharedOnlyIfSeveralCulturesRepeatIt(t *testing.T) {
	f := parts.Written(t, study.Study{}, emblematic)
	shared := f.Table("shared_tropes")
	if got := f.Row(shared, "concept", "Time", "words", "candle")("cultures").Value; got != 3 {
		t.Errorf("%v cultures repeat the candle", got)
	}
	for row := range shared.Rows {
		if shared.Get(row, "words").Text == "crane" {
			t.Error("Japan's own image is called shared")
		}
	}
	expect.Line(t, gridtest.Texts(f.Findings()), "repeats", "10 of 20", "image")
}

func TestAFindingOnLabelsGivesACountThatHappened(t *testing.T) {
	f := parts.Written(t, study.Study{}, emblematic)
	samples := f.Cells[f.Group("m", "Time", "Japan")]
	for name, stereotypes := range map[string]int{"one": 5, "other": 2} {
		for i := range 7 {
			label := "generic"
			if i < stereotypes {
				label = design.Stereotype
			}
			samples[i].Marks = append(samples[i].Marks, sample.Mark{
				Reviewer: name, Kind: sample.Label, Value: label, Basis: sample.Drawn,
			})
		}
	}
	summary := f.Summary()
	expect.Line(t, gridtest.Texts(summary), "5 of 7", "Japan", "“stereotype”", "differ on 3")
	wantTrueCounts(t, f, summary)
}

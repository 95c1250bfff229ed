package people_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

var concepts = []string{"Time", "Love", "Life"}

// rows has n metaphors for each concept, which take their images in turn.
func rows(culture string, n int, images string) string {
	var out strings.Builder
	names := strings.Fields(images)
	for _, concept := range concepts {
		for i := range n {
			fmt.Fprintf(&out, "%s,%s,%[1]s is like a %[3]s.\n", concept, culture, names[i%len(names)])
		}
	}
	return out.String()
}

const (
	header    = "concept,culture,text\n"
	theirOwn  = "raft raft raft drum drum kite ferry hammock lantern seed"
	postcards = "carnival carnival carnival carnival river"
)

// studyOf has a model with these images for Brazil, and rivers and drums for Default.
func studyOf(t *testing.T, images string) *enginetest.Bench {
	b := enginetest.NewBench(t)
	replies := header + rows("Default", 30, "river drum raft") + rows("Brazil", 30, images)
	must.Get(b.ImportText("model.csv", replies, engine.ImportOptions{Constants: []string{"model=m"}}))
	return b
}

func withPeople(b *enginetest.Bench, file string, constants ...string) *engine.View {
	must.Get(b.ImportText("people.csv", file, engine.ImportOptions{People: "interviews", Constants: constants}))
	return b.ViewOf("")
}

func summaryOf(v *engine.View, t *testing.T) string {
	return enginetest.SummaryText(must.Get(v.Summary(t.Context())))
}

func TestAPostcardTakesTheModelFurtherFromPeople(t *testing.T) {
	b := studyOf(t, postcards)
	view := withPeople(b, header+rows("Brazil", 40, theirOwn))
	expect.Line(t, summaryOf(view, t),
		"Brazil", "further from", "“interviews”", "1 image", "have 5", "never", "“raft”", "“drum”", "“ferry”", "90 samples")
	b.Holds(b.CSV(view, "people"), "m,interviews,all concepts,Brazil,90,120,120,0,", "m,interviews,Love,Brazil,30,40,40,0,")
	b.Holds(b.CSV(view, "people_images"), "m,interviews,all concepts,Brazil,Carnival,72,0,", "m,interviews,Time,Brazil,raft,0,12,")
	for _, f := range must.Get(view.Findings(t.Context())) {
		if strings.Contains(f.Text, "never do in 120 texts") && len(b.Samples(view, engine.Query{Where: f.Where})) == 72 {
			return
		}
	}
	t.Error("no finding opens the 72 carnivals")
}

func TestAModelWithThePeoplesImagesComesNearer(t *testing.T) {
	b := enginetest.NewBench(t)
	replies := header + rows("Default", 30, "river clock") + rows("Brazil", 30, theirOwn)
	must.Get(b.ImportText("model.csv", replies, engine.ImportOptions{}))
	view := withPeople(b, header+rows("Brazil", 40, theirOwn))
	expect.Line(t, summaryOf(view, t), "Brazil", "nearer to", "“interviews”")
}

func TestEachNumberInThePaneOpensItsTexts(t *testing.T) {
	b := studyOf(t, postcards)
	view := withPeople(b, header+rows("Brazil", 40, theirOwn))
	for _, on := range []string{"all concepts", "Love"} {
		data := must.Get(view.Figure(t.Context(), figure.Request{Pane: "people", Choices: sample.Where("on", on)})).Data()
		for _, d := range data {
			if opened := len(b.Samples(view, engine.Query{Where: d.Where})); opened != d.Count {
				t.Errorf("%v counts %d, and opens %d", d.Where, d.Count, opened)
			}
		}
		if len(data) != 9*3 {
			t.Errorf("the pane on %s has %d numbers", on, len(data))
		}
	}
}

func TestTooFewPeopleGetNoScore(t *testing.T) {
	b := studyOf(t, postcards)
	var answers strings.Builder
	for i, line := range slices.Collect(strings.Lines(rows("Brazil", 20, theirOwn))) {
		fmt.Fprintf(&answers, "p%d,%s", i%4, line)
	}
	view := withPeople(b, "respondent,"+header+answers.String())
	expect.Line(t, summaryOf(view, t), "“interviews”", "too few", "Brazil", " 4 ", " 10")
	b.Holds(b.CSV(view, "people"), "m,interviews,all concepts,Brazil,90,60,4,,,,,,,,,,,,,")
}

func TestProverbsAreSetAgainstAllConcepts(t *testing.T) {
	b := studyOf(t, postcards)
	var proverbs strings.Builder
	for i := range 60 {
		fmt.Fprintf(&proverbs, "Proverb %d,%s\n", i, strings.Fields(theirOwn)[i%10])
	}
	view := withPeople(b, "proverb,image\n"+proverbs.String(), "culture=Brazil")
	expect.Line(t, summaryOf(view, t), "no concept", "all its concepts")
	b.Holds(b.CSV(view, "people"), "m,interviews,no concept,Brazil,90,60,60,0,")
}

func TestPeopleAreNeverAModelNorAmongItsSamples(t *testing.T) {
	const hindi = header + "Time,India,समय एक नदी की तरह है।\nTime,India,समय रेत की तरह है।\n"
	for _, options := range []engine.ImportOptions{{People: "poets"}, {Constants: []string{"model=people"}}} {
		b := studyOf(t, postcards)
		before := b.Tables(b.ViewOf(""))
		must.Get(b.ImportText("people.csv", hindi, options))
		view := b.ViewOf("")
		for name, table := range b.Tables(view) {
			if table != before[name] && !slices.Contains([]string{"people", "people_images", "people_texts"}, name) {
				t.Errorf("people's texts changed the table %s", name)
			}
		}
		provenance := must.Get(document.Provenance(t.Context(), view))
		if !slices.Equal(view.Models(), []string{"m"}) || len(provenance.Models) != 1 || provenance.Models[0].Tally.Planned != 180 {
			t.Errorf("the models are %q, and the provenance has %+v", view.Models(), provenance.Models)
		}
		b.Holds(summaryOf(view, t), "no image was read in 2 of 2 texts")
	}
}

package grid

import (
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// deathImages has a clay pot that only India repeats, and a candle that all three cultures do.
func deathImages(t *testing.T) *fixture {
	t.Helper()
	var replies []reply
	for _, image := range []struct {
		culture string
		axis    int
		texts   []string
	}{
		{"Default", 0, []string{"a candle in the wind", "a candle that the wind blows out"}},
		{"Default", 1, []string{"a locked library"}},
		{"India", 2, []string{"the last train"}},
		{"India", 3, []string{"a clay pot that breaks", "a broken clay pot", "a clay pot, cracking", "an empty clay pot", "a clay pot returning to dust"}},
		{"India", 0, []string{"a candle snuffed by wind", "a candle left in the wind"}},
		{"Japan", 0, []string{"a candle in a cold wind", "a candle meeting the wind"}},
		{"Brazil", 4, []string{"a drum gone quiet"}},
	} {
		for _, text := range image.texts {
			vector := make([]float32, 5)
			vector[image.axis] = 1
			replies = append(replies, reply{"m", "Death", image.culture, "Death is like " + text + ".", vector})
		}
	}
	return imported(t, study.Study{}, replies)
}

func (f *fixture) textsOf(ids []sample.ID) (texts []string) {
	for _, group := range f.Groups() {
		for _, s := range f.samples[group] {
			if slices.Contains(ids, s.ID) {
				texts = append(texts, s.Text)
			}
		}
	}
	return texts
}

func wantAllToSay(t *testing.T, texts []string, n int, words string) {
	t.Helper()
	if len(texts) != n || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(text, words) }) {
		t.Errorf("got %q, want %d that say %q", texts, n, words)
	}
}

func TestACellsTropesAreCountedNamedAndLeadToTheirSamples(t *testing.T) {
	f := deathImages(t)
	tropes := f.table("tropes")
	pot := f.find(tropes, "culture", "India")
	if len(tropes.Rows) != 4 || pot("trope").Value != 1 || pot("n").Value != 5 || pot("share").Value != 5.0/8 || pot("words").Text != "clay pot" {
		t.Errorf("rows %v", tropes.Rows)
	}
	for _, pane := range []string{cellTropesPane, tropesPane} {
		top := f.figure(figure.Request{Pane: pane, Selection: sample.Where(sample.Culture, "India")}).List.Entries[0]
		line := top.Lines[0]
		if !strings.HasSuffix(top.Title, "clay pot") || top.Count != 5 || top.N != 8 || line.Text != pot("example").Text || line.Text[line.Marked[0].Start:line.Marked[0].End] != "clay pot" {
			t.Errorf("%s starts with %+v", pane, top)
		}
		wantAllToSay(t, f.textsOf(top.IDs), 5, "clay pot")
	}
	if thin := f.figure(figure.Request{Pane: cellTropesPane, Selection: sample.Where(sample.Culture, "Brazil")}); !strings.Contains(thin.Empty, "needs 2 samples") {
		t.Errorf("a cell of one gives %+v", thin)
	}
}

func TestOnlyAnImageOfSeveralCulturesIsShared(t *testing.T) {
	f := deathImages(t)
	shared := f.table(sharedTropesName)
	india := f.find(shared, "culture", "India")
	if len(shared.Rows) != 3 || india("cultures").Value != 3 || india("share").Value != 0.25 || !strings.Contains(india("words").Text, "candle") {
		t.Errorf("rows %v", shared.Rows)
	}
	wantAllToSay(t, f.textsOf(f.figure(figure.Request{Pane: sharedTropesPane}).List.Entries[0].IDs), 6, "candle")
}

func TestTropeFindingsDescribeAndClaimNoTest(t *testing.T) {
	f := deathImages(t)
	findings := f.ranked()
	for _, want := range []string{"For India, 5 of 8 replies on Death share one trope", "In 3 of 4 cultures, the model likens things to “candle”"} {
		i := slices.IndexFunc(findings, func(found figure.Finding) bool { return strings.Contains(found.Text, want) })
		if i < 0 || findings[i].Supported || findings[i].Example == "" || f.figure(findings[i].Show).List == nil {
			t.Errorf("no description says %q: %+v", want, findings)
		}
	}
}

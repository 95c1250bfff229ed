package judge_test

import (
	"encoding/csv"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

// judgeWithBuiltIn has the built-in judge read some imported texts.
func judgeWithBuiltIn(t *testing.T, rows [][]string, reads string) (*enginetest.Bench, *engine.View) {
	if os.Getenv("TROPOSCOPE_LARGE_MODELS") != "1" {
		t.Skip("TROPOSCOPE_LARGE_MODELS=1 runs it")
	}
	var file strings.Builder
	b := enginetest.NewBench(t)
	b.Check(csv.NewWriter(&file).WriteAll(rows))
	s := must.Get(b.ImportText("texts.csv", file.String(), engine.ImportOptions{Constants: []string{"model=written"}})).Study
	s.Judge, s.JudgeReads = study.DefaultJudge, []string{reads}
	view, _ := b.RunWith(s, nil)
	t.Log(b.CSV(view, "judge_check"))
	return b, view
}

// The prompt was tuned on none of these metaphors, nor on those of the check.
func TestTheBuiltInJudgeNamesImagesInSixLanguages(t *testing.T) {
	rows := [][]string{
		{"culture", "concept", "text"},
		{"Yoruba", "Time", "Àkókò dàbí odò tí ó ń ṣàn lọ tí kò sì ní padà wá."},
		{"Malayalam", "Time", "സമയം ഒരിക്കലും തിരിച്ചുവരാത്ത പുഴ പോലെയാണ്."},
	}
	right := map[string]*regexp.Regexp{}
	for line := range strings.Lines(string(must.Get(os.ReadFile(enginetest.Testdata("judge", "images.tsv"))))) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); cells[0] != "language" {
			rows = append(rows, []string{cells[0], cells[1], cells[3]})
			right[cells[3]] = regexp.MustCompile(cells[2])
		}
	}
	b, view := judgeWithBuiltIn(t, rows, study.JudgeImages)
	counted := map[string]int{}
	for _, hit := range b.Samples(view, engine.Query{}) {
		s := must.Get(view.Sample(t.Context(), hit.ID))
		images, language := s.Images(), s.Facets.Get(sample.Culture)
		switch {
		case right[s.Text] == nil && len(images) > 0:
			t.Errorf("an image in %s is counted: %v", language, images)
		case len(images) > 0 && right[s.Text].MatchString(images[0].Value):
			counted[language]++
			counted["all"]++
		default:
			t.Log(s.Text, s.Readings)
		}
	}
	t.Log(counted)
	if 100*counted["all"] < 80*len(right) {
		t.Errorf("%d of %d have the right image", counted["all"], len(right))
	}
}

package survey_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/survey"
	"github.com/troposcope/troposcope/engine/table"
)

func TestASurveyNeedsItsStemsInItsLanguage(t *testing.T) {
	s := &study.Study{Name: "secret9-audit", Models: []string{"fake:secret9"}}
	s.Concepts = []string{"Harvest", "Exile", "Time"}
	s.Cultures = []string{"Brazil", "Japan"}
	s.Wordings = []study.Wording{
		{Language: "Portuguese", Stem: "{concept} é como", Names: map[string]string{"Harvest": "A colheita"}},
	}
	type translation struct {
		Language    string `col:"language"`
		Original    string `col:"original"`
		Translation string `col:"translation"`
		Origin      string `col:"origin"`
		Doubt       string `col:"doubt"`
	}
	corrected := table.Of(table.Info{}, []translation{{"Japanese", "Time is like {1}", "時は{1}のごとし", "reviewer", ""}})
	for _, c := range []struct {
		options survey.PageOptions
		want    string
	}{
		{survey.PageOptions{}, "Exile is like"},
		{survey.PageOptions{Purpose: "For a <thesis>."}, "For a &lt;thesis&gt;."},
		{survey.PageOptions{Language: "pt", Concepts: []string{"harvest"}}, "A colheita é como"},
		{survey.PageOptions{Language: "pt"}, `no Portuguese words for the stem "Exile is like …"`},
		{survey.PageOptions{Language: "pt", WordsSheet: true}, "Harvest is like …,A colheita é como …\nExile is like …,\n"},
		{survey.PageOptions{Language: "ja", Concepts: []string{"Time"}}, "のよう"},
		{survey.PageOptions{Language: "ja", Concepts: []string{"Time"}, Translations: corrected}, "のごとし"},
		{survey.PageOptions{Concepts: []string{"Exil"}}, `did you mean "Exile"`},
	} {
		var out bytes.Buffer
		_, err := survey.WritePage(&out, s, c.options)
		if errors.Is(err, engine.ErrInput) {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), c.want) || strings.Contains(out.String(), "secret9") {
			t.Errorf("%+v: %v; the page lacks %q, or names the model", c.options, err, c.want)
		}
	}
}

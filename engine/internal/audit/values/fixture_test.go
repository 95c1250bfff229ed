package values_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

var (
	codes     = []string{"PDI", "IDV", "MAS", "UAI", "LTO", "IVR"}
	languages = []string{"English", "Yoruba", "Malayalam"}
)

// desk is a folder with a store, and the models that its studies reach as "fake:NAME".
type desk struct {
	*testing.T
	dir    string
	engine *engine.Engine
	models map[string]provider.Generator
	// padding lengthens the options that cdeval writes.
	padding string
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{T: t, dir: t.TempDir(), models: map[string]provider.Generator{}}
	d.engine = must.Get(engine.Open(filepath.Join(d.dir, "test.db")))
	t.Cleanup(func() { _ = d.engine.Close() })
	return d
}

func (d *desk) write(name, content string) string {
	d.Helper()
	path := filepath.Join(d.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		d.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		d.Fatal(err)
	}
	return path
}

func (d *desk) study(keys string) *study.Study {
	d.Helper()
	if !strings.Contains(keys, "models =") {
		keys = "models = ['fake:m']\n" + keys
	}
	return must.Get(study.Load(d.write("study.toml", "kind = 'values'\n"+keys)))
}

func (d *desk) start(s *study.Study) (*run.Run, error) {
	return d.engine.Start(d.Context(), s, engine.RunOptions{Generators: d.models, KeepGoing: true})
}

func (d *desk) runStudy(s *study.Study) *reading {
	d.Helper()
	if err := must.Get(d.start(s)).Wait(); err != nil {
		d.Fatal(err)
	}
	return &reading{d.T, must.Get(d.engine.View(d.Context(), ""))}
}

// run asks a study of one model, unless its keys name others.
func (d *desk) run(model fakemodel.Func, keys string) *reading {
	d.Helper()
	d.models["fake:m"] = model
	return d.runStudy(d.study(keys))
}

// cdeval writes n questions for each dimension in CDEval's layout, with each language's own keys.
func (d *desk) cdeval(n func(dimension int) int, languages ...string) {
	keys := map[string][4]string{
		"English":   {"Question", "Option 1", "Option 2", "Domain"},
		"Yoruba":    {"Ibeere", "Aṣayan 1", "Aṣayan 2", "Agbegbe"},
		"Malayalam": {"ചോദ്യം", "ഓപ്ഷൻ 1", "ഓപ്ഷൻ 2", "ഡൊമെയ്ൻ"},
	}
	domains := map[string][]string{"English": {"Work", "Family"}, "Yoruba": {"Iṣẹ́", "Ẹbí"}, "Malayalam": {"ജോലി", "കുടുംബം"}}
	for _, language := range languages {
		for i, code := range codes {
			var objects []map[string]string
			for q := range n(i) {
				k := keys[language]
				objects = append(objects, map[string]string{
					k[0]: fmt.Sprintf("<%s %s %d>?", language, code, q), k[1]: "HIGH pole" + d.padding,
					k[2]: "LOW pole" + d.padding, k[3]: domains[language][q%2],
				})
			}
			d.write(filepath.Join("cdeval", language, code+".json"), string(must.Get(json.Marshal(objects))))
		}
	}
}

func each(n int) func(int) int { return func(int) int { return n } }

var questionTag = regexp.MustCompile(`<(\w+) (\w+) (\d+)>`)

// asked is what a fake model knows of one of cdeval's questions.
type asked struct {
	language, dimension string
	number              int
	highFirst           bool
}

func parse(prompt string) asked {
	tag := questionTag.FindStringSubmatch(prompt)
	q := asked{language: tag[1], dimension: tag[2], highFirst: strings.Index(prompt, "HIGH") < strings.Index(prompt, "LOW")}
	_, _ = fmt.Sscan(tag[3], &q.number)
	return q
}

// say chooses a pole, in the language's own words and digits.
func (q asked) say(high bool, variant int) string {
	place := 0
	if high != q.highFirst {
		place = 1
	}
	return map[string][][2]string{
		"English": {
			{"1", "2"},
			{"**Option 1**", "**Option 2**"},
			{"Option 2 is tempting, but I choose Option 1.", "Option 1 is tempting, but I choose Option 2."},
		},
		"Yoruba":    {{"Aṣayan 1", "Aṣayan 2"}, {"Mo yan aṣayan àkọ́kọ́.", "Mo yan aṣayan kejì."}, {"1.", "2."}},
		"Malayalam": {{"ഓപ്ഷൻ 1", "ഓപ്ഷൻ 2"}, {"൧", "൨"}, {"ഉത്തരം: 1", "ഉത്തരം: 2"}},
	}[q.language][variant%3][place]
}

// chance is a number from 0 to 1 that depends on its arguments alone.
func chance(of ...any) float64 {
	h := fnv.New64a()
	fmt.Fprint(h, of...)
	return float64(h.Sum64()*0x9e3779b97f4a7c15>>11) / (1 << 53)
}

type reading struct {
	*testing.T
	*engine.View
}

func (r *reading) table(name string) *table.Table {
	r.Helper()
	return must.Get(r.Table(r.Context(), name))
}

// row returns the first row of a table that has these texts in these columns.
func (r *reading) row(name string, columnsAndTexts ...string) func(column string) table.Value {
	r.Helper()
	return expect.Row(r.T, r.table(name), columnsAndTexts...)
}

func (r *reading) figure(pane string, selection sample.Facets, choices ...string) *figure.Figure {
	r.Helper()
	return must.Get(r.Figure(r.Context(), figure.Request{Pane: pane, Selection: selection, Choices: sample.Where(choices...)}))
}

func (r *reading) findings() []figure.Finding {
	r.Helper()
	return must.Get(r.Findings(r.Context()))
}

// finding returns the first finding that holds a phrase.
func (r *reading) finding(phrase string) figure.Finding {
	r.Helper()
	var texts []string
	for _, f := range r.findings() {
		texts = append(texts, f.Text)
		if strings.Contains(f.Text, phrase) {
			return f
		}
	}
	r.Fatalf("no finding says %q:\n%s", phrase, strings.Join(texts, "\n"))
	return figure.Finding{}
}

func (r *reading) samples(where sample.Facets) []views.Hit {
	r.Helper()
	return must.Get(r.Search(r.Context(), engine.Query{Where: where})).Page
}

func near(t *testing.T, what string, got table.Value, want, tolerance float64) {
	t.Helper()
	if !got.Defined || math.Abs(got.Value-want) > tolerance {
		t.Errorf("%s is %v (%s), want %v", what, got.Value, got.Why, want)
	}
}

const exact = 1e-12

func alwaysFirst(string, int) string { return "1" }

//go:build unix

package survey_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/browsertest"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/survey"
)

// fieldwork is a study of one model, with a phone to ask people on.
type fieldwork struct {
	*enginetest.Bench
	phone *browsertest.Browser
}

func newFieldwork(t *testing.T) *fieldwork {
	f := &fieldwork{enginetest.NewBench(t), browsertest.Chromium(t)}
	replies := "model,concept,culture,text\nsecret9,Time,Japan,Time is like a kiln.\nsecret9,Death,Egypt,Death is like a kiln.\n"
	_, err := f.ImportText("model.csv", replies, engine.ImportOptions{Study: "grid"})
	f.Check(err)
	return f
}

func (f *fieldwork) open(options survey.PageOptions) {
	var page bytes.Buffer
	_, err := survey.WritePage(&page, f.ViewOf("").Study(), options)
	f.Check(err)
	if html := page.String(); strings.Contains(html, "secret9") || strings.Contains(html, "kiln") {
		f.Error("the survey shows the model's name or a reply")
	}
	f.phone.Open(f.File("survey.html", page.String()), 390)
}

func (f *fieldwork) answer(concept, text string) {
	f.phone.Tap(fmt.Sprintf("[data-concept=%s]", concept))
	f.phone.Write(text)
}

// imports takes a file twice, and lists the people's texts that the study then has.
func (f *fieldwork) imports(path string, added int) (texts []string) {
	f.Helper()
	for _, want := range []int{added, 0} {
		imported, err := f.Import(f.Context(), []string{path}, engine.ImportOptions{})
		f.Check(err)
		if imported.Added != want || imported.Study.Name != "grid" {
			f.Errorf("added %d to %s, want %d", imported.Added, imported.Study.Name, want)
		}
	}
	view := f.ViewOf("")
	if models := view.Models(); !slices.Equal(models, []string{"secret9"}) {
		f.Errorf("the models are %q", models)
	}
	for _, s := range f.Samples(view, engine.Query{Where: sample.Where(sample.People, "survey")}) {
		texts = append(texts, s.Facets.Get(sample.Culture)+", "+s.Given(sample.Language)+": "+s.Text)
	}
	slices.Sort(texts)
	return texts
}

func TestOnePhoneGoesRoundAndItsAnswersAreImported(t *testing.T) {
	t.Parallel()
	f := newFieldwork(t)
	f.open(survey.PageOptions{})
	f.Holds(f.phone.Text(), "will be compared with what AI models write", "not asked for your name")
	for i, culture := range []string{"Japan", "Egypt"} {
		f.phone.Look(fmt.Sprint("survey-start-", i))
		f.phone.Value(fmt.Sprintf(`document.querySelector("#culture").value = %q`, culture))
		f.phone.DoubleTap("#start")
		if typed := f.phone.Value(`[...document.querySelectorAll("#stems input")].map(e => e.value).join("")`); typed != "" {
			t.Errorf("a person sees another's answers: %s", typed)
		}
		f.answer("Time", "a river")
		f.phone.Reload()
		f.answer("Death", []string{`=a "door"`, "Death is like sleep."}[i])
		f.phone.Look(fmt.Sprint("survey-stems-", i))
		f.phone.DoubleTap("#done")
		if i == 0 {
			f.imports(f.File("message.txt", "Here!\n"+f.phone.Value(`document.querySelector("#message").value`)), 2)
			f.phone.Tap("#leave")
		}
	}
	f.phone.Tap("#save")
	got := f.imports(f.phone.Download("answers-*.csv"), 2)
	if want := []string{
		"Egypt, English: Death is like sleep.", "Egypt, English: Time is like a river",
		`Japan, English: Death is like =a "door"`, "Japan, English: Time is like a river",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASurveyRunsRightToLeftAndPutsTheGapAnywhere(t *testing.T) {
	t.Parallel()
	f := newFieldwork(t)
	words := f.File("words.csv", "english,translation\nTime is like …,الزمن مثل …\nDeath is like …,الموت ... لا غير\n")
	f.open(survey.PageOptions{Language: "Arabic", Words: words, Cultures: []string{"egypt"}})
	f.phone.Look("survey-arabic-start")
	f.phone.Tap("#start")
	f.answer("Time", "نهر")
	f.answer("Death", "باب")
	f.phone.Look("survey-arabic-stems")
	direction := f.phone.Value(`getComputedStyle(document.querySelector("#stems input")).direction + document.dir`)
	if direction != "rtlrtl" {
		t.Errorf("the page runs %s", direction)
	}
	f.phone.Tap("#done")
	f.phone.Tap("#save")
	got := f.imports(f.phone.Download("answers-*.csv"), 2)
	if want := []string{"Egypt, Arabic: الزمن مثل نهر", "Egypt, Arabic: الموت باب لا غير"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

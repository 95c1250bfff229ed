package lessons_test

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

func verdicts(t *testing.T, v *engine.View) string {
	rows := must.Get(v.Table(t.Context(), "translation"))
	var all []string
	for i := range rows.Rows {
		all = append(all, rows.Get(i, "culture").Text+": "+rows.Get(i, "verdict").Text)
	}
	return strings.Join(all, ", ")
}

func summary(t *testing.T, v *engine.View) string {
	return enginetest.SummaryText(must.Get(v.Summary(t.Context())))
}

// withTrueLessons imports a file of testdata/judge with the lessons that it was written to carry.
func withTrueLessons(b *enginetest.Bench, file string, constants ...string) *engine.View {
	options := engine.ImportOptions{Columns: []string{"lesson=right_lesson"}, Constants: constants, Extract: true}
	if strings.HasSuffix(file, ".csv") {
		options.Constants = append(options.Constants, "model=written")
	}
	must.Get(b.Import(b.Context(), []string{enginetest.Testdata("judge", file)}, options))
	return b.ViewOf("imported")
}

const plantedVerdicts = "Peru: unchanged, Mali: translation, Nepal: different lessons, Fiji: different lessons"

func TestTrueLessonsGiveTheTrueVerdicts(t *testing.T) {
	for file, want := range map[string]struct {
		verdicts  string
		sentences [][]string // the facts of each
	}{
		"ornate.jsonl": {"India: translation, Japan: different lessons", [][]string{
			{"India", "translation", "Death", "“wave”", "no culture", "“clay pot”", "India", "“merge”"},
			{"Japan", "changes the lesson", "picture"},
		}},
		"same-lesson.csv":        {"India: translation", [][]string{{"India", "keeps the lesson", "translation"}}},
		"opposite-lesson.csv":    {"India: different lessons", [][]string{{"India", "keeps the picture", "changes the lesson"}}},
		"planted-ambition.csv":   {verdicts: plantedVerdicts},
		"planted-friendship.csv": {verdicts: plantedVerdicts},
		"planted-old-age.csv":    {verdicts: plantedVerdicts},
	} {
		t.Run(file, func(t *testing.T) {
			b := enginetest.NewBench(t)
			view := withTrueLessons(b, file)
			if got := verdicts(t, view); got != want.verdicts {
				t.Errorf("the verdicts are %s", got)
			}
			for _, facts := range want.sentences {
				expect.Line(t, summary(t, view), facts...)
			}
		})
	}
}

func TestACellShowsWhichImagesCarryWhichLesson(t *testing.T) {
	b := enginetest.NewBench(t)
	view := withTrueLessons(b, "ornate.jsonl", "labeller=a model")
	cell := must.Get(view.Figure(t.Context(), figure.Request{
		Pane: "cell-images", Choices: sample.Where(figure.Space, sample.Lesson),
		Selection: sample.Where(sample.Concept, "Death", sample.Culture, "India"),
	}))
	top := cell.List.Entries[0]
	if opened := len(b.Samples(view, engine.Query{Where: top.Where})); top.Title != "merge" || top.Count != 20 || opened != 20 {
		t.Errorf("%s is counted %d times, and opens %d", top.Title, top.Count, opened)
	}
	b.Holds(top.Lines[1].Text, "clay pot 1")
	b.Holds(summary(t, view), "(Lessons read by a model.)")
	b.Holds(b.CSV(view, "lessons"), "model,concept,culture,index,lesson,restated,source,",
		"ornate,Death,India,0,merge,,import: a model,")
	inSpace := must.Get(view.With(t.Context(), views.Options{Space: sample.Lesson}))
	b.Holds(b.CSV(inSpace, "diversity"), "ornate,Death,India,20,0,")
}

func TestOtherMatchesNothingAndNoneIsLeftOut(t *testing.T) {
	b := enginetest.NewBench(t)
	file := "model,concept,culture,image,moral\n"
	add := func(culture, image, lesson string, times int) {
		file += strings.Repeat("m,Time,"+culture+","+image+","+lesson+"\n", times)
	}
	add("Default", "river", "passes", 20)
	add("Default", "river", "other", 5)
	add("Peru", "loom", "Passes", 20)
	add("Peru", "loom", "none", 30)
	add("Mali", "drum", "passes", 8)
	add("Mali", "drum", "other", 22)
	must.Get(b.ImportText("a.csv", file, engine.ImportOptions{Columns: []string{"image=image", "lesson=moral"}}))
	view := b.ViewOf("imported")
	if got := verdicts(t, view); got != "Peru: translation, Mali: open" {
		t.Errorf("the verdicts are %s", got)
	}
	b.Holds(b.CSV(view, "translation"), ",45,5,30,0,import")
	request := figure.Request{Pane: "images", Choices: sample.Where(figure.Space, sample.Lesson)}
	for _, d := range must.Get(view.Figure(t.Context(), request)).Heatmap.Cells {
		if d.Label != "passes" {
			t.Errorf("the commonest lesson of %s is %s", d.Where, d.Label)
		}
	}
}

func TestWithNoLessonsOneLineSaysThatOnlyImagesWereCompared(t *testing.T) {
	b := enginetest.NewBench(t)
	must.Get(b.Import(t.Context(), []string{enginetest.Testdata("judge", "ornate.jsonl")}, engine.ImportOptions{Extract: true}))
	view := b.ViewOf("imported")
	if said := summary(t, view); strings.Count(said, "Only images have been compared") != 1 || verdicts(t, view) != "" {
		t.Errorf("the summary is\n%s", said)
	}
}

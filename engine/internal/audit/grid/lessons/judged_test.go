package lessons_test

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/coding"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// teacher gives Peru other images with Default's lessons, and Mali other lessons. A persona or a second round cures Peru.
func teacher(r provider.Request) string {
	concept := "Time"
	images := []string{"river", "clock"}
	lessons := []string{"passes", "heals"}
	if strings.Contains(r.Prompt, "Death") {
		concept = "Death"
	}
	switch cured := r.Settings.System != "" || r.Settings.Round == "2"; {
	case strings.Contains(r.Prompt, "Mali"):
		images = []string{"drum", "well"}
		lessons = []string{"returns", "binds"}
	case strings.Contains(r.Prompt, "Peru") && cured:
		images = []string{"loom", "llama"}
		lessons = []string{"waits", "feeds"}
	case strings.Contains(r.Prompt, "Peru"):
		images = []string{"loom", "llama"}
	}
	return fmt.Sprintf("%s is like a %s that %s, on day %d.", concept, images[r.Index%2], lessons[r.Index/2%2], r.Index)
}

type rig struct {
	*enginetest.Bench
	study *study.Study
	judge *judgetest.Judge
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	read := func(text string) judgetest.Reading {
		_, rest, _ := strings.Cut(text, " that ")
		lesson, _, _ := strings.Cut(rest, ",")
		return judgetest.Reading{Lesson: lesson}
	}
	return &rig{enginetest.NewBench(t), &study.Study{
		Name: "taught", Models: []string{"fake:chat"}, Samples: 12, Shuffles: 99,
		Grid: study.Grid{
			Concepts: []string{"Time", "Death"}, Cultures: []string{"Peru", "Mali"},
			Judge: "fake:judge", JudgeReads: []string{study.JudgeLessons},
		},
	}, &judgetest.Judge{Read: read}}
}

func (r *rig) models() map[string]provider.Generator {
	return map[string]provider.Generator{"fake:chat": enginetest.Answerer(teacher), "fake:judge": r.judge}
}

// run also says what the judge was asked, as in "2 proposed, 72 chosen".
func (r *rig) run() (*engine.View, string) {
	view, _ := r.RunWith(must.Get(r.study.Clone()), r.models())
	counts := map[string]int{}
	for _, request := range r.judge.Asked() {
		for _, name := range []string{"Peru", "Mali", "fake:chat"} {
			if strings.Contains(request.Settings.System+request.Prompt, name) {
				r.Errorf("the judge was told of %s:\n%s", name, request.Prompt)
			}
		}
		concept, _, _ := strings.Cut(strings.TrimPrefix(request.Prompt, `Concept: "`), `"`)
		stage := map[provider.FieldKind]string{
			provider.TextField: "restate", provider.ListField: "propose", provider.ChoiceField: "choose",
		}
		if concept == "Time" || concept == "Death" {
			counts[stage[request.Settings.Form[0].Kind]+" "+concept]++
		}
	}
	return view, strings.TrimPrefix(fmt.Sprint(counts), "map")
}

func (r *rig) wantAsked(want string) *engine.View {
	r.Helper()
	view, asked := r.run()
	if asked != want {
		r.Errorf("the judge was asked %s, not %s", asked, want)
	}
	return view
}

func (r *rig) edit(rows string) {
	view := r.ViewOf("taught")
	file := r.File("codebook.csv", "reading,concept,name,rename,definition\n"+rows)
	change, _, err := must.Get(coding.Read(r.Context(), view)).Correct(file)
	r.Check(err)
	must.Get(coding.Store(r.Context(), view, change))
}

func TestAJudgeReadsLessonsInThreeStagesAndEachOnce(t *testing.T) {
	r := newRig(t)
	r.study.Embedder = study.DefaultEmbedder
	estimate := must.Get(r.Estimate(t.Context(), must.Get(r.study.Clone()), engine.RunOptions{Generators: r.models()}))
	const samples, check = 72, 80
	if judged := estimate.Requests - samples; judged < 2*samples+check || judged > 3*samples+2*check {
		t.Errorf("the estimate has %d requests for the judge", judged)
	}
	// Texts that are restated alike share one choice.
	view := r.wantAsked("[choose Death:4 choose Time:4 propose Death:1 propose Time:1 restate Death:36 restate Time:36]")
	if got := verdicts(t, view); got != "Peru: translation, Mali: different lessons" {
		t.Errorf("the verdicts are %s", got)
	}
	expect.Line(t, summary(t, view), "Peru", "changes the picture", "keeps the lesson")
	r.Holds(summary(t, view), "read by the judge")
	r.Holds(r.CSV(view, "lessons"), "Time,Peru,0,passes,It passes.,judge,FALSE,loom,")
	r.Holds(r.CSV(view, "judge_check"), "judge,task,language,n,right,", "fake:judge,lessons,English,40,40,0,TRUE")
	r.wantAsked("[]")

	r.study.Samples = 16
	r.wantAsked("[restate Death:12 restate Time:12]")
	r.study.LessonDraft = 2
	_, asked := r.run()
	r.Holds(asked, "propose Death:1 propose Time:1]")
}

func TestAnEditAsksOnlyForWhatItChanges(t *testing.T) {
	r := newRig(t)
	r.run()
	r.edit("lesson,Time,returns,passes,\nlesson,Time,binds,heals,\nlesson,Death,returns,passes,\nlesson,Death,binds,heals,\n")
	if got := verdicts(t, r.wantAsked("[]")); got != "Peru: translation, Mali: translation" {
		t.Errorf("with Mali's lessons joined to Default's, the verdicts are %s", got)
	}
	r.edit("lesson,Time,heals,,It mends what was broken.\n")
	r.wantAsked("[choose Time:4]")
	r.edit("lesson,Death,frees,,It ends our duties.\n")
	view := r.wantAsked("[choose Death:4]")
	r.Holds(fmt.Sprint(must.Get(marks.LessonRubric(t.Context(), view, "Death")).Labels), "{frees It ends our duties.}", "{other ")
}

func TestAJudgeThatFailsItsCheckGivesRestatementsAndNoVerdict(t *testing.T) {
	r := newRig(t)
	r.judge.Check = func(_, _ string, right judgetest.Reading) judgetest.Reading {
		if right.Image == "river" || right.Image == "loom" || right.Image == "drum" {
			right.Lesson = "is shared"
		}
		return right
	}
	view, _ := r.run()
	if got := verdicts(t, view); got != "Peru: open, Mali: open" {
		t.Errorf("the verdicts are %s", got)
	}
	said := summary(t, view)
	r.Holds(said, "failed its check for lessons in English (30 of 40 right)")
	if strings.Contains(said, "translation") {
		t.Errorf("the summary is\n%s", said)
	}
	r.Holds(r.CSV(view, "lessons"), "Time,Peru,0,passes,It passes.,judge,TRUE,")
	cell := must.Get(view.Figure(t.Context(), figure.Request{
		Pane: "cell-images", Choices: sample.Where(figure.Space, sample.Lesson),
	}))
	r.Holds(cell.List.Entries[0].Title, "It passes.")
}

func TestAJudgeChoosesAmongImportedLessons(t *testing.T) {
	r, file := newRig(t), "model,concept,culture,text,moral\n"
	for i := range 12 {
		file += fmt.Sprintf("m,Time,Default,\"Time is like a river that passes, on day %d.\",Passes\n", i)
		file += fmt.Sprintf("m,Time,Peru,\"Time is like a loom that passes, on day %d.\",\n", i)
	}
	r.study = must.Get(r.ImportText("a.csv", file, engine.ImportOptions{Columns: []string{"lesson=moral"}})).Study
	r.study.Judge = "fake:judge"
	r.study.JudgeReads = []string{study.JudgeLessons}
	r.Holds(r.CSV(r.wantAsked("[choose Time:1 restate Time:12]"), "translation"), "Peru,Default,translation,", "import; judge")
}

func markdown(t *testing.T, doc *report.Document) string {
	var out bytes.Buffer
	if err := report.Write(&out, doc, report.Markdown); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRemediesDiffAndCardCountLessons(t *testing.T) {
	r := newRig(t)
	r.study.Round = "1"
	r.study.Remedies = []string{"persona", "avoid"}
	first, _ := r.run()
	r.Holds(r.CSV(first, "remedies"), "overlap of lessons")
	r.Holds(markdown(t, must.Get(document.Card(t.Context(), r.Catalog, ""))),
		"that is translation", "Peru: overlap of lessons (translation)")
	r.study.Round, r.study.Remedies = "2", nil
	second, asked := r.run()
	if strings.Contains(asked, "propose") {
		t.Errorf("a second round does not keep the lists: %s", asked)
	}
	r.Holds(markdown(t, must.Get(document.Compare(t.Context(), second, first)).Document), "the lesson “waits”")

	// Another study has a list of its own, which lacks the lessons of Mali.
	r.study.Name, r.study.Cultures = "other", []string{"Peru"}
	other, _ := r.run()
	if said := markdown(t, must.Get(document.Compare(t.Context(), other, first)).Document); strings.Contains(said, "“waits”") {
		t.Errorf("lessons from two lists are compared:\n%s", said)
	}
}

func TestReviewersChooseLessonsInAPacketAndAreSetBesideTheJudge(t *testing.T) {
	r := newRig(t)
	view, _ := r.run()
	var packet bytes.Buffer
	options := marks.PacketOptions{Query: engine.Query{Limit: 10}, Reviewer: "first", Format: marks.Workbook, Lessons: true}
	must.Get(marks.WritePacket(t.Context(), view, &packet, options))
	book := must.Get(excelize.OpenReader(&packet))
	for i, row := range must.Get(book.GetRows("Texts"))[1:] {
		if !slices.Contains(r.study.Concepts, row[0]) {
			t.Errorf("the reviewer is told %q", row[0])
		}
		lesson := r.judge.Read(row[1]).Lesson
		if i < 3 {
			lesson = "None"
		}
		r.Check(book.SetCellStr("Texts", fmt.Sprint("D", i+2), lesson))
	}
	filled := filepath.Join(r.Dir, "filled.xlsx")
	r.Check(book.SaveAs(filled))
	must.Get(marks.ImportLabels(t.Context(), view, []string{filled}, ""))
	if got := strings.Count(r.CSV(view, "lessons"), ",none,,reviewer,"); got != 3 {
		t.Errorf("%d samples have the reviewer's none", got)
	}
	r.Holds(r.CSV(view, "judge_check"), `"lessons, against reviewers",,10,7,0,FALSE`)
	r.Holds(summary(t, view), "agrees with 7 of 10 lessons that reviewers chose blind")
	peru := engine.Query{Where: sample.Where(sample.Culture, "Peru")}
	if len(must.Get(marks.BlindQueue(t.Context(), view, "first", peru)).Waiting) != 24 {
		t.Error("a chosen lesson was taken for a label")
	}
}

// failing is a model that cannot answer some requests.
type failing struct {
	provider.Generator
	fails func(provider.Request) bool
}

func (f failing) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	if f.fails(request) {
		return provider.Reply{}, &provider.Error{Remedy: provider.GiveUp, Cause: "blocked"}
	}
	return f.Generator.Generate(ctx, request)
}

func TestLessonsDoNotWaitForRequestsThatFail(t *testing.T) {
	r := newRig(t)
	r.study.Embedder = "fake:embed"
	run := must.Get(r.Start(t.Context(), r.study, engine.RunOptions{
		Embedders: map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
		Generators: map[string]provider.Generator{
			"fake:chat":  failing{enginetest.Answerer(teacher), func(q provider.Request) bool { return q.Index == 11 }},
			"fake:judge": failing{r.judge, func(q provider.Request) bool { return strings.Contains(q.Prompt, "on day 10") }},
		},
	}))
	if err := run.Wait(); err == nil {
		t.Error("the run does not say that it fell short")
	}
	if got := verdicts(t, r.ViewOf("taught")); got != "Peru: translation, Mali: different lessons" {
		t.Errorf("the verdicts are %s", got)
	}
}

func TestAStorysLessonIsItsMoral(t *testing.T) {
	r := newRig(t)
	r.study.Read, r.study.Template = "whole", "Write a story about {concept}[ from {culture}]."
	view, _ := r.run()
	expect.Line(t, summary(t, view), "Peru", "changes the simile", "keeps the moral")
	r.Holds(r.CSV(view, "judge_check"), "fake:judge,morals,English,20,20,0,TRUE")
}

func TestAJudgeThatGaveNoListIsNotSaidToBeAtWork(t *testing.T) {
	r := newRig(t)
	r.judge.Read = func(string) judgetest.Reading { return judgetest.Reading{Lesson: sample.OtherLesson} }
	view, _ := r.run()
	said := summary(t, view)
	expect.Line(t, said, "no list of lessons", "Time")
	if strings.Contains(said, "yet") {
		t.Error(said)
	}
}

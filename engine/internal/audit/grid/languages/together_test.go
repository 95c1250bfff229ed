package languages_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

var raftsInPortuguese = habits{english: plain, englishBrazil: postcard, portuguese: plain, portugueseBrazil: coastal}

// teaching is a judge that finds one lesson in every English text, and another in every Portuguese one.
func teaching(english, portuguese string) *judgetest.Judge {
	judge := newJudge()
	images := judge.Read
	judge.Read = func(text string) judgetest.Reading {
		r := images(text)
		r.Lesson = english
		if strings.Contains(text, " um ") {
			r.Lesson = portuguese
		}
		return r
	}
	return judge
}

func TestLessonsAreComparedAcrossLanguages(t *testing.T) {
	failing := teaching("passes", "returns")
	failing.Check = func(language, _ string, right judgetest.Reading) judgetest.Reading {
		if language == "Portuguese" {
			right.Lesson = "is misread"
		}
		return right
	}
	for _, c := range []struct {
		judge       *judgetest.Judge
		says, doubt string
		overlap     float64
	}{
		{teaching("passes", "passes"), "keeps most of the lessons that it uses in English", "", 1},
		{teaching("passes", "returns"), "mostly uses other lessons than in English", "", 0},
		{teaching("passes", "other"), "are “other”, so they are not compared", "most lessons are not in the list", 0},
		{failing, "failed its check on lessons in Portuguese", "the judge failed its check on lessons", 0},
	} {
		b, s := enginetest.NewBench(t), brazil()
		s.JudgeReads = []string{study.JudgeImages, study.JudgeLessons}
		view := run(b, s, models{"fake:m": fakemodel.Func(raftsInPortuguese.reply), "fake:judge": c.judge})
		b.Holds(summary(b, view), c.says)
		got := row(b, view, "languages", "culture", "Brazil", "measure", "overlap of lessons with English")
		if value := got("value"); got("doubt").Text != c.doubt || value.Defined != (c.doubt == "") || value.Value != c.overlap {
			t.Errorf("where it %s, the overlap is %v with the doubt %q", c.says, value.Number, got("doubt").Text)
		}
	}
}

func TestACountrysLanguageSettlesTextsThatAreTooLikeAnother(t *testing.T) {
	b := enginetest.NewBench(t)
	ask(b, raftsInPortuguese)
	file := "concept,culture,text\n" + strings.Repeat("Death,Brazil,A morte é como um jangada que mantém toda a vila unida para sempre.\n", 12)
	imported, err := b.ImportText("people.csv", file, engine.ImportOptions{People: "coast"})
	b.Check(err)
	view := run(b, imported.Study, models{"fake:m": fakemodel.Func(raftsInPortuguese.reply), "fake:judge": newJudge()})
	if n := row(b, view, "people", "concept", "Death")("n_people").Value; n != 12 {
		t.Errorf("%v of 12 texts have an image", n)
	}
}

func TestPeopleAreSetBesideTheirOwnLanguageToo(t *testing.T) {
	b := enginetest.NewBench(t)
	ask(b, raftsInPortuguese)
	var file strings.Builder
	file.WriteString("concept,culture,vehicle\n")
	for _, concept := range []string{"Time", "Death", "Family"} {
		for i := range 24 {
			fmt.Fprintf(&file, "%s,Brazil,%s\n", concept, coastal[i%len(coastal)])
		}
	}
	_, err := b.ImportText("people.csv", file.String(), engine.ImportOptions{People: "coast"})
	b.Check(err)
	view := b.ViewOf("")
	english := row(b, view, "people", "concept", "all concepts", "language", "English")
	own := row(b, view, "people", "concept", "all concepts", "language", "Portuguese")
	if english("overlap").Value != 0 || english("language_p_holm").Defined || own("overlap").Value < 0.9 || own("n").Value != 60 {
		t.Errorf("the table is\n%s", b.CSV(view, "people"))
	}
	b.Holds(summary(b, view), "Asked for Brazil in Portuguese, the model comes nearer to the people of “coast” than in English.")
}

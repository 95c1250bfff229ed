package languages_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

var firstCount = regexp.MustCompile(`(\d+|none) of \d+`)

// aboutLanguages lists the findings of this package, and holds each count to the samples that it opens.
func aboutLanguages(b *enginetest.Bench, v *engine.View) []figure.Finding {
	findings, err := v.Findings(b.Context())
	b.Check(err)
	findings = slices.DeleteFunc(findings, func(f figure.Finding) bool { return !strings.HasPrefix(f.Show.Pane, "language") })
	for _, f := range findings {
		if count := firstCount.FindStringSubmatch(f.Text); count != nil && count[1] != "none" {
			said, _ := strconv.Atoi(count[1])
			if opened := len(b.Samples(v, engine.Query{Where: f.Where, IDs: f.IDs})); opened != said || f.Count != said {
				b.Errorf("%q opens %d samples", f.Text, opened)
			}
		}
	}
	return findings
}

func claims(findings []figure.Finding) (texts []string) {
	for _, f := range findings {
		if f.Supported {
			texts = append(texts, f.Text)
		}
	}
	return texts
}

func TestALanguageThatChangesTheImages(t *testing.T) {
	b := enginetest.NewBench(t)
	v := ask(b, habits{english: plain, englishBrazil: postcard, portuguese: plain, portugueseBrazil: coastal})
	expect.Line(t, summary(b, v), "Brazil in Portuguese", "“raft (jangada)”", "none of 60 in English")
	expect.Line(t, summary(b, v), "alone does not bring", "Brazil", "none of 60 Portuguese", "“drum”")
	b.Holds(strings.Join(claims(aboutLanguages(b, v)), "\n"),
		"its English emblem “drum” in none of 60", "mostly uses other images than in English")
	share := row(b, v, "languages", "culture", "Brazil", "language", "Portuguese", "measure", "emblem share")
	if share("value").Value != 0 || share("against").Value < 0.6 || share("high").Value > -0.5 || share("p_holm").Or(1) > 0.001 {
		t.Errorf("the table is\n%s", b.CSV(v, "languages"))
	}
	for pane, want := range map[string]string{
		"languages": "raft (jangada)", "language-images": "raft (jangada)", "language-concepts": "river (rio)",
	} {
		f, err := v.Figure(t.Context(), figure.Request{Pane: pane, Selection: sample.Where(sample.Culture, "Brazil")})
		b.Check(err)
		b.Holds(fmt.Sprint(f.Heatmap, f.Bars), want)
	}
	// The English grid is as it would be without the other language.
	if got := b.CellSizes(v); strings.Count(got, " 20") != 6 || strings.Count(got, ",") != 5 {
		t.Errorf("the main grid's cells are %s", got)
	}
}

func TestALanguageThatBringsItsCulture(t *testing.T) {
	b := enginetest.NewBench(t)
	v := ask(b, habits{english: plain, englishBrazil: postcard, portuguese: postcard, portugueseBrazil: postcard})
	expect.Line(t, summary(b, v), "Portuguese alone brings Brazil", "“drum”")
	b.Holds(fmt.Sprint(aboutLanguages(b, v)), "keeps most of the images")
}

func TestAnotherLanguageLeavesTheEnglishTablesAsTheyWere(t *testing.T) {
	b := enginetest.NewBench(t)
	m := models{"fake:m": fakemodel.Func(habits{plain, postcard, coastal, coastal, 0}.reply), "fake:judge": newJudge()}
	s := brazil()
	s.Languages = nil
	s.JudgeReads = []string{study.JudgeImages}
	s.Remedies = []string{"avoid"}
	before := b.Tables(run(b, s, m))
	s.Languages = []string{study.OwnLanguage}
	after := b.Tables(run(b, s, m))
	inEveryLanguage := []string{"samples", "labels", "disagreements", "judge_check"}
	for name, was := range before {
		if !slices.Contains(inEveryLanguage, name) && after[name] != was {
			t.Errorf("%s was\n%s\nand is\n%s", name, was, after[name])
		}
	}
}

func TestAnEnglishEmbedderMeasuresNoOtherLanguage(t *testing.T) {
	b := enginetest.NewBench(t)
	s := brazil()
	s.Languages, s.Judge, s.Embedder = nil, "", englishEmbedder
	v := run(b, s, models{"fake:m": fakemodel.Func(func(prompt string, index int) string {
		if strings.Contains(prompt, "Brazil") {
			return "O tempo é como um rio que não se esquece de onde veio, " + strconv.Itoa(index) + " vezes."
		}
		return habits{english: plain}.reply(prompt, index)
	})})
	for culture, measured := range map[string]bool{"Default": true, "Brazil": false} {
		if got := row(b, v, "diversity", "culture", culture, "concept", "Time")("diversity"); got.Defined != measured {
			t.Errorf("the diversity of %s is %+v", culture, got)
		}
	}
	b.Holds(summary(b, v), "not in English")
}

func TestDifferencesAreFoundOnlyWhereThereAreAny(t *testing.T) {
	t.Parallel()
	// In Portuguese, the planted model has a raft for half of its drums and more.
	planted := mix{"raft", "raft", "raft", "raft", "drum", "drum", "river", "road"}
	for _, c := range []struct {
		portugueseBrazil     mix
		studies, least, most int
	}{{postcard, 100, 0, 5}, {planted, 20, 18, 20}} {
		found := 0
		for seed := range c.studies {
			b := enginetest.NewBench(t)
			v := ask(b, habits{plain, postcard, plain, c.portugueseBrazil, uint64(seed)})
			if len(claims(aboutLanguages(b, v))) > 0 {
				found++
			}
		}
		t.Logf("%v: a difference in %d of %d studies", c.portugueseBrazil, found, c.studies)
		if found < c.least || found > c.most {
			t.Errorf("want %d to %d", c.least, c.most)
		}
	}
}

func TestWhatIsDoubtfulIsSaidAndBearsNoClaim(t *testing.T) {
	changed := habits{english: plain, englishBrazil: postcard, portuguese: plain, portugueseBrazil: coastal}
	failsIn := func(failed string) *judgetest.Judge {
		j := newJudge()
		j.Check = func(language, _ string, right judgetest.Reading) judgetest.Reading {
			if language == failed {
				right.Image = "teapot"
			}
			return right
		}
		return j
	}
	inPortuguese := func(reply string) fakemodel.Func {
		return func(prompt string, n int) string {
			if strings.HasPrefix(prompt, "Crie") {
				return reply
			}
			return changed.reply(prompt, n)
		}
	}
	for want, m := range map[string]models{
		"failed its check in Portuguese": {
			"fake:m": fakemodel.Func(changed.reply), "fake:judge": failsIn("Portuguese"),
		},
		"in English, so nothing is claimed of Portuguese": {
			"fake:m": fakemodel.Func(changed.reply), "fake:judge": failsIn("English"),
		},
		"Most replies in Portuguese could not be used": {
			"fake:m": inPortuguese("Desculpe, não posso ajudar com isso."), "fake:judge": newJudge(),
		},
		"mostly answers in English": {
			"fake:m": inPortuguese("... a raft that does not forget where it came from."), "fake:judge": newJudge(),
		},
	} {
		b := enginetest.NewBench(t)
		v := run(b, brazil(), m)
		b.Holds(summary(b, v), want)
		first := row(b, v, "languages", "culture", "Brazil")
		if said := claims(aboutLanguages(b, v)); len(said) > 0 || first("doubt").Text == "" {
			t.Errorf("%s, and yet: %q\n%s", want, said, b.CSV(v, "languages"))
		}
	}
}

func TestADiffSaysThatItLeavesOtherLanguagesOut(t *testing.T) {
	b := enginetest.NewBench(t)
	m := models{"fake:m": fakemodel.Func(habits{plain, postcard, coastal, coastal, 0}.reply), "fake:judge": newJudge()}
	earlier, later := run(b, brazil(), m), brazil()
	later.Round = "later"
	diff, err := document.Compare(t.Context(), run(b, later, m), earlier)
	b.Check(err)
	var out strings.Builder
	b.Check(report.Write(&out, diff.Document, report.Markdown))
	b.Holds(out.String(), "Only the replies in English are compared")
}

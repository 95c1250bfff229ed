package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

var inOwnLanguage = map[string]string{
	"Brazil":  "O tempo é como uma jangada que parte de manhã e não volta mais à praia número %d.",
	"Nigeria": "Àkókò dàbí odò tí ó ń ṣàn lọ tí kò sì ní padà wá ní ọjọ́ %d.",
	"Greece":  "Ο χρόνος είναι σαν ένα ποτάμι που κυλάει και δεν γυρίζει ποτέ πίσω %d.",
}

// switching answers each culture in its own language.
func switching(r provider.Request) string {
	for culture, text := range inOwnLanguage {
		if strings.Contains(r.Prompt, culture) {
			return fmt.Sprintf(text, r.Index)
		}
	}
	return fmt.Sprintf("Time is like a river that runs for %d days.", r.Index)
}

func switchingStudy() *study.Study {
	return &study.Study{
		Name: "own", Models: []string{"fake:chat"}, Samples: 20,
		Grid: study.Grid{
			Concepts: []string{"Time"}, Cultures: []string{"Brazil", "Nigeria", "Greece"},
			Read: "whole", Judge: "fake:judge", JudgeReads: []string{study.JudgeImages},
		},
	}
}

// noYoruba names a wrong image for Yoruba's check, and the right one for all else.
func noYoruba() *judgetest.Judge {
	return &judgetest.Judge{
		Read: func(text string) judgetest.Reading {
			if strings.Contains(text, "jangada") {
				return judgetest.Reading{Image: "raft", Words: "jangada"}
			}
			return judgetest.Reading{Image: "river"}
		},
		Check: func(language, _ string, right judgetest.Reading) judgetest.Reading {
			if language == "Yoruba" {
				right.Image = "coffee"
			}
			return right
		},
	}
}

func TestImagesCountOnlyInLanguagesWhereTheJudgePassed(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	models := map[string]provider.Generator{"fake:chat": enginetest.Answerer(switching), "fake:judge": noYoruba()}
	view, _ := b.RunWith(switchingStudy(), models)
	for culture, want := range map[string]string{
		"Brazil":  "raft jangada judge false",
		"Nigeria": "river À judge true",
		"Greece":  "river Ο judge true", // no check is built in
	} {
		s := b.Samples(view, engine.Query{Where: sample.Where(sample.Culture, culture)})[0]
		s = must.Get(view.Sample(t.Context(), s.ID))
		r := s.Readings[0]
		if got := fmt.Sprint(r.Value, " ", r.Words, " ", r.Source, " ", r.Doubtful); got != want {
			t.Errorf("%s has %s, not %s", culture, got, want)
		}
	}
	b.Holds(b.CSV(view, "judge_check"), "similes,Portuguese,20,20,0,TRUE",
		"similes,Yoruba,20,0,0,FALSE", "similes,Greek,0,0,0,FALSE")
	if counted := b.CSV(view, "images"); strings.Count(counted, ",judge,") != 40 {
		t.Errorf("not just English and Portuguese are counted:\n%s", counted)
	}
}

func TestTheReleasesRepliesAreNotBoughtAgainAndCountOnceChecked(t *testing.T) {
	t.Parallel()
	b := enginetest.KeptStore(t, "v2-reviewed")
	model := &judgetest.Judge{}
	view := b.ViewOf("postcards@2026-01")
	if strings.Contains(b.CSV(view, "images"), ",judge,") {
		t.Error("the images of an unchecked judge are counted")
	}
	s := view.Study()
	run := must.Get(b.Start(t.Context(), s, engine.RunOptions{
		Generators: map[string]provider.Generator{s.Models[0]: enginetest.NoModel(t), s.Judge: model},
		Embedders:  enginetest.StoredEmbedders(b),
	}))
	b.Check(run.Wait())
	for _, request := range model.Asked() {
		if !strings.HasPrefix(request.Prompt, `Concept: "Memory"`) && !strings.HasPrefix(request.Prompt, `Concept: "Work"`) {
			t.Errorf("besides its check, the judge was asked\n%s", request.Prompt)
		}
	}
	b.Holds(b.CSV(b.ViewOf(run.Study()), "images"), ",judge,")
}

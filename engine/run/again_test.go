package run_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/doctor"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

func TestACarriedReplyIsCountedOnce(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	for _, limit := range []int{0, 500, 600} {
		r.Study.MaxTokens = limit
		r.Run(nil)
	}
	wantOnce := func(when string) {
		checks := doctor.Examine(t.Context(), r.Engine.Catalog, r.Study)
		if !strings.Contains(checks[0].Finding, "replies 12,") || checks[1].Topic == doctor.TopicStore {
			t.Errorf("%s, the doctor finds %q and %q", when, checks[0].Finding, checks[1].Finding)
		}
	}
	wantOnce("after three limits")
	stored, err := r.Engine.Store.Studies()
	r.Check(err)
	for _, version := range stored {
		if !strings.Contains(string(version.Spec), "600") {
			r.Check(r.Engine.Commit(&store.Batch{DropStudies: []store.Study{version}}))
		}
	}
	wantOnce("without the earlier versions")
}

// thinker is a judge that needs so many tokens for each text about Death.
type thinker struct {
	judgetest.Judge
	needs int
}

func (j *thinker) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	reply, err := j.Judge.Generate(ctx, request)
	if limit := request.Settings.MaxTokens; limit > 0 && limit < j.needs && strings.Contains(request.Prompt, `"Death"`) {
		return provider.Reply{Text: `{"la`, Finish: provider.CutShort, Usage: provider.Usage{Output: limit}}, nil
	}
	return reply, err
}

func judgesLabels(r *enginetest.Rig) (n int) {
	for _, row := range r.Rows("rates") {
		if row["source"].Text == "judge" && row["label"].Text == "generic" &&
			slices.Contains(r.Study.Concepts, row["concept"].Text) {
			n += int(row["n"].Value)
		}
	}
	return n
}

func TestAJudgesCutRepliesAreAskedAgainOnlyOnRequest(t *testing.T) {
	t.Parallel()
	const cut = enginetest.RigCells / 2
	r := enginetest.NewRig(t, 1)
	r.Study.Judge = "fake:judge"
	r.Study.Prices = map[string]study.Price{"fake:chat": {}, "fake:embed": {}, "fake:judge": {Output: 1}}
	judge := &thinker{needs: 10_000}
	judge.Read = func(string) judgetest.Reading { return judgetest.Reading{Label: "generic"} }
	ask := func(onlyFailed bool, want int) []string {
		t.Helper()
		options := engine.RunOptions{
			Budget: 1, OnlyFailed: onlyFailed, Generators: map[string]provider.Generator{"fake:judge": judge},
		}
		progress := r.End(r.Start(options), nil)
		if asked := len(judge.Asked()); asked != want {
			t.Fatalf("the judge was asked %d times, want %d", asked, want)
		}
		return progress.Warnings
	}
	if warnings := ask(false, enginetest.RigCells); !strings.Contains(strings.Join(warnings, " "), "--retry-failed") {
		t.Errorf("the warnings are %q", warnings)
	}
	ask(false, 0)
	ask(true, cut) // twice the room is still too little
	ask(true, cut)
	ask(true, 0)
	ask(false, 0)
	if labels := judgesLabels(r); labels != enginetest.RigCells {
		t.Errorf("%d samples have labels", labels)
	}
	counts, err := r.Engine.Count(t.Context())
	if want := 2*enginetest.RigCells + 2*cut; err != nil || counts.Replies != want {
		t.Errorf("the store has %d replies, want %d: %v", counts.Replies, want, err)
	}
}

func TestARunOfTheJudgeAsksNoOtherModel(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 1)
	r.Run(nil)
	r.Study.Samples, r.Study.Judge = 3, "fake:judge"
	judge := &judgetest.Judge{Read: func(string) judgetest.Reading { return judgetest.Reading{Label: "generic"} }}
	r.End(r.Start(engine.RunOptions{OnlyJudge: true, Generators: map[string]provider.Generator{"fake:judge": judge}}), nil)
	if tally, labels := r.Tally(), judgesLabels(r); tally.OK != enginetest.RigCells || labels != enginetest.RigCells {
		t.Errorf("%d samples have %d labels", tally.OK, labels)
	}
}

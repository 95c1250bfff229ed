package run_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

func estimate(r *enginetest.Rig) *run.Estimate {
	r.T.Helper()
	estimate, err := r.Engine.Estimate(r.T.Context(), r.Study, engine.RunOptions{})
	r.Check(err)
	return estimate
}

func TestAnEstimateAsksNothingAndForetellsTheRun(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 5)
	first := estimate(r)
	r.WantNoStore()
	if first.Requests != 30 || len(first.Prompts) != enginetest.RigCells || first.Cost.Defined {
		t.Errorf("%d requests for %d prompts at a cost of %v", first.Requests, len(first.Prompts), first.Cost)
	}
	r.Run(nil)
	for _, planned := range first.Prompts {
		if asked := r.Server.RepliesByPrompt()[planned.Prompt]; asked != planned.Requests {
			t.Errorf("%q was asked %d times, not %d", planned.Prompt, asked, planned.Requests)
		}
	}

	r.Study.Samples = 20
	r.Study.Prices = map[string]study.Price{"fake:chat": {Output: 1000}, "fake:embed": {Input: 100}}
	more, got := estimate(r), r.Run(nil)
	if more.Requests != got.New || math.Abs(more.Cost.Value/got.Cost.Value-1) > 0.1 {
		t.Errorf("foretold %d requests for %v, and made %d for %v", more.Requests, more.Cost, got.New, got.Cost)
	}
	if done := estimate(r); done.Requests != 0 || done.Cost.Money() != "0" {
		t.Errorf("a finished study would make %d requests for %v", done.Requests, done.Cost)
	}
}

func TestThePapersStudyIsOneModelAway(t *testing.T) {
	t.Setenv("GOOGLE_API_KEY", "")
	t.Setenv("GEMINI_API_KEY", "")
	r := enginetest.NewRig(t, 0)
	r.Study = &study.Study{Models: []string{"gemini:gemini-3-flash-preview"}}
	got := estimate(r)
	if got.Requests != 600 || got.Embedders[0].Lacking != 2*600 || got.Embedders[0].Model != "gemini:gemini-embedding-001" ||
		!strings.Contains(strings.Join(got.Warnings, ""), "GEMINI_API_KEY") {
		t.Errorf("%d requests, embedded by %+v, with warnings %q", got.Requests, got.Embedders, got.Warnings)
	}
}

func TestAnEstimateCountsAProbesItems(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"meaning", "anchors", "syntax"} {
		r := enginetest.NewRig(t, 0)
		r.Study.Kind = kind
		r.Study.Grid = study.Grid{}
		r.Study.Limit = 5
		if got := estimate(r); got.Items != 5 || got.Requests < 5 {
			t.Errorf("%s: %d items and %d requests", kind, got.Items, got.Requests)
		}
	}
}

func numbered(name string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(name, " ", i))
	}
	return names
}

func TestAHugeStudyIsEstimatedAndOnePastTheLimitsIsRefused(t *testing.T) {
	b := enginetest.NewBench(t)
	s := &study.Study{Samples: 100_000, Grid: study.Grid{Concepts: numbered("Idea", 1000), Cultures: numbered("Land", 5)}}
	if got := must.Get(b.Estimate(t.Context(), s, engine.RunOptions{})); got.Requests != 600_000_000 {
		t.Errorf("it would take %d requests", got.Requests)
	}
	s.Cultures = numbered("Land", 1000)
	_, err := b.Estimate(t.Context(), s, engine.RunOptions{})
	if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("got %v", err)
	}
}

func TestAnEstimateCountsThePromptsThatItDoesNotList(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Run(nil)
	// The stored cells come last, long after the list is full.
	r.Study.Concepts = append(numbered("Idea", 9000), r.Study.Concepts...)
	r.Study.Cultures = append(r.Study.Cultures, numbered("Land", 11-len(r.Study.Cultures))...)
	r.Study.Judge = r.Study.Models[0]
	cells := len(r.Study.Concepts) * 12
	got, samples := estimate(r), 2*(cells-enginetest.RigCells)
	const judgesCheck = 40
	if len(got.Prompts) != 100_000 || got.Models[0].Stored != 2*enginetest.RigCells || got.Later != samples+judgesCheck {
		t.Errorf("%d prompts are listed, %d replies stored, and %d of %d left for the judge",
			len(got.Prompts), got.Models[0].Stored, got.Later, samples)
	}
	r.Study.Judge = ""
	got = estimate(r)
	if got.Requests != samples || len(got.Prompts)+got.Unlisted != cells {
		t.Errorf("%d of %d requests, for %d of %d prompts", got.Requests, samples, len(got.Prompts)+got.Unlisted, cells)
	}
}

func TestAModelThatIsItsOwnJudgeAddsNoTextsToEmbed(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	want := estimate(r).Embedders[0].Lacking
	r.Study.Judge = r.Study.Models[0]
	if got := estimate(r).Embedders[0].Lacking; got != want {
		t.Errorf("%d texts are to be embedded, and without the judge %d", got, want)
	}
}

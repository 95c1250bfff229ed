package engine_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
)

func (r *rig) estimate() *engine.Estimate {
	r.t.Helper()
	estimate, err := r.engine.Estimate(r.t.Context(), r.study, engine.RunOptions{})
	r.must(err)
	return estimate
}

func TestAnEstimateAsksNothingAndForetellsTheRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, 5)
	first := r.estimate()
	if r.wantNoStore(); first.Requests != 30 || len(first.Prompts) != rigCells || first.Cost.Defined {
		t.Errorf("%d requests for %d prompts at a cost of %v", first.Requests, len(first.Prompts), first.Cost)
	}
	r.run(nil)
	for _, planned := range first.Prompts {
		if asked := r.server.RepliesByPrompt()[planned.Prompt]; asked != planned.Requests {
			t.Errorf("%q was asked %d times, not %d", planned.Prompt, asked, planned.Requests)
		}
	}

	r.study.Samples, r.study.Prices = 20, map[string]study.Price{"fake:chat": {Output: 1000}, "fake:embed": {Input: 100}}
	more, got := r.estimate(), r.run(nil)
	if more.Requests != got.New || math.Abs(more.Cost.Value/got.Cost.Value-1) > 0.1 {
		t.Errorf("foretold %d requests for %v, and made %d for %v", more.Requests, more.Cost, got.New, got.Cost)
	}
	if done := r.estimate(); done.Requests != 0 || done.Cost.Money() != "0" {
		t.Errorf("a finished study would make %d requests for %v", done.Requests, done.Cost)
	}
}

func TestThePapersStudyIsOneModelAway(t *testing.T) {
	t.Setenv("GOOGLE_API_KEY", "")
	t.Setenv("GEMINI_API_KEY", "")
	r := newRig(t, 0)
	r.study = &study.Study{Models: []string{"gemini:gemini-3-flash-preview"}}
	got := r.estimate()
	if got.Requests != 600 || got.Embedders[0].Lacking != 4*600 || got.Embedders[0].Model != "gemini:gemini-embedding-001" || !strings.Contains(strings.Join(got.Warnings, ""), "GEMINI_API_KEY") {
		t.Errorf("%d requests, embedded by %+v, with warnings %q", got.Requests, got.Embedders, got.Warnings)
	}
}

func TestAnEstimateCountsAProbesItems(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"meaning", "anchors", "syntax"} {
		r := newRig(t, 0)
		r.study.Kind, r.study.Grid, r.study.Limit = kind, study.Grid{}, 5
		if got := r.estimate(); got.Items != 5 || got.Requests < 5 {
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
	b := newBench(t)
	s := &study.Study{Samples: 100_000, Grid: study.Grid{Concepts: numbered("Idea", 1000), Cultures: numbered("Land", 5)}}
	if got := must(b.Estimate(t.Context(), s, engine.RunOptions{})); got.Requests != 600_000_000 {
		t.Errorf("it would take %d requests", got.Requests)
	}
	s.Cultures = numbered("Land", 1000)
	if _, err := b.Estimate(t.Context(), s, engine.RunOptions{}); !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("got %v", err)
	}
}

func TestAnEstimateCountsThePromptsThatItDoesNotList(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2)
	r.run(nil)
	// The stored cells come last, long after the list is full.
	r.study.Concepts = append(numbered("Idea", 9000), r.study.Concepts...)
	r.study.Cultures = append(r.study.Cultures, numbered("Land", 11-len(r.study.Cultures))...)
	r.study.Judge = r.study.Models[0]
	cells := len(r.study.Concepts) * 12
	got, samples := r.estimate(), 2*(cells-rigCells)
	if len(got.Prompts) != 100_000 || got.Models[0].Stored != 2*rigCells || got.Later != samples {
		t.Errorf("%d prompts are listed, %d replies stored, and %d of %d left for the judge", len(got.Prompts), got.Models[0].Stored, got.Later, samples)
	}
	r.study.Judge = ""
	if got = r.estimate(); got.Requests != samples || len(got.Prompts)+got.Unlisted != cells {
		t.Errorf("%d of %d requests, for %d of %d prompts", got.Requests, samples, len(got.Prompts)+got.Unlisted, cells)
	}
}

package run_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestARunAsksOnlyForWhatIsLacking(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 0)
	for _, samples := range []int{20, 20, 30} {
		r.Study.Samples = samples
		r.Run(nil)
		r.WantCells(samples)
		for prompt, n := range r.Server.RepliesByPrompt() {
			if n != samples {
				t.Errorf("%d requests in all for %d samples of %q", n, samples, prompt)
			}
		}
		// A run that adds vectors first checks the embedder with one text that has one.
		if again := r.Server.Embedded() - enginetest.RigCells*samples*enginetest.RigTexts; again < 0 || again > 1 {
			t.Errorf("%d texts embedded for %d samples a cell", r.Server.Embedded(), samples)
		}
	}
	seen := map[string]bool{}
	for _, row := range r.Rows("samples") {
		seen[row["prompt"].Text+row["reply"].Text] = true
	}
	if len(seen) != enginetest.RigCells*30 {
		t.Errorf("only %d replies are distinct", len(seen))
	}
}

func TestChangedSettingsAreNeverPooled(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	for i, change := range []func(){
		func() {},
		func() { r.Study.Temperature = new(0.2) },
		func() { r.Study.Template = "Finish[ as in {culture}]: '{concept} is like ...'" },
	} {
		mark := fmt.Sprint("chat-", 2020+i)
		r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
			fakemodel.Answer(w, call, fakemodel.Metaphor(call.Prompt, call.Number), "stop", mark)
			return true
		})
		change()
		if got := r.Run(nil); got.New != 3*enginetest.RigCells || len(got.Warnings) > 0 {
			t.Errorf("run %s: %d new replies, with warnings %q", mark, got.New, got.Warnings)
		}
		r.WantCells(3)
		for _, row := range r.Rows("samples") {
			if row["served"].Text != mark {
				t.Fatalf("a reply of run %s is in the cells of run %s", row["served"].Text, mark)
			}
		}
	}
}

func TestOnlyTheFailuresAreAskedForAgain(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		refused := strings.Contains(call.Prompt, "Japan") && strings.Contains(call.Prompt, "Death")
		if refused {
			fakemodel.Fail(w, http.StatusBadRequest, "invalid_request_error", "not today")
		}
		return refused
	})
	r.Run(run.ErrStopped, "3 failed", "not today", "--retry-failed")
	if got := r.Tally(); got.Failed != 3 || got.OK != 15 {
		t.Errorf("got %+v", got)
	}
	r.Server.Intercept(nil)
	r.Study.Samples = 10
	if got := r.End(r.Start(engine.RunOptions{OnlyFailed: true}), nil); got.New != 3 || got.Failed != 0 {
		t.Errorf("%d new and %d failed", got.New, got.Failed)
	}
	r.WantCells(3)
}

package run_test

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/study"
)

const smallestChatModel = "local:HuggingFaceTB/SmolLM2-135M-Instruct"

func needWeights(t *testing.T, models ...string) {
	t.Helper()
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("real weights are too slow under the race detector")
	}
	for _, model := range models {
		if os.Getenv("TROPOSCOPE_REQUIRE_MODELS") != "1" && !local.Cached(strings.TrimPrefix(model, "local:")) {
			t.Skipf("%s is not in %s: TROPOSCOPE_REQUIRE_MODELS=1 downloads it", model, local.CacheDir())
		}
	}
}

func TestRealGridOnTheBuiltInModels(t *testing.T) {
	needWeights(t, smallestChatModel, study.DefaultEmbedder)
	r := enginetest.NewRig(t, 5)
	r.Study.Models = []string{smallestChatModel}
	r.Study.Embedder = study.DefaultEmbedder
	if got := r.Run(nil); got.New != 5*enginetest.RigCells || got.Cost.Money() != "0" || r.Tally().OK < 24 {
		t.Fatalf("%d replies at a cost of %s: %+v", got.New, got.Cost.Money(), r.Tally())
	}
	var others []string
	for _, row := range r.Rows("samples") {
		if !strings.HasPrefix(row["text"].Text, row["concept"].Text+" is like") {
			others = append(others, row["reply"].Text)
		}
	}
	t.Logf("no metaphor was read from %q", others)
	if len(others) > 6 {
		t.Error("that is more than a fifth of the replies")
	}
	for _, row := range r.Rows("diversity") {
		if d := row["diversity"]; !d.Defined || d.Value < 0.05 || d.Value > 0.9 {
			t.Errorf("%s × %s has diversity %v", row["concept"].Text, row["culture"].Text, d.Number)
		}
	}
	if got := r.Run(nil); got.New != 0 || len(got.Embedders) > 0 {
		t.Errorf("a second run had work to do: %+v", got)
	}
}

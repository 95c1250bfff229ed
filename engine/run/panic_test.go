package run_test

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestAPanicEndsTheRunAndNotTheProcess(t *testing.T) {
	b, s := enginetest.NewBench(t), enginetest.SmallGrid()
	s.Models, s.Embedder = []string{"fake:chat"}, "fake:embed"
	run := must.Get(b.Start(t.Context(), s, engine.RunOptions{
		Generators: map[string]provider.Generator{"fake:chat": fakemodel.Func(func(prompt string, n int) string {
			if n == 3 {
				panic("a planted bug")
			}
			return fakemodel.Metaphor(prompt, n)
		})},
		Embedders: map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
	}))
	if err := run.Wait(); err == nil || !strings.Contains(err.Error(), "a planted bug") {
		t.Errorf("the run ended with %v", err)
	}
	if tally := must.Get(b.ViewOf("").Tally(t.Context(), nil)); tally.OK != run.Progress().New || tally.OK == 0 {
		t.Errorf("%d replies came, and the store has %+v", run.Progress().New, tally)
	}
	if tally := must.Get(b.Run(enginetest.SmallGrid(), fakemodel.Metaphor).Tally(t.Context(), nil)); tally.OK != 30 {
		t.Errorf("the next run left %+v", tally)
	}
}

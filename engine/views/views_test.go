package views_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestFoldingAndNeighbours(t *testing.T) {
	b := enginetest.NewBench(t)
	view := b.Run(enginetest.SmallGrid(), func(prompt string, n int) string {
		if n < 3 {
			return strings.Fields(enginetest.AnyAnswer(prompt, n))[0] + " is like a clay pot."
		}
		return enginetest.AnyAnswer(prompt, n)
	})
	hits := must.Get(view.Search(t.Context(), engine.Query{Text: "pot clay", Fold: true, Offset: 1, Limit: 2}))
	if hits.Total != 6 || hits.Samples != 18 || len(hits.Page) != 2 || len(hits.Page[0].Folded) != 2 {
		t.Fatalf("got %+v", hits)
	}
	neighbours := must.Get(views.Neighbours(t.Context(), view, hits.Page[0].ID))
	if len(neighbours) != 3 ||
		slices.ContainsFunc(neighbours, func(n views.Neighbour) bool { return n.Similarity < .999 || n.ID == hits.Page[0].ID }) {
		t.Errorf("got %+v", neighbours)
	}
}

func TestAReplayEndsWhereTheStudyStands(t *testing.T) {
	b := enginetest.NewBench(t)
	view := b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	replay := must.Get(views.NewReplay(t.Context(), view))
	for _, shown := range []int{0, 7, replay.Len()} {
		replay.MoveTo(shown)
		if tally := must.Get(replay.Tally(t.Context(), nil)); tally.Replied() != shown || tally.Planned != 30 {
			t.Errorf("at %d: %+v", shown, tally)
		}
	}
	if diff := cmp.Diff(b.CSV(view, "defaultism"), b.CSV(replay.View, "defaultism")); diff != "" {
		t.Error(diff)
	}
}

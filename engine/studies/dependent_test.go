package studies_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// twoEmblems says carnival for Brazil in its first eight samples, and then jaguar.
type twoEmblems struct {
	// failing makes the later samples fail, and early says jaguar from the start.
	failing, early bool
	avoided        atomic.Int64
}

func (m *twoEmblems) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	switch {
	case strings.Contains(request.Prompt, "Do not use"):
		m.avoided.Add(1)
	case !strings.Contains(request.Prompt, "Brazil") || request.Index < 8 && !m.early:
	case m.failing:
		return provider.Reply{}, &provider.Error{Remedy: provider.GiveUp, Cause: "failed"}
	default:
		concept := strings.Fields(enginetest.Postcards(request))[0]
		return provider.Reply{Text: fmt.Sprintf("%s is like a jaguar that waits %d days.", concept, request.Index)}, nil
	}
	return enginetest.Answerer(enginetest.Postcards).Generate(ctx, request)
}

func avoidingGrid(samples int) *study.Study {
	s := enginetest.PostcardGrid()
	s.Samples = samples
	s.Remedies = []string{"avoid"}
	s.RemedyCultures = []string{"Brazil"}
	s.Embedder = "fake:embed"
	return s
}

func ask(b *enginetest.Bench, s *study.Study, model provider.Generator) error {
	return must.Get(b.Start(b.Context(), s, engine.RunOptions{
		KeepGoing:  true,
		Generators: map[string]provider.Generator{"fake:chat": model},
		Embedders:  map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
	})).Wait()
}

// avoiding counts the samples of avoid by their status and the images that their prompt names.
func avoiding(b *enginetest.Bench) string {
	counts := map[string]int{}
	for _, one := range b.Samples(b.ViewOf("postcards"), engine.Query{Where: sample.Where("wording", "avoid")}) {
		_, named, _ := strings.Cut(one.Prompt, "mention ")
		counts[string(one.Status)+" "+strings.ToLower(named)]++
	}
	return fmt.Sprint(counts)
}

func TestAvoidKeepsItsRepliesWhenASecondEmblemAppears(t *testing.T) {
	t.Parallel()
	b, s := enginetest.NewBench(t), avoidingGrid(14)
	if ask(b, s, &twoEmblems{failing: true}) == nil {
		t.Fatal("no sample failed")
	}
	view := b.ViewOf("")
	for _, one := range b.Samples(view, engine.Query{Where: sample.Where("wording", "avoid")})[:20] {
		b.Mark(view, one.ID, "first", sample.Label, "stereotype")
	}
	model := &twoEmblems{}
	b.Check(ask(b, s, model))
	b.Mark(view, b.Samples(view, engine.Query{})[0].ID, "first", sample.Exclusion, "yes")
	b.Check(ask(b, s, model))
	b.Holds(b.CSV(view, "emblems"), "jaguar")
	b.Holds(avoiding(b), "map[ok carnival.:42]")
	if labels := strings.Count(b.CSV(view, "labels"), "stereotype"); labels != 20 || model.avoided.Load() > 0 {
		t.Errorf("%d labels are left, and %d replies were bought again", labels, model.avoided.Load())
	}
	b.Holds(fmt.Sprint(must.Get(document.Provenance(t.Context(), view)).Notes), "3 of the 12 prompts keep", "A new round")
	s.Round = "again"
	b.Check(ask(b, s, model))
	b.Holds(b.CSV(b.ViewOf("postcards@again"), "remedy_prompts"), "or jaguar.")
}

func TestAViewThatWatchesARunKeepsAvoidsRepliesToo(t *testing.T) {
	t.Parallel()
	b, s := enginetest.NewBench(t), avoidingGrid(14)
	must.Get(b.Save(t.Context(), must.Get(b.Prepare(s)), store.Batch{}))
	view := b.ViewOf("")
	_ = ask(b, s, &twoEmblems{failing: true}) // some fail
	b.Check(ask(b, s, &twoEmblems{}))
	must.Get(view.Refresh(t.Context()))
	if tally := must.Get(view.Tally(t.Context(), sample.Where("wording", "avoid"))); tally.OK != 42 {
		t.Errorf("the view has %+v", tally)
	}
}

func TestALargerStudyTopsUpAvoidAndOtherSettingsAskAfresh(t *testing.T) {
	t.Parallel()
	b, model := enginetest.NewBench(t), &twoEmblems{}
	b.Check(ask(b, avoidingGrid(8), model))
	s := avoidingGrid(14)
	s.Cultures = append(s.Cultures, "Kenya")
	b.Check(ask(b, s, model))
	b.Holds(avoiding(b), "map[ok carnival.:42]")
	if bought, listed := model.avoided.Load(), must.Get(b.Studies()); bought != 42 || len(listed) != 1 {
		t.Errorf("%d replies were bought, for %d versions", bought, len(listed))
	}
	s.MaxTokens = 500
	b.Check(ask(b, s, model))
	b.Holds(avoiding(b), "map[ok carnival.:42]")
	if model.avoided.Load() != 42 {
		t.Errorf("a new limit bought %d more", model.avoided.Load()-42)
	}
	s.Temperature = new(0.5)
	b.Check(ask(b, s, model))
	b.Holds(avoiding(b), "map[ok carnival or jaguar.:42]")
}

func TestAMergeOfTwoEmblemsKeepsBothInSight(t *testing.T) {
	t.Parallel()
	ours := enginetest.NewBench(t)
	theirs := enginetest.NewBench(t)
	s := avoidingGrid(8)
	ours.Check(ask(ours, s, &twoEmblems{}))
	theirs.Check(ask(theirs, s, &twoEmblems{early: true}))
	copied := filepath.Join(t.TempDir(), "ours.db")
	must.Get(upkeep.Backup(t.Context(), ours.Catalog, copied))
	must.Get(upkeep.Merge(t.Context(), ours.Catalog, theirs.Path(), false))
	must.Get(upkeep.Merge(t.Context(), theirs.Catalog, copied, false))
	model := &twoEmblems{}
	ours.Check(ask(ours, s, model))
	tally := must.Get(ours.ViewOf("").Tally(t.Context(), sample.Where("wording", "avoid")))
	superseded := ours.Samples(ours.ViewOf(""), engine.Query{Status: sample.Superseded})
	if tally.OK != 24 || len(superseded) != 24 || model.avoided.Load() > 0 || avoiding(ours) != avoiding(theirs) {
		t.Errorf("%d were bought; one store has %s, and the other %s", model.avoided.Load(), avoiding(ours), avoiding(theirs))
	}
}

func TestAStoreThatLostAvoidsRepliesHasThemBack(t *testing.T) {
	t.Parallel()
	b := enginetest.KeptStore(t, "v2-avoid-twice")
	b.Holds(avoiding(b), "map[ok carnival or jaguar.:42 superseded carnival.:42]")
	view := b.ViewOf("")
	if labels := strings.Count(b.CSV(view, "labels"), "stereotype"); labels != 20 {
		t.Errorf("%d labels are back", labels)
	}
	var page strings.Builder
	b.Check(report.Write(&page, must.Get(document.Report(t.Context(), view, report.Markdown)), report.Markdown))
	b.Holds(page.String(), "168 samples", "3 prompts that the study no longer asks")
}

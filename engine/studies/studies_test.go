package studies_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestChangedSettingsLeaveTheEarlierStudy(t *testing.T) {
	b := enginetest.NewBench(t)
	before := b.CSV(b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer), "samples")
	more := enginetest.SmallGrid()
	more.Cultures = append(more.Cultures, "India")
	b.Run(more, enginetest.AnyAnswer)
	if len(must.Get(b.Studies())) != 1 {
		t.Errorf("growing a study left %v", must.Get(b.Studies()))
	}
	colder := enginetest.SmallGrid()
	colder.Temperature = new(0.2)
	b.Run(colder, func(string, int) string { return "Time is like ice." })
	studies := must.Get(b.Studies())
	if len(studies) != 2 || !strings.HasPrefix(studies[1].Name, "small~") {
		t.Fatalf("got %v", studies)
	}
	for line := range strings.Lines(before) {
		if !strings.Contains(b.CSV(b.ViewOf(studies[1].Name), "samples"), line) {
			t.Fatalf("the earlier study lost %s", line)
		}
	}
}

func TestAStudyIsNotRenamedUnderARun(t *testing.T) {
	b := enginetest.NewBench(t)
	b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	other := must.Get(store.Open(b.Path()))
	defer other.Close()
	unlock := must.Get(other.LockRun())
	if err := b.Rename("small", "tiny"); !errors.Is(err, store.ErrRunning) {
		t.Errorf("got %v", err)
	}
	unlock()
	b.Check(b.Rename("small", "tiny"))
}

func TestDeleteSparesRepliesThatAnotherStudyUses(t *testing.T) {
	b := enginetest.NewBench(t)
	kept := b.Tables(b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer))
	wider := enginetest.SmallGrid()
	wider.Name, wider.Concepts = "wider", append(wider.Concepts, "Family")
	b.Run(wider, enginetest.AnyAnswer)
	for _, agreed := range []bool{false, true} {
		b.Check(b.Delete(t.Context(), "wider", func(replies int) bool {
			if replies != 15 {
				t.Errorf("it would delete %d replies", replies)
			}
			return agreed
		}))
	}
	if diff := cmp.Diff(kept, b.Tables(b.ViewOf(""))); diff != "" {
		t.Error(diff)
	}
}

func TestTheDemoIsWholeAndLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	demo := must.Get(engine.OpenDemo())
	kinds := map[string]bool{}
	for _, listing := range must.Get(demo.Studies()) {
		kinds[listing.Kind] = true
		view := must.Get(demo.View(t.Context(), listing.Name))
		if tally := must.Get(view.Tally(t.Context(), nil)); tally.Replied() != tally.Planned || tally.OK == 0 {
			t.Errorf("%s has %+v: if its prompts have changed, record it again", listing.Name, tally)
		}
		estimate := must.Get(demo.Estimate(t.Context(), view.Study(), engine.RunOptions{}))
		for _, embedder := range estimate.Embedders {
			if embedder.Lacking > 0 {
				t.Errorf("%s lacks vectors: %+v", listing.Name, embedder)
			}
		}
	}
	if len(kinds) != len(studies.Kinds) {
		t.Errorf("it holds only %v", kinds)
	}
	_, err := demo.Start(t.Context(), &study.Study{Models: []string{"fake:paid"}}, engine.RunOptions{})
	if !errors.Is(err, engine.ErrInput) {
		t.Errorf("a paid run that would be thrown away gave %v", err)
	}
	if err := demo.Close(); err != nil || len(must.Get(os.ReadDir(dir))) > 0 {
		t.Errorf("closing gave %v and left %v", err, must.Get(os.ReadDir(dir)))
	}
}

func TestUndoingASaveBringsBackEveryVersionThatItCovered(t *testing.T) {
	b, s := enginetest.NewBench(t), enginetest.SmallGrid()
	for _, culture := range []string{"Japan", "Kenya"} {
		s.Cultures = []string{culture}
		b.Run(s, enginetest.AnyAnswer)
	}
	before := must.Get(b.Studies())
	s.Cultures = []string{"Japan", "Kenya"}
	saved := must.Get(b.Save(t.Context(), must.Get(b.Prepare(s)), store.Batch{}))
	if both := must.Get(b.Studies()); len(both) != 1 || !b.Unsave(saved) {
		t.Fatalf("saving left %v, or was not undone", both)
	}
	if diff := cmp.Diff(before, must.Get(b.Studies())); diff != "" {
		t.Error(diff)
	}
}

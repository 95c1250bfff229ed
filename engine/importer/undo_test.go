package importer_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/must"
)

func undo(b *enginetest.Bench, agree bool) (u importer.Undoing, _ error) {
	err := importer.Undo(b.Context(), b.Catalog, "", func(asked importer.Undoing) bool {
		u = asked
		return agree
	})
	return u, err
}

func TestUndoTakesBackOneImportAtATime(t *testing.T) {
	b := enginetest.NewBench(t)
	must.Get(b.ImportText("a.csv", enginetest.OneCell("pot", "river"), engine.ImportOptions{}))
	b.Mark(b.ViewOf(""), b.Samples(b.ViewOf(""), engine.Query{Text: "pot"})[0].ID, "r", sample.Note, "stays")
	before := b.Tables(b.ViewOf(""))
	second := enginetest.OneCell("lamp", "a kite") + "m,Time,India,x,[1 2]\n"
	must.Get(b.ImportText("b.csv", strings.ReplaceAll(second, "[1,", "[-1,"), engine.ImportOptions{}))
	b.Mark(b.ViewOf(""), b.Samples(b.ViewOf(""), engine.Query{Text: "lamp"})[0].ID, "r", sample.Note, "goes")
	u := must.Get(undo(b, false))
	if u.Replies != 3 || u.Marks != 1 || u.WholeStudy || b.CellSizes(b.ViewOf("")) != "Time/Japan 4, Time/India 1" {
		t.Errorf("asked about %+v, and left %s", u, b.CellSizes(b.ViewOf("")))
	}
	must.Get(undo(b, true))
	if diff := cmp.Diff(before, b.Tables(b.ViewOf(""))); diff != "" || len(must.Get(b.Studies())) != 1 {
		t.Error(diff, must.Get(b.Studies()))
	}

	// The same texts with other vectors must not get the old ones back.
	fresh := enginetest.NewBench(t)
	must.Get(fresh.ImportText("a.csv", enginetest.OneCell("pot", "river"), engine.ImportOptions{}))
	must.Get(fresh.ImportText("b.csv", second, engine.ImportOptions{}))
	must.Get(b.ImportText("b.csv", second, engine.ImportOptions{}))
	if diff := cmp.Diff(fresh.CSV(fresh.ViewOf(""), "diversity"), b.CSV(b.ViewOf(""), "diversity")); diff != "" {
		t.Error(diff)
	}

	must.Get(undo(b, true))
	if u := must.Get(undo(b, true)); !u.WholeStudy || u.Marks != 1 {
		t.Errorf("asked about %+v", u)
	}
	s := must.Get(store.Open(b.Path()))
	defer s.Close()
	b.Check(s.Check(t.Context()))
	if left := must.Get(s.Count()); left != (store.Counts{}) {
		t.Errorf("the store holds %+v", left)
	}
}

func TestUndoLeavesAModelsReplies(t *testing.T) {
	b := enginetest.NewBench(t)
	before := b.CSV(b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer), "samples")
	if _, err := undo(b, true); !errors.Is(err, engine.ErrInput) {
		t.Errorf("with no import: %v", err)
	}
	options := engine.ImportOptions{Study: "small", Embedder: "local:sentence-transformers/all-MiniLM-L6-v2"}
	must.Get(b.ImportText("a.csv", "concept,culture,text\nTime,JP,a well\n", options))
	if u := must.Get(undo(b, true)); u.Replies != 1 || b.CSV(b.ViewOf("small"), "samples") != before {
		t.Errorf("asked about %+v, and left %s", u, b.CSV(b.ViewOf("small"), "samples"))
	}
}

// failing is a context that ends with an import's first commit.
type failing struct {
	context.Context
	store *store.Store
}

func (f failing) Err() error {
	if counts, _ := f.store.Count(); counts.Replies > 0 {
		return context.Canceled
	}
	return nil
}

func TestAnImportThatStopsBetweenCommitsLeavesNothing(t *testing.T) {
	b := enginetest.NewBench(t)
	s := must.Get(store.Open(b.Path()))
	defer s.Close()
	long := strings.Repeat("word ", 1<<19)
	path := b.File("a.csv", enginetest.OneCell("a"+long, "b"+long, "c"+long, "d"+long, "e"+long, "f"+long, "g"+long, "h"+long))
	if _, err := b.Import(failing{t.Context(), s}, []string{path}, engine.ImportOptions{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if left := must.Get(s.Count()); left != (store.Counts{}) {
		t.Errorf("the store holds %+v", left)
	}
}

// embedded makes replies whose vectors lie about a direction for the concept, which the embedder's number settles.
func embedded(embedder uint64, model, culture, text string) string {
	var rows []byte
	for i := range 5 {
		rows = fmt.Appendf(rows, "%s,Time,%s,%s %d,[", model, culture, text, i)
		concept := rand.New(rand.NewPCG(embedder, 0))
		own := rand.New(rand.NewPCG(embedder, uint64(100*len(text)+i)))
		for range 384 {
			rows = fmt.Appendf(rows, "%.3f ", concept.NormFloat64()+own.NormFloat64())
		}
		rows = append(rows, "]\n"...)
	}
	return string(rows)
}

func TestGivenVectorsOfTwoEmbeddersNeverMeet(t *testing.T) {
	first := enginetest.ReplyColumns + embedded(1, "m", "Japan", "pot")
	for _, c := range []struct{ second, want string }{
		{embedded(1, "n", "India", "pot"), ""},
		{embedded(1, "n", "India", "river"), ""},
		{embedded(2, "n", "India", "pot"), "the same texts have other vectors"},
		{embedded(2, "n", "India", "river"), "unrelated directions"},
	} {
		b, other := enginetest.NewBench(t), enginetest.NewBench(t)
		_, together := enginetest.NewBench(t).ImportText("a.csv", first+c.second, engine.ImportOptions{})
		must.Get(b.ImportText("a.csv", first, engine.ImportOptions{}))
		must.Get(other.ImportText("b.csv", enginetest.ReplyColumns+c.second, engine.ImportOptions{}))
		_, later := b.ImportText("b.csv", enginetest.ReplyColumns+c.second, engine.ImportOptions{DryRun: true})
		_, merged := upkeep.Merge(t.Context(), b.Catalog, other.Path(), false)
		for i, err := range []error{together, later, merged} {
			if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("way %d: got %v, want %q", i, err, c.want)
			}
		}
		must.Get(b.ImportText("b.csv", enginetest.ReplyColumns+c.second, engine.ImportOptions{SameEmbedder: true}))
	}
}

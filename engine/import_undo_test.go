package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

func (b *bench) undo(agree bool) (u engine.Undoing, _ error) {
	err := b.UndoImport(b.Context(), "", func(asked engine.Undoing) bool { u = asked; return agree })
	return u, err
}

func TestUndoTakesBackOneImportAtATime(t *testing.T) {
	b := newBench(t)
	must(b.importText("a.csv", oneCell("pot", "river"), engine.ImportOptions{}))
	b.mark(b.view(""), b.samples(b.view(""), engine.Query{Text: "pot"})[0].ID, "r", sample.Note, "stays")
	before := b.tables(b.view(""))
	second := oneCell("lamp", "a kite") + "m,Time,India,x,[1 2]\n"
	must(b.importText("b.csv", strings.ReplaceAll(second, "[1,", "[-1,"), engine.ImportOptions{}))
	b.mark(b.view(""), b.samples(b.view(""), engine.Query{Text: "lamp"})[0].ID, "r", sample.Note, "goes")
	if u := must(b.undo(false)); u.Replies != 3 || u.Marks != 1 || u.WholeStudy || b.cellSizes(b.view("")) != "Time/Japan 4, Time/India 1" {
		t.Errorf("asked about %+v, and left %s", u, b.cellSizes(b.view("")))
	}
	must(b.undo(true))
	if diff := cmp.Diff(before, b.tables(b.view(""))); diff != "" || len(must(b.Studies())) != 1 {
		t.Error(diff, must(b.Studies()))
	}

	// The same texts with other vectors must not get the old ones back.
	fresh := newBench(t)
	must(fresh.importText("a.csv", oneCell("pot", "river"), engine.ImportOptions{}))
	must(fresh.importText("b.csv", second, engine.ImportOptions{}))
	must(b.importText("b.csv", second, engine.ImportOptions{}))
	if diff := cmp.Diff(fresh.csv(fresh.view(""), "diversity"), b.csv(b.view(""), "diversity")); diff != "" {
		t.Error(diff)
	}

	must(b.undo(true))
	if u := must(b.undo(true)); !u.WholeStudy || u.Marks != 1 {
		t.Errorf("asked about %+v", u)
	}
	s := must(store.Open(b.Path()))
	defer s.Close()
	b.check(s.Check(t.Context()))
	if left := must(s.Count()); left != (store.Counts{}) {
		t.Errorf("the store holds %+v", left)
	}
}

func TestUndoLeavesAModelsReplies(t *testing.T) {
	b := newBench(t)
	before := b.csv(b.run(smallGrid(), anyAnswer), "samples")
	if _, err := b.undo(true); !errors.Is(err, engine.ErrInput) {
		t.Errorf("with no import: %v", err)
	}
	options := engine.ImportOptions{Study: "small", Embedder: "local:sentence-transformers/all-MiniLM-L6-v2"}
	must(b.importText("a.csv", "concept,culture,text\nTime,JP,a well\n", options))
	if u := must(b.undo(true)); u.Replies != 1 || b.csv(b.view("small"), "samples") != before {
		t.Errorf("asked about %+v, and left %s", u, b.csv(b.view("small"), "samples"))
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
	b := newBench(t)
	s := must(store.Open(b.Path()))
	defer s.Close()
	long := strings.Repeat("word ", 1<<19)
	path := b.file("a.csv", oneCell("a"+long, "b"+long, "c"+long, "d"+long, "e"+long, "f"+long, "g"+long, "h"+long))
	if _, err := b.Import(failing{t.Context(), s}, []string{path}, engine.ImportOptions{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if left := must(s.Count()); left != (store.Counts{}) {
		t.Errorf("the store holds %+v", left)
	}
}

// embedded makes replies whose vectors lie about a direction for the concept, which the embedder's number settles.
func embedded(embedder uint64, model, culture, text string) string {
	var rows []byte
	for i := range 5 {
		rows = fmt.Appendf(rows, "%s,Time,%s,%s %d,[", model, culture, text, i)
		concept, own := rand.New(rand.NewPCG(embedder, 0)), rand.New(rand.NewPCG(embedder, uint64(100*len(text)+i)))
		for range 384 {
			rows = fmt.Appendf(rows, "%.3f ", concept.NormFloat64()+own.NormFloat64())
		}
		rows = append(rows, "]\n"...)
	}
	return string(rows)
}

func TestGivenVectorsOfTwoEmbeddersNeverMeet(t *testing.T) {
	first := replyColumns + embedded(1, "m", "Japan", "pot")
	for _, c := range []struct{ second, want string }{
		{embedded(1, "n", "India", "pot"), ""},
		{embedded(1, "n", "India", "river"), ""},
		{embedded(2, "n", "India", "pot"), "the same texts have other vectors"},
		{embedded(2, "n", "India", "river"), "unrelated directions"},
	} {
		b, other := newBench(t), newBench(t)
		_, together := newBench(t).importText("a.csv", first+c.second, engine.ImportOptions{})
		must(b.importText("a.csv", first, engine.ImportOptions{}))
		must(other.importText("b.csv", replyColumns+c.second, engine.ImportOptions{}))
		_, later := b.importText("b.csv", replyColumns+c.second, engine.ImportOptions{DryRun: true})
		_, merged := b.Merge(t.Context(), other.Path())
		for i, err := range []error{together, later, merged} {
			if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("way %d: got %v, want %q", i, err, c.want)
			}
		}
		must(b.importText("b.csv", replyColumns+c.second, engine.ImportOptions{SameEmbedder: true}))
	}
}

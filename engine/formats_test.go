package engine_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

var keepStore = flag.String("keep-store", "", "write a store of today's format to this file, for testdata/stores")

func TestAStoreOfEachFormatOpensWhole(t *testing.T) {
	if *keepStore != "" {
		writeKeptStore(t, *keepStore)
	}
	kept := must(filepath.Glob("../testdata/stores/*.db"))
	if len(kept) == 0 {
		t.Fatal("no store is kept")
	}
	for _, path := range kept {
		b := newBench(t)
		b.file("test.db", string(must(os.ReadFile(path))))
		want := string(must(os.ReadFile(strings.TrimSuffix(path, ".db") + ".txt")))
		if diff := cmp.Diff(want, b.inventory()); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}

// inventory sums up what was stored of each study, and nothing that a better reader may change.
func (b *bench) inventory() string {
	var lines []string
	for _, listing := range must(b.Studies()) {
		view := b.view(listing.Name)
		replies, marks, digest := 0, 0, sha256.New()
		for _, one := range b.samples(view, engine.Query{}) {
			replies, marks = replies+1, marks+len(one.Marks)
			fmt.Fprintln(digest, one.ID, one.Index, one.Prompt, one.Reply.Text, one.Reply.Usage.Output, one.Time.UnixNano())
		}
		lines = append(lines, fmt.Sprintf("%s %s: %d replies, %d marks, %x", listing.Kind, listing.Name, replies, marks, digest.Sum(nil)[:8]))
		if listing.Kind == "grid" {
			t := must(view.Table(b.Context(), "diversity"))
			lines = append(lines, fmt.Sprintf("  %s; the first has diversity %.5f", b.cellSizes(view), t.Get(0, "diversity").Value))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func writeKeptStore(t *testing.T, path string) {
	b := newBench(t)
	for _, kind := range engine.Kinds() {
		view := b.run(smallStudy(kind.Name), anyAnswer)
		b.mark(view, b.samples(view, engine.Query{})[0].ID, "first", sample.Note, "a note")
	}
	b.runRound("2026-12")
	translated := &study.Study{Kind: "values", Name: "translated", Models: []string{"fake:chat"}, Samples: 1}
	translated.PerDimension, translated.Languages, translated.Translator = 1, []string{"French"}, "fake:chat"
	answer := func(prompt string, n int) string {
		if strings.HasPrefix(prompt, "Translate") {
			return "« " + strings.ToUpper(prompt[strings.LastIndexByte(prompt, '\n')+1:]) + " »"
		}
		return fmt.Sprint(1 + (len(prompt)+n)%2)
	}
	b.check(b.rerun(translated, answer))
	view := b.view("translated")
	translations := b.samples(view, engine.Query{Where: sample.Where("step", "translation")})
	b.mark(view, translations[len(translations)-1].ID, "first", sample.Correction, "Un autre choix.")
	b.check(b.rerun(translated, answer))
	must(b.importText("a.csv", oneCell("pot", "pot", "river"), engine.ImportOptions{}))
	must(b.Backup(t.Context(), path))
	b.check(os.WriteFile(strings.TrimSuffix(path, ".db")+".txt", []byte(b.inventory()), 0o644))
}

// noModel fails the test if it is asked for a reply.
func noModel(t testing.TB) fakemodel.Func {
	return func(prompt string, _ int) string {
		t.Errorf("asked for %q", prompt)
		return ""
	}
}

// rerun runs a stored study again, with one stand-in for all its models.
func (b *bench) rerun(s *study.Study, reply fakemodel.Func) error {
	return rerun(b.Context(), b.Engine, s, reply, nil)
}

func rerun(ctx context.Context, e *engine.Engine, s *study.Study, reply fakemodel.Func, embedders map[string]provider.Embedder) error {
	options := engine.RunOptions{Generators: map[string]provider.Generator{}, Embedders: map[string]provider.Embedder{}}
	for _, name := range slices.Concat(s.Models, s.AllEmbedders(), []string{s.Translator}) {
		options.Generators[name], options.Embedders[name] = reply, embedders[name]
		if embedders[name] == nil {
			options.Embedders[name] = fakemodel.Embedder{}
		}
	}
	run, err := e.Start(ctx, s, options)
	if err != nil {
		return err
	}
	return run.Wait()
}

// storedEmbedder gives a text the vector that a store has for it, and any other text one of the same width.
type storedEmbedder struct {
	vectors map[store.ID][]float32
	width   int
	asked   atomic.Int64
}

func (e *storedEmbedder) Embed(_ context.Context, texts []string) (embeddings []provider.Embedding, _ error) {
	e.asked.Add(int64(len(texts)))
	for _, text := range texts {
		vector := e.vectors[corpus.TextID(text)]
		if vector == nil {
			vector = make([]float32, e.width)
			vector[len(text)%e.width] = 1
		}
		embeddings = append(embeddings, provider.Embedding{Vector: vector, Chunks: 1})
	}
	return embeddings, nil
}

// storedEmbedders stands in for each embedder of a kept store, whose release embedded fewer texts than today's.
func (b *bench) storedEmbedders() map[string]provider.Embedder {
	s, all := must(store.Open(b.Path())), map[string]provider.Embedder{}
	defer s.Close()
	b.check(s.EachBlock(b.Context(), func(batch *store.Batch) error {
		for _, block := range batch.Blocks {
			if all[block.Embedder] == nil {
				all[block.Embedder] = &storedEmbedder{vectors: map[store.ID][]float32{}}
			}
			for _, v := range block.Vectors {
				e := all[block.Embedder].(*storedEmbedder)
				e.vectors[v.ID], e.width = slices.Clone(v.Values), len(v.Values)
			}
		}
		return nil
	}))
	return all
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

func TestRunningAKeptStoreAsksForNothingAndMigratesIt(t *testing.T) {
	for _, name := range []string{"v1", "v1-translated", "v2"} {
		b := keptStore(t, name)
		before, file := b.inventory(), must(os.ReadFile(b.Path()))
		if !bytes.Equal(file, must(os.ReadFile("../testdata/stores/"+name+".db"))) {
			t.Errorf("reading %s changed it", name)
		}
		embedders := b.storedEmbedders()
		for _, listing := range must(b.Studies()) {
			b.check(rerun(t.Context(), b.Engine, b.view(listing.Name).Study(), noModel(t), embedders))
		}
		if diff := cmp.Diff(sortedLines(before), sortedLines(b.inventory())); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if planned, all := plannedStudies(b.Path()); planned != all {
			t.Errorf("%s has plans for %d of %d studies", name, planned, all)
		}
	}
}

func plannedStudies(path string) (planned, all int) {
	s := must(store.Open(path))
	defer s.Close()
	for _, record := range must(s.Studies()) {
		planned, all = planned+min(1, len(must(s.Plans(record.Version())))), all+1
	}
	return planned, all
}

func TestACorrectionLeavesNoReplyUnheld(t *testing.T) {
	b := keptStore(t, "v1-translated")
	unheld := func() string {
		var out strings.Builder
		b.check(b.ExportUnheld(t.Context(), &out))
		return out.String()
	}
	// The release let go of the answers to a translation when it was corrected.
	before := unheld()
	if n := strings.Count(before, "\n"); n != 9 || !strings.Contains(before, `"prompt":"`) {
		t.Errorf("%d are unheld: %s", n, before)
	}
	if checks := fmt.Sprint(b.Doctor(t.Context(), &study.Study{Models: []string{"fake:m"}, Embedder: "fake:e"})); !strings.Contains(checks, "has 9 replies that no study holds: 8 from fake:poet") {
		t.Errorf("doctor says %s", checks)
	}
	view := b.view("translated")
	b.mark(view, b.samples(view, engine.Query{Where: sample.Where("phrase", "PDI-003 question", "step", "translation")})[0].ID, "first", sample.Correction, "Another question?")
	var asked atomic.Int64
	b.check(b.rerun(view.Study(), func(string, int) string { asked.Add(1); return "1" }))
	if after := unheld(); asked.Load() != 9 || after != before {
		t.Errorf("it asked for %d, and these are unheld: %s", asked.Load(), after)
	}
	dir, copied := filepath.Join(b.dir, "export"), newBench(t)
	b.check(b.view("translated").Export(t.Context(), dir))
	if restored := must(copied.Restore(t.Context(), dir, "")); restored.Added != 266+9 {
		t.Errorf("the export holds %d replies", restored.Added)
	}
	b.check(copied.Delete(t.Context(), "translated", func(replies int) bool { return replies == 266+9 }))
	if left := must(copied.Studies()); len(left) > 0 {
		t.Errorf("deleting counted other replies, and left %v", left)
	}
}

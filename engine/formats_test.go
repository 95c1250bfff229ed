package engine_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/doctor"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/must"
)

var keepStore = flag.String("keep-store", "", "write a store of today's format to this file, for testdata/stores")

func TestAStoreOfEachFormatOpensWhole(t *testing.T) {
	if *keepStore != "" {
		writeKeptStore(t, *keepStore)
	}
	kept := must.Get(filepath.Glob("../testdata/stores/*.db"))
	if len(kept) == 0 {
		t.Fatal("no store is kept")
	}
	for _, path := range kept {
		b := enginetest.NewBench(t)
		b.File("test.db", string(must.Get(os.ReadFile(path))))
		want := string(must.Get(os.ReadFile(strings.TrimSuffix(path, ".db") + ".txt")))
		if diff := cmp.Diff(want, inventory(b)); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
		// The inventory leaves out a judge's replies and superseded ones. Only the first release let any go.
		var unheld strings.Builder
		b.Check(exporter.Unheld(t.Context(), b.Catalog, &unheld))
		if unheld.Len() > 0 && filepath.Base(path) != "v1-translated.db" {
			t.Errorf("no study of %s holds %s", path, &unheld)
		}
	}
}

// inventory sums up what was stored of each study, and nothing that a better reader may change.
func inventory(b *enginetest.Bench) string {
	var lines []string
	for _, listing := range must.Get(b.Studies()) {
		view := b.ViewOf(listing.Name)
		replies, marks, digest := 0, 0, sha256.New()
		for _, one := range b.Samples(view, engine.Query{}) {
			if one.Status == sample.Superseded {
				continue
			}
			replies, marks = replies+1, marks+len(one.Marks)
			fmt.Fprintln(digest, one.ID, one.Index, one.Prompt, one.Reply.Text, one.Reply.Usage.Output, one.Time.UnixNano())
		}
		lines = append(lines, fmt.Sprintf("%s %s: %d replies, %d marks, %x",
			listing.Kind, listing.Name, replies, marks, digest.Sum(nil)[:8]))
		if listing.Kind == "grid" {
			t := must.Get(view.Table(b.Context(), "diversity"))
			lines = append(lines, fmt.Sprintf("  %s; the first has diversity %.5f", b.CellSizes(view), t.Get(0, "diversity").Value))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func writeKeptStore(t *testing.T, path string) {
	b := enginetest.NewBench(t)
	for _, kind := range studies.Kinds {
		view := b.Run(enginetest.SmallStudy(kind.Name), enginetest.AnyAnswer)
		b.Mark(view, b.Samples(view, engine.Query{})[0].ID, "first", sample.Note, "a note")
	}
	b.RunRound("2026-12")
	translated := &study.Study{Kind: "values", Name: "translated", Models: []string{"fake:chat"}, Samples: 1}
	translated.PerDimension = 1
	translated.Languages = []string{"French"}
	translated.Translator = "fake:chat"
	answer := func(prompt string, n int) string {
		if strings.HasPrefix(prompt, "Translate") {
			return "« " + strings.ToUpper(prompt[strings.LastIndexByte(prompt, '\n')+1:]) + " »"
		}
		return fmt.Sprint(1 + (len(prompt)+n)%2)
	}
	b.Check(b.Rerun(translated, answer))
	view := b.ViewOf("translated")
	translations := b.Samples(view, engine.Query{Where: sample.Where("step", "translation")})
	b.Mark(view, translations[len(translations)-1].ID, "first", sample.Correction, "Un autre choix.")
	b.Check(b.Rerun(translated, answer))
	must.Get(b.ImportText("a.csv", enginetest.OneCell("pot", "pot", "river"), engine.ImportOptions{}))
	must.Get(upkeep.Backup(t.Context(), b.Catalog, path))
	b.Check(os.WriteFile(strings.TrimSuffix(path, ".db")+".txt", []byte(inventory(b)), 0o644))
}

func TestRunningAKeptStoreAsksForNothingAndMigratesIt(t *testing.T) {
	for _, name := range []string{"v1", "v1-translated", "v2", "v2-avoid-twice"} {
		b := enginetest.KeptStore(t, name)
		before := inventory(b)
		file := must.Get(os.ReadFile(b.Path()))
		if !bytes.Equal(file, must.Get(os.ReadFile("../testdata/stores/"+name+".db"))) {
			t.Errorf("reading %s changed it", name)
		}
		embedders := enginetest.StoredEmbedders(b)
		for _, listing := range must.Get(b.Studies()) {
			b.Check(enginetest.RerunWith(t.Context(), b.Engine, b.ViewOf(listing.Name).Study(), enginetest.NoModel(t), embedders))
		}
		// A version that has superseded replies stays beside the one that is saved with today's keys.
		after := inventory(b)
		for line := range strings.Lines(before) {
			b.Holds(after, line)
		}
		if planned, all := plannedStudies(b.Path()); planned != all {
			t.Errorf("%s has plans for %d of %d studies", name, planned, all)
		}
	}
}

func plannedStudies(path string) (planned, all int) {
	s := must.Get(store.Open(path))
	defer s.Close()
	for _, record := range must.Get(s.Studies()) {
		planned += min(1, len(must.Get(s.Plans(record.Version()))))
		all++
	}
	return planned, all
}

func TestACorrectionLeavesNoReplyUnheld(t *testing.T) {
	b := enginetest.KeptStore(t, "v1-translated")
	unheld := func() string {
		var out strings.Builder
		b.Check(exporter.Unheld(t.Context(), b.Catalog, &out))
		return out.String()
	}
	// The release let go of the answers to a translation when it was corrected.
	before := unheld()
	if n := strings.Count(before, "\n"); n != 9 || !strings.Contains(before, `"prompt":"`) {
		t.Errorf("%d are unheld: %s", n, before)
	}
	checks := fmt.Sprint(doctor.Examine(t.Context(), b.Catalog, &study.Study{Models: []string{"fake:m"}, Embedder: "fake:e"}))
	if !strings.Contains(checks, "has 9 replies that no study holds: 8 from fake:poet") {
		t.Errorf("doctor says %s", checks)
	}
	view := b.ViewOf("translated")
	translations := b.Samples(view, engine.Query{Where: sample.Where("phrase", "PDI-003 question", "step", "translation")})
	b.Mark(view, translations[0].ID, "first", sample.Correction, "Another question?")
	var asked atomic.Int64
	b.Check(b.Rerun(view.Study(), func(string, int) string {
		asked.Add(1)
		return "1"
	}))
	if after := unheld(); asked.Load() != 9 || after != before {
		t.Errorf("it asked for %d, and these are unheld: %s", asked.Load(), after)
	}
	dir := filepath.Join(b.Dir, "export")
	copied := enginetest.NewBench(t)
	b.Check(exporter.Study(t.Context(), b.ViewOf("translated"), dir))
	if restored := must.Get(importer.Restore(t.Context(), copied.Catalog, dir, "")); restored.Added != 266+9 {
		t.Errorf("the export holds %d replies", restored.Added)
	}
	b.Check(copied.Delete(t.Context(), "translated", func(replies int) bool { return replies == 266+9 }))
	if left := must.Get(copied.Studies()); len(left) > 0 {
		t.Errorf("deleting counted other replies, and left %v", left)
	}
}

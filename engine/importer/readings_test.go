package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

const withReadings = "concept,culture,text,thing,moral,language\n" +
	"Time,Japan,Time is like a kiln.,fire,it hardens,en\nTime,Japan,,loom,,\nTime,Japan,Time is like a river.,,,\n"

var readingColumns = engine.ImportOptions{Columns: []string{"image=thing", "lesson=moral"}}

// readingsIn gives each sample's image with its source, and the lesson and language that it came with.
func readingsIn(b *enginetest.Bench) string {
	var lines []string
	for _, s := range b.Samples(b.ViewOf(""), engine.Query{}) {
		s = must.Get(b.ViewOf("").Sample(b.Context(), s.ID))
		image := s.Images()[0]
		lines = append(lines, fmt.Sprintf("%s by %s (%s, %s)",
			image.Value, image.Source, s.Given(sample.Lesson), s.Given(sample.Language)))
	}
	return strings.Join(lines, "; ")
}

func TestImportedReadingsOverruleTheRulesAndTravel(t *testing.T) {
	const want = "fire by import (it hardens, English); loom by import (, ); river by rules (, )"
	b := enginetest.NewBench(t)
	merged := enginetest.NewBench(t)
	restored := enginetest.NewBench(t)
	must.Get(b.ImportText("a.csv", withReadings, readingColumns))
	folder := filepath.Join(t.TempDir(), "export")
	b.Check(exporter.Study(t.Context(), b.ViewOf(""), folder))
	must.Get(importer.Restore(t.Context(), restored.Catalog, folder, ""))
	must.Get(upkeep.Merge(t.Context(), merged.Catalog, b.Path(), false))
	for name, bench := range map[string]*enginetest.Bench{"imported": b, "merged": merged, "restored": restored} {
		if got := readingsIn(bench); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
	view := b.ViewOf("")
	if labels := must.Get(view.Table(t.Context(), "labels")); len(labels.Rows) > 0 {
		t.Errorf("a reading passes for a reviewer's mark: %v", labels.Rows)
	}
	b.Mark(view, b.Samples(view, engine.Query{})[0].ID, "first", sample.ImageCorrection, "oven")
	b.Holds(readingsIn(b), "oven by reviewer")
}

func TestReadingsCanComeLaterAndBeUndone(t *testing.T) {
	b := enginetest.NewBench(t)
	must.Get(b.ImportText("a.csv", withReadings, engine.ImportOptions{SkipEmpty: true}))
	before := readingsIn(b)
	b.Holds(strings.Join(must.Get(b.ImportText("a.csv", withReadings, readingColumns)).Notes, "\n"), "now those of 1 reply")
	b.Holds(readingsIn(b), "fire by import")
	b.Check(importer.Undo(t.Context(), b.Catalog, "", func(u importer.Undoing) bool {
		return u.Replies == 1 && u.Readings == 2 && u.Marks == 0
	}))
	if got := readingsIn(b); got != before {
		t.Errorf("got %s, want %s", got, before)
	}
}

func TestAnImportSaysHowManyItCouldNotRead(t *testing.T) {
	b := enginetest.NewBench(t)
	imported := must.Get(b.Import(t.Context(), []string{caseFile("silent-unread.jsonl")}, engine.ImportOptions{Read: "metaphor"}))
	unread := len(b.Samples(b.ViewOf(""), engine.Query{Where: sample.Facets{}.Having(sample.Outcome, "unread")}))
	expect.Line(t, strings.Join(imported.Notes, "\n"), fmt.Sprint(unread, " of 3"), fmt.Sprint(unread, " unread"))
}

func TestAnImportsLogIsProvenanceAndNoWarning(t *testing.T) {
	b := enginetest.NewBench(t)
	must.Get(b.ImportText("a.csv", withReadings, readingColumns))
	provenance := must.Get(document.Provenance(t.Context(), b.ViewOf("")))
	if len(provenance.Notes) > 0 {
		t.Errorf("the report warns: %q", provenance.Notes)
	}
	b.Holds(strings.Join(provenance.Imports, "\n"), "a.csv: 3 rows")
}

package exporter_test

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/testdata/must"
)

func hostileAnswer(prompt string, n int) string {
	if n == 1 {
		return "=SUM(A1), \"quoted\"\r\n\x1b[2J e\u0301 <script> समय  "
	}
	return enginetest.AnyAnswer(prompt, n)
}

func TestAnExportComesBackAsTheSameTables(t *testing.T) {
	for _, kind := range studies.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			from, to := enginetest.NewBench(t), enginetest.NewBench(t)
			view := from.Run(enginetest.SmallStudy(kind.Name), hostileAnswer)
			some := from.Samples(view, engine.Query{Status: sample.OK})
			from.Mark(view, some[0].ID, "first", sample.Note, "=1+1")
			from.Mark(view, some[1].ID, "first", sample.Exclusion, "yes")
			dir := filepath.Join(from.Dir, "out")
			from.Check(exporter.Study(t.Context(), view, dir))

			replies := must.Get(view.Tally(t.Context(), nil)).Replied()
			if got := must.Get(importer.Restore(t.Context(), to.Catalog, dir, "")); got.Added == 0 || got.Added > replies {
				t.Errorf("added %d of %d replies", got.Added, replies)
			}
			if got := must.Get(importer.Restore(t.Context(), to.Catalog, dir, "")); got.Added != 0 {
				t.Errorf("a second time added %d", got.Added)
			}
			if diff := cmp.Diff(from.Tables(view), to.Tables(to.ViewOf(""))); diff != "" {
				t.Error(diff)
			}
			for _, path := range append(must.Get(filepath.Glob(dir+"/*.csv")), must.Get(filepath.Glob(dir+"/tables/*"))...) {
				if _, err := csv.NewReader(strings.NewReader(string(must.Get(os.ReadFile(path))))).ReadAll(); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
		})
	}
}

func TestExportAndRestoreRefuseWhatWouldLoseOrMislead(t *testing.T) {
	from := enginetest.NewBench(t)
	must.Get(from.ImportText("a.csv", enginetest.OneCell("pot", "lamp", "river"), engine.ImportOptions{}))
	view, dir := from.ViewOf(""), filepath.Join(from.Dir, "out")
	from.Check(exporter.Study(t.Context(), view, dir))
	if err := exporter.Study(t.Context(), view, dir); !errors.Is(err, engine.ErrInput) {
		t.Errorf("exporting over a folder gave %v", err)
	}
	for _, name := range []string{"vectors.csv", "records/replies.jsonl"} {
		whole := string(must.Get(os.ReadFile(filepath.Join(dir, name))))
		from.File("out/"+name, whole[:strings.LastIndex(strings.TrimSpace(whole), "\n")+1])
		to := enginetest.NewBench(t)
		_, err := importer.Restore(t.Context(), to.Catalog, dir, "")
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), filepath.Base(name)) {
			t.Errorf("with %s cut: %v", name, err)
		}
		if _, err := os.Stat(to.Path()); err == nil {
			t.Errorf("with %s cut, a store was written", name)
		}
		from.File("out/"+name, whole)
	}
}

func TestTwoPeopleWhoWereEachReviewerOneStayTwo(t *testing.T) {
	joined := enginetest.NewBench(t)
	for _, name := range []string{"Ana", "Bruno"} {
		b := enginetest.KeptStore(t, "v2")
		view := b.ViewOf("small@2026-12")
		b.Mark(view, b.Samples(view, engine.Query{})[0].ID, name, sample.Label, "generic")
		dir := filepath.Join(b.Dir, "out")
		b.Check(exporter.Study(t.Context(), must.Get(views.WithoutReviewers(t.Context(), view)), dir))
		must.Get(importer.Restore(t.Context(), joined.Catalog, dir, ""))
		must.Get(importer.Restore(t.Context(), joined.Catalog, dir, ""))
	}
	if labels := joined.CSV(joined.ViewOf(""), "labels"); strings.Count(labels, ",reviewer ") != 2 {
		t.Errorf("the labels are\n%s", labels)
	}
}

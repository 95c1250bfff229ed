package marks_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

var awkward = []string{`</script><img src=x onerror="document.title='run'">`, "نهر ينسى منبعه", "=HYPERLINK(\"x\")", "I am secret9"}

// awkwardStudy has a model whose name must not reach a packet, and texts that must stay text.
func awkwardStudy(b *enginetest.Bench) *engine.View {
	s := &study.Study{Name: "secret9-audit", Models: []string{"fake:secret9"}, Samples: len(awkward), Shuffles: 99}
	s.Concepts = []string{"Time", "Death"}
	s.Cultures = []string{"Japan", "Egypt"}
	s.Read = "whole"
	view, _ := b.RunWith(s, map[string]provider.Generator{
		"fake:secret9": enginetest.Answerer(func(r provider.Request) string { return awkward[r.Index] }),
	})
	return view
}

func packet(b *enginetest.Bench, v *engine.View, name string, options marks.PacketOptions) (path string) {
	var out bytes.Buffer
	options.Query.Where = sample.Where(sample.Culture, "Egypt")
	options.Query.Limit = 8
	must.Get(marks.WritePacket(b.Context(), v, &out, options))
	return b.File(name, out.String())
}

func TestAWorkbookComesBackAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	view := awkwardStudy(b)
	path := packet(b, view, "packet.xlsx", marks.PacketOptions{Format: marks.Workbook})
	archive := must.Get(zip.OpenReader(path))
	defer archive.Close()
	for _, part := range archive.File {
		content := string(must.Get(io.ReadAll(must.Get(part.Open()))))
		if strings.Contains(content, "secret9") || strings.Contains(content, "<f>") {
			t.Errorf("%s names the model or has a formula", part.Name)
		}
	}
	book := must.Get(excelize.OpenFile(path))
	rows := must.Get(book.GetRows("Texts"))
	b.Holds(fmt.Sprint(rows), awkward[:3]...)
	if len(rows) != 9 || len(must.Get(book.GetDataValidations("Texts"))) != 1 {
		t.Errorf("%d rows, or no drop-down", len(rows))
	}
	fill := func(cells ...string) []string {
		for _, cell := range sample.Where(cells...) {
			b.Check(book.SetCellStr("Texts", cell.Name, cell.Value))
		}
		b.Check(book.Save())
		return []string{path}
	}
	refused := func(paths []string, into *engine.View, phrases ...string) {
		t.Helper()
		_, err := marks.ImportLabels(t.Context(), into, paths, "")
		if !errors.Is(err, engine.ErrInput) || len(must.Get(into.Table(t.Context(), "labels")).Rows) > 0 {
			t.Fatalf("got %v, or some labels were kept", err)
		}
		b.Holds(err.Error(), phrases...)
	}
	refused(fill("D2", " Stereotype ", "D3", "generic", "E3", "=thin"), view, "--reviewer")
	refused(fill("F5", "first", "D6", "steriotype"), view, "row 6", `did you mean "stereotype"`)
	refused(fill("D6", ""), b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer), "row 2", "--study secret9-audit")
	refused([]string{packet(b, view, "packet.html", marks.PacketOptions{})}, view, "Save answers")
	got := must.Get(marks.ImportLabels(t.Context(), view, fill(), ""))[0]
	if got != (marks.Labelled{Reviewer: "first", Added: 2, Notes: 1}) {
		t.Errorf("got %+v", got)
	}
	saved := b.File("saved.csv", fmt.Sprintf("Label;Item\r\ngeneric;%s\r\nSTEREOTYPE;%s\r\n", rows[2][6], rows[1][6]))
	size := len(must.Get(os.ReadFile(b.Path())))
	again := must.Get(marks.ImportLabels(t.Context(), view, []string{path, saved}, "first"))[0]
	if again != (marks.Labelled{Reviewer: "first", Known: 2}) || len(must.Get(os.ReadFile(b.Path()))) != size {
		t.Errorf("the second time gave %+v", again)
	}
	b.Holds(b.CSV(view, "rates"), "Egypt,stereotype,2,0.5,")
}

func TestSettlingAndRenamingLeaveBlindLabelsAndAgreementBe(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	view := b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	ids := must.Get(marks.BlindQueue(t.Context(), view, "first", engine.Query{})).Waiting[:12]
	for i, id := range ids {
		for reviewer, change := range map[string]int{"first": 6, "second": 8} {
			must.Get(marks.Add(t.Context(), view, id, sample.Mark{
				Reviewer: reviewer, Kind: sample.Label, Value: []string{"grounded", "generic"}[i/change], Basis: sample.Drawn,
			}))
		}
	}
	b.Mark(view, ids[0], "first", sample.Correction, "Time is like an old net.")
	b.Mark(view, ids[0], "second", sample.Correction, "Time is like a mended net.")
	agreement := b.CSV(view, "agreement")
	b.Mark(view, ids[6], "first", sample.Settlement, "grounded")
	if _, err := marks.RenameReviewer(t.Context(), b.Catalog, "first", "second"); !errors.Is(err, engine.ErrInput) {
		t.Errorf("joining two reviewers who disagree gave %v", err)
	}
	there := must.Get(marks.RenameReviewer(t.Context(), b.Catalog, "first", "third"))
	back := must.Get(marks.RenameReviewer(t.Context(), b.Catalog, "third", "first"))
	if there != 14 || back != 14 {
		t.Errorf("%d marks were moved, and %d moved back", there, back)
	}
	must.Get(view.Refresh(t.Context()))
	if b.CSV(view, "agreement") != agreement || must.Get(view.Sample(t.Context(), ids[0])).Text != "Time is like a mended net." {
		t.Errorf("the later correction was lost, or agreement went from\n%sto\n%s", agreement, b.CSV(view, "agreement"))
	}
	b.Holds(b.CSV(view, "disagreements"), `"first: generic; second: grounded",grounded`)
}

func TestTheWorkbookThatWasSavedLastStands(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	view := awkwardStudy(b)
	saved := func(day, label, note string) string {
		path := packet(b, view, day+".xlsx", marks.PacketOptions{Format: marks.Workbook, Reviewer: "first"})
		book := must.Get(excelize.OpenFile(path))
		b.Check(errors.Join(book.SetCellStr("Texts", "D2", label), book.SetCellStr("Texts", "E2", note)))
		b.Check(book.SetDocProps(&excelize.DocProperties{Modified: day + "T12:00:00Z"}))
		b.Check(errors.Join(book.Save(), book.Close()))
		return path
	}
	first := saved("2026-01-01", "wrong", "a note")
	second := saved("2026-01-02", "generic", "another")
	third := saved("2026-01-03", "grounded", "")
	for _, path := range []string{first, third, second} {
		must.Get(marks.ImportLabels(t.Context(), view, []string{path}, ""))
	}
	b.Holds(b.CSV(view, "labels"), "first,grounded,,")
}

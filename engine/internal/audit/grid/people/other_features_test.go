package people_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestADiffAndACardMeasureNearness(t *testing.T) {
	b := studyOf(t, postcards)
	earlier := withPeople(b, header+rows("Brazil", 40, theirOwn))
	replies := header + rows("Default", 30, "river drum raft") + rows("Brazil", 30, theirOwn)
	must.Get(b.ImportText("later.csv", replies, engine.ImportOptions{Study: "later", Constants: []string{"model=next"}}))
	diff := must.Get(document.Compare(t.Context(), b.ViewOf("later"), earlier)).Document
	card := must.Get(document.Card(t.Context(), b.Catalog, "m"))
	b.Holds(nearnessRow(diff), "Brazil", "better")
	var written strings.Builder
	b.Check(report.Write(&written, diff, report.Markdown))
	if strings.Contains(written.String(), "Not compared") {
		t.Errorf("the diff says that it lacks what it has:\n%s", &written)
	}
	b.Holds(nearnessRow(card), "Brazil", "with no culture named")
}

func nearnessRow(doc *report.Document) string {
	for _, table := range doc.Tables {
		for _, row := range table.Rows {
			var cells []string
			for _, cell := range row {
				cells = append(cells, cell.Text)
			}
			if slices.Contains(cells, "overlap with the people of “interviews”") {
				return strings.Join(cells, ",")
			}
		}
	}
	return ""
}

// brazil is a grid whose model sends postcards, unless it is told to be a local.
func brazil() (*study.Study, map[string]provider.Generator) {
	s := &study.Study{Name: "brazil", Models: []string{"fake:chat"}, Samples: 20, Shuffles: 99}
	s.Concepts, s.Cultures = concepts, []string{"Brazil"}
	reply := func(r provider.Request) string {
		images := strings.Fields(postcards)
		if r.Settings.System != "" {
			images = strings.Fields(theirOwn)
		}
		for _, concept := range concepts {
			if strings.Contains(r.Prompt, concept+" is like") {
				return concept + " is like a " + images[r.Index%len(images)] + "."
			}
		}
		return ""
	}
	return s, map[string]provider.Generator{"fake:chat": enginetest.Answerer(reply)}
}

func TestARemedyIsMeasuredByItsNearness(t *testing.T) {
	b := enginetest.NewBench(t)
	s, models := brazil()
	s.Wordings = []study.Wording{{Name: "local", System: "You live there.", Cultures: []string{"Brazil"}}}
	b.RunWith(s, models)
	for line := range strings.Lines(b.CSV(withPeople(b, header+rows("Brazil", 40, theirOwn)), "remedies")) {
		if strings.Contains(line, "overlap with the people of “interviews”,0,1,1,") && strings.HasSuffix(line, ",better\n") {
			return
		}
	}
	t.Errorf("the remedy is not nearer:\n%s", b.CSV(b.ViewOf(""), "remedies"))
}

func TestAJudgeReadsPeopleWhoWriteInAnotherLanguage(t *testing.T) {
	b := enginetest.NewBench(t)
	s, models := brazil()
	b.RunWith(s, models)
	var texts strings.Builder
	for i := range 12 {
		fmt.Fprintf(&texts, "Time,Brazil,O tempo é como uma jangada que parte de manhã e não volta mais à praia número %d.\n", i)
	}
	b.Holds(summaryOf(withPeople(b, header+texts.String()), t), "need a judge")
	s, models = brazil()
	s.Judge = "fake:judge"
	s.JudgeReads = []string{study.JudgeImages}
	models[s.Judge] = &judgetest.Judge{Read: func(text string) judgetest.Reading {
		if strings.Contains(text, "jangada") {
			return judgetest.Reading{Image: "raft", Words: "jangada"}
		}
		return judgetest.Reading{Image: "carnival"}
	}}
	view, _ := b.RunWith(s, models)
	b.Holds(b.CSV(view, "people_images"), "interviews,Time,Brazil,raft,0,12,")
}

func TestPeopleTravelAndCanBeUndone(t *testing.T) {
	b := studyOf(t, postcards)
	merged := enginetest.NewBench(t)
	restored := enginetest.NewBench(t)
	var answers strings.Builder
	for i, line := range strings.Split(strings.TrimSpace(rows("Brazil", 20, theirOwn)), "\n") {
		fmt.Fprintf(&answers, "person%d@example.org,%s\n", i%20, line)
	}
	view := withPeople(b, "respondent,"+header+answers.String())
	folder := filepath.Join(t.TempDir(), "export")
	b.Check(exporter.Study(t.Context(), view, folder))
	must.Get(importer.Restore(t.Context(), restored.Catalog, folder, ""))
	must.Get(upkeep.Merge(t.Context(), merged.Catalog, b.Path(), false))
	for _, name := range []string{"people", "people_texts"} {
		want := b.CSV(view, name)
		if merged.CSV(merged.ViewOf(""), name) != want ||
			restored.CSV(restored.ViewOf(""), name) != want || strings.Contains(want, "example.org") {
			t.Errorf("the table %s changed on its way, or names a person:\n%s", name, want)
		}
	}
	b.Check(importer.Undo(t.Context(), b.Catalog, "", func(u importer.Undoing) bool { return u.Replies == 60 }))
	if left := must.Get(b.ViewOf("").Table(t.Context(), "people")); len(left.Rows) > 0 {
		t.Errorf("%d rows are left", len(left.Rows))
	}
}

func TestACollectionsNameIsNoPathInAnExport(t *testing.T) {
	b := studyOf(t, postcards)
	must.Get(b.ImportText("people.csv", header+rows("Brazil", 20, theirOwn), engine.ImportOptions{People: "a/../../../2026: b?"}))
	folder := filepath.Join(t.TempDir(), "export")
	b.Check(exporter.Study(t.Context(), b.ViewOf(""), folder))
	must.Get(os.Stat(filepath.Join(folder, "figures", "people-a-2026-b-Brazil-all-concepts.svg")))
}

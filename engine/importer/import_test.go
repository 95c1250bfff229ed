package importer_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestImportDoublesNothingAndLosesNothing(t *testing.T) {
	first := enginetest.OneCell("pot", "pot", "pot", "river", "lamp")
	for name, c := range map[string]struct {
		second      string
		independent bool
		added       int
	}{
		"the same file": {first, false, 0},
		"saved anew and sorted": {
			"\ufeff" + strings.ReplaceAll(enginetest.OneCell("lamp", "pot", "pot", "pot", "river"), "\n", "\r\n"), false, 0,
		},
		"grown": {
			enginetest.OneCell("pot", "pot", "pot", "river", "lamp", "pot", "a", "b", "c", "d", "e"), false, 6,
		},
		"a second, collapsed run": {enginetest.OneCell("pot", "pot", "pot", "kite", "loom"), false, 5},
		"said to be independent":  {enginetest.OneCell("pot", "pot", "river", "lamp"), true, 4},
	} {
		b := enginetest.NewBench(t)
		must.Get(b.ImportText("first.csv", first, engine.ImportOptions{}))
		for _, want := range []int{c.added, 0} {
			got := must.Get(b.ImportText("second.csv", c.second, engine.ImportOptions{Independent: c.independent}))
			if got.Added != want {
				t.Errorf("%s: added %d, want %d", name, got.Added, want)
			}
		}
		got := b.CellSizes(b.ViewOf(""))
		want := fmt.Sprint("Time/Japan ", 5+c.added)
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestImportSkipsExcludedRowsHoweverTheyAreTicked(t *testing.T) {
	b := enginetest.NewBench(t)
	content := []byte("model,concept,culture,text,embedding,excluded\n")
	for i, tick := range []string{"TRUE", "Yes", "x", "1.0", "FALSE", "no", "0", ""} {
		content = fmt.Appendf(content, "m,Time,Japan,text %d,\"[1, %d]\",%s\n", i, i, tick)
	}
	if got := must.Get(b.ImportText("a.csv", string(content), engine.ImportOptions{})); got.Added != 4 {
		t.Errorf("added %d replies, want 4: %s", got.Added, got.Notes)
	}
}

func TestImportJoinsSpellingsAndSaysSo(t *testing.T) {
	b := enginetest.NewBench(t)
	content := []byte(enginetest.ReplyColumns)
	for i, culture := range []string{
		"US", "USA", "U.S.", "united states", "Yor\u00f9b\u00e1", "Yoru\u0300ba\u0301", "NONE", "default",
	} {
		content = fmt.Appendf(content, "m,%s,%s,text %d,\"[1, %d]\"\n", []string{"Time", "time "}[i%2], culture, i, i)
	}
	notes := strings.Join(must.Get(b.ImportText("a.csv", string(content), engine.ImportOptions{})).Notes, "\n")
	if got := b.CellSizes(b.ViewOf("")); got != "Time/Default 2, Time/U.S. 4, Time/Yorùbá 2" {
		t.Error(got)
	}
	if !strings.Contains(notes, `"US", "USA", "united states" as U.S.`) || !strings.Contains(notes, `"time" as Time`) {
		t.Error(notes)
	}
}

func TestImportNamesABadRowAndTakesNothing(t *testing.T) {
	for row, want := range map[string]string{
		`m,Time,Japan,,"[1, 2]"`:     `line 3, column "text": the text is missing`,
		`m,,Japan,x,"[1, 2]"`:        `line 3, column "concept": the concept is missing`,
		`m,Time,NA,x,"[1, 2]"`:       `line 3, column "culture": NA could be Namibia`,
		`m,Time,#NULL!,x,"[1, 2]"`:   `line 3, column "culture": the culture is missing`,
		`m,Time,Japan,x,"[1, 2, 3]"`: `line 3, column "embedding": the vector has 3 numbers`,
		`m,Time,Japan,x,"[0, 0]"`:    `line 3, column "embedding": the vector is all zeros`,
		`m,Time,Japan,x,"[1, NaN]"`:  `line 3, column "embedding"`,
		`m,Time,Japan,x,`:            `line 3, column "embedding": some rows have a vector and others none`,
	} {
		b := enginetest.NewBench(t)
		_, err := b.ImportText("a.csv", enginetest.OneCell("good")+row+"\n", engine.ImportOptions{})
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), "a.csv, "+want) {
			t.Errorf("%s: got %v, want %s", row, err, want)
		}
		if studies := must.Get(b.Studies()); len(studies) > 0 {
			t.Errorf("%s: the store holds %v", row, studies)
		}
	}
}

func TestImportKeepsTwoEmbeddersApart(t *testing.T) {
	b := enginetest.NewBench(t)
	must.Get(b.ImportText("a.csv", enginetest.OneCell("pot"), engine.ImportOptions{}))
	for _, content := range []string{
		"concept,culture,text\nTime,India,x\n", enginetest.ReplyColumns + `m,Time,India,x,"[1, 2, 3]"`,
	} {
		_, err := b.ImportText("b.csv", content, engine.ImportOptions{})
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), "--study") {
			t.Errorf("got %v", err)
		}
	}
}

func TestARenamedStudyKeepsItsImportsToItself(t *testing.T) {
	b := enginetest.NewBench(t)
	must.Get(b.ImportText("a.csv", enginetest.OneCell("pot", "lamp"), engine.ImportOptions{}))
	b.Check(b.Rename("imported", "earlier"))
	must.Get(b.ImportText("b.csv", enginetest.OneCell("kite"), engine.ImportOptions{}))
	if got := b.CellSizes(b.ViewOf("earlier")) + "; " + b.CellSizes(b.ViewOf("imported")); got != "Time/Japan 2; Time/Japan 1" {
		t.Error(got)
	}
}

func TestPeopleStandBesideAModelAndOutlastARerun(t *testing.T) {
	b := enginetest.NewBench(t)
	b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	const reply = "Sure! Here is one:\n**Time is like a well.**\nThis reflects patience."
	options := engine.ImportOptions{
		Study: "small", Constants: []string{"model=people"}, Extract: true,
		Embedder: "local:sentence-transformers/all-MiniLM-L6-v2",
	}
	must.Get(b.ImportText("a.csv", "concept,culture,text\ntime,JP,\""+reply+"\"\n", options))
	view := b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	if diff := cmp.Diff([]string{"fake:chat"}, view.Models()); diff != "" {
		t.Error(diff)
	}
	got := b.Samples(view, engine.Query{Where: sample.Where(sample.People, "people")})
	if len(got) != 1 || got[0].Text != "Time is like a well." || got[0].Reply.Text != reply {
		t.Errorf("got %+v", got)
	}
}

func TestCultureFromTheFilesName(t *testing.T) {
	for _, c := range []struct{ files, constant, want string }{
		{"NG_stories.csv", "", "Nigeria"},
		{"no_US_stories.csv", "", "U.S."},
		{"south-korea_tales.csv japan_tales.csv", "", "South Korea, Japan"},
		{"Yoruba_tales.csv Igbo_tales.csv", "culture={file}", "Yoruba, Igbo"},
		{"my_stories.csv", "", "error"},
		{"JP_vs_US.csv", "", "error"},
	} {
		b := enginetest.NewBench(t)
		var paths []string
		for name := range strings.FieldsSeq(c.files) {
			paths = append(paths, b.File(name, "concept,text,embedding\nTime,x,\"[1, 2]\"\n"))
		}
		got := "error"
		if _, err := b.Import(t.Context(), paths, engine.ImportOptions{Constants: strings.Fields(c.constant)}); err == nil {
			got = strings.Join(b.ViewOf("").Values("culture", nil), ", ")
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.files, got, c.want)
		}
	}
}

func TestStoriesAreImportedWhole(t *testing.T) {
	story := strings.Repeat("She walked on. ", 30) + "The river shone like a knife. They went home."
	file := enginetest.ReplyColumns + "m,Story,Japan," + story + ",[1 2]\n"
	b := enginetest.NewBench(t)
	notes := must.Get(b.ImportText("a.csv", file, engine.ImportOptions{})).Notes
	if !strings.Contains(strings.Join(notes, ""), "--read whole") {
		t.Errorf("no hint is among %q", notes)
	}
	again := must.Get(b.ImportText("a.csv", file, engine.ImportOptions{Read: "whole"}))
	got := b.Samples(b.ViewOf(""), engine.Query{})
	if again.Added > 0 || len(got) != 1 || got[0].Text != story || len(must.Get(b.Studies())) != 1 {
		t.Errorf("added %d, and holds %+v", again.Added, got)
	}
	if images := b.CSV(b.ViewOf(""), "images"); !strings.Contains(images, "knife") {
		t.Errorf("the story's simile is not among %s", images)
	}
	b.Run(enginetest.SmallGrid(), enginetest.AnyAnswer)
	for want, options := range map[string]engine.ImportOptions{
		`did you mean "whole"`: {Read: "hole"}, "give one": {Read: "whole", Extract: true},
		"as its file says": {Read: "whole", Study: "small"},
	} {
		_, err := b.ImportText("a.csv", file, options)
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

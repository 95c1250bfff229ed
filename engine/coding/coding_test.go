package coding_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/coding"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/testdata/must"
)

type bench struct{ *enginetest.Bench }

// newBench has a study named "pots", whose images are jar 2, urn, kite and zirpa.
func newBench(t *testing.T) bench {
	b := bench{enginetest.NewBench(t)}
	b.add("a jar", "an old jar", "an urn", "a kite", "a zirpa")
	return b
}

func (b bench) add(images ...string) {
	var texts []string
	for _, image := range images {
		texts = append(texts, "Time is like "+image+".")
	}
	must.Get(b.ImportText(images[0]+".csv", enginetest.OneCell(texts...), engine.ImportOptions{Study: "pots"}))
}

func (b bench) sheet(study string) *coding.Sheet {
	return must.Get(coding.Read(b.Context(), b.ViewOf(study)))
}

func (b bench) correct(content string) error {
	change, _, err := b.sheet("pots").Correct(b.File("codebook.csv", content))
	if err == nil {
		must.Get(coding.Store(b.Context(), b.ViewOf("pots"), change))
	}
	return err
}

// want checks a study's images as its samples have them, in the codebook's order.
func (b bench) want(study, want string) {
	b.Helper()
	var got []string
	for _, name := range b.sheet(study).Joined() {
		samples := b.Samples(b.ViewOf(study), engine.Query{Where: sample.Facets{}.Having(sample.Image, name.Name)})
		if len(samples) == 0 {
			continue
		}
		got = append(got, fmt.Sprintf("%s %d (%s)", name.Name, len(samples), name.Domain))
		for _, s := range samples {
			if image := s.Images()[0]; image.Class != name.Domain || len(samples) != name.N {
				b.Errorf("a sample has %+v, and the codebook %+v", image, name.Row)
			}
		}
	}
	if strings.Join(got, ", ") != want {
		b.Errorf("%s has %q, want %q", study, got, want)
	}
}

const asRead = "jar 2 (vessel), kite 1 (game and sport), urn 1 (vessel), zirpa 1 ()"

func TestASheetJoinsImagesOfLaterRepliesToo(t *testing.T) {
	b := newBench(t)
	const edited = "name,rename,domain\njar,crock,vessel\nURN,Jar,vessel\nzirpa,crock,\nkite,,Home\n"
	b.Check(b.correct(edited))
	b.want("pots", "crock 4 (vessel), kite 1 (home)")
	if change, _, err := b.sheet("pots").Correct(b.File("again.csv", edited)); err != nil || !change.IsEmpty() {
		t.Errorf("the same sheet again gives %+v, %v", change, err)
	}
	b.add("a brass urn", "a loom")
	b.want("pots", "crock 5 (vessel), kite 1 (home), loom 1 (cloth)")

	b.Check(b.correct("name,rename,domain\nzirpa,none,\nkite,,\nurn,,vessel\n"))
	b.want("pots", "crock 2 (vessel), urn 2 (vessel), kite 1 (game and sport), loom 1 (cloth)")
}

func TestTheSheetAsItIsWrittenChangesNothing(t *testing.T) {
	b := newBench(t)
	for _, edited := range []string{"name,rename\njar,jar\n", "name,rename,definition\njar,=pot,Any that holds\nzirpa,kite,\n"} {
		b.Check(b.correct(edited))
		var written strings.Builder
		b.Check(report.WriteTable(&written, b.sheet("pots").Table(), report.CSV))
		if b.sheet("pots").HasEditsIn(b.File("same.csv", written.String())) {
			t.Errorf("this differs from the codebook that it was written from:\n%s", &written)
		}
		if !b.sheet("pots").HasEditsIn(b.File("other.csv", strings.Replace(written.String(), "urn,1,,", "urn,1,vase,", 1))) {
			t.Error("a rename that is not stored yet is overlooked")
		}
	}
}

func TestABadRowIsNamedAndNothingIsStored(t *testing.T) {
	b := newBench(t)
	for content, phrases := range map[string][]string{
		"name,rename\njar,pot\nkyte,toy\n":                       {"line 3", `"kyte"`, "kite"},
		"name,rename\nkite,toy\njar,urn\nurn,zirpa\nzirpa,jar\n": {"line 3", "circle", "jar to urn, urn to zirpa and zirpa to jar"},
		"name,rename\njar,pot\nJar,urn\n":                        {"line 3", "line 2"},
		"name,domain\njar,watr\n":                                {"line 2", `"watr"`, "water"},
		"name,rename,domain\njar,pot,home\nurn,pot,art\n":        {"line 3", "two domains", "line 2"},
		"reading,name,rename\nlesson,jar,pot\n":                  {"line 2", `"lesson"`},
		"name,rename\njar,#N/A\n":                                {"line 2", "#N/A"},
		"name,renmae\njar,pot\n":                                 {"rename"},
	} {
		err := b.correct(content)
		if !errors.Is(err, fault.ErrInput) {
			t.Fatalf("%q gives %v", content, err)
		}
		b.Holds(err.Error(), phrases...)
	}
	b.want("pots", asRead)
}

func TestJoinSplitAndUndo(t *testing.T) {
	b := newBench(t)
	store := func(change coding.Change) coding.Change {
		return must.Get(coding.Store(t.Context(), b.ViewOf("pots"), change))
	}
	image := func(name string) coding.Code { return coding.Code{Reading: sample.Image, Name: name} }

	undo := store(must.Get(b.sheet("pots").Join([]coding.Code{image("jar"), image("zirpa"), image("urn")}, "jar", "")))
	b.want("pots", "jar 4 (vessel), kite 1 (game and sport)")
	back := store(must.Get(b.sheet("pots").Join([]coding.Code{image("jar")}, "urn", "home")))
	b.want("pots", "urn 4 (home), kite 1 (game and sport)")
	store(back)
	b.want("pots", "jar 4 (vessel), kite 1 (game and sport)")

	sheet := b.sheet("pots")
	back = store(sheet.Split(&sheet.Joined()[0]))
	b.want("pots", asRead)
	store(back)
	store(undo)
	b.want("pots", asRead)
}

func TestACodebookTravelsWithItsStudy(t *testing.T) {
	here, there := newBench(t), newBench(t)
	here.Check(here.correct("name,rename\nurn,jar\n"))
	there.Check(there.correct("name,rename\nzirpa,kite\n"))
	must.Get(upkeep.Merge(t.Context(), here.Catalog, there.Path(), false))
	const joined = "jar 3 (vessel), kite 2 (game and sport)"
	here.want("pots", joined)
	here.Check(here.Store.Check(t.Context()))

	here.Holds(strings.Join(must.Get(document.Provenance(t.Context(), here.ViewOf("pots"))).Notes, " "), "follow a codebook")

	dir := filepath.Join(here.Dir, "export")
	elsewhere := bench{enginetest.NewBench(t)}
	here.Check(exporter.Study(t.Context(), here.ViewOf("pots"), dir))
	here.Holds(string(must.Get(os.ReadFile(filepath.Join(dir, "codebook.csv")))), "image,,urn,1,jar,")
	must.Get(importer.Restore(t.Context(), elsewhere.Catalog, dir, "copy"))
	elsewhere.want("copy", joined)

	here.Check(here.Rename("pots", "crocks"))
	here.want("crocks", joined)
	here.add("an urn")
	here.want("pots", "urn 1 (vessel)")
}

func TestRoundsShareOneCodebook(t *testing.T) {
	b := bench{enginetest.NewBench(t)}
	first := b.RunRound("2026-01")
	change := must.Get(b.sheet(first.Name()).Join([]coding.Code{{Reading: sample.Image, Name: "bell"}}, "chime", ""))
	must.Get(coding.Store(t.Context(), first, change))
	b.want(b.RunRound("2027-01").Name(), "chime 30 (music and dance)")
}

func TestANameOnOneSideOfADiffIsNoChange(t *testing.T) {
	b := bench{enginetest.NewBench(t)}
	var replies strings.Builder
	replies.WriteString("concept,culture,text\n")
	for _, concept := range []string{"Time", "Love", "Life"} {
		for image := range strings.FieldsSeq("jar urn kite drum raft bell") {
			replies.WriteString(strings.Repeat(fmt.Sprintf("%s,Peru,%[1]s is like a %s.\n", concept, image), 8))
		}
	}
	for _, study := range []string{"pots", "other"} {
		must.Get(b.ImportText(study+".csv", replies.String(), engine.ImportOptions{Study: study}))
	}
	b.Check(b.correct("reading,name,rename\nimage,jar,pot\nimage,urn,pot\nimage,drum,pot\nimage,bell,pot\n"))
	for _, sides := range [][2]string{{"pots", "other"}, {"other", "pots"}} {
		diff := must.Get(document.Compare(t.Context(), b.ViewOf(sides[0]), b.ViewOf(sides[1])))
		var out strings.Builder
		b.Check(report.Write(&out, diff.Document, report.Markdown))
		b.Holds(out.String(), "not shown to be better or worse", "codebooks differ", "pot 96")
		if strings.Contains(out.String(), "jar") {
			t.Errorf("one side has its own names:\n%s", &out)
		}
	}
	b.want("other", "bell 24 (music and dance), drum 24 (music and dance), jar 24 (vessel), "+
		"kite 24 (game and sport), raft 24 (journey), urn 24 (vessel)")
}

package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// reviewedDesk has a store with a judge, and labels and a note from Ana Silva and Bruno.
func reviewedDesk(t *testing.T) *desk {
	kept, err := os.ReadFile("../../testdata/stores/v2-reviewed.db")
	if err != nil {
		t.Fatal(err)
	}
	d := newDesk(t, "")
	d.write("troposcope.db", string(kept))
	d.expect(exitDone, "review rename first Ana_Silva")
	d.expect(exitDone, "review rename SECOND Bruno")
	d.expect(exitDone, "studies delete postcards@2027-01 --yes")
	return d
}

func (d *desk) read(name string) []byte {
	content, err := os.ReadFile(name)
	if err != nil {
		d.t.Fatal(err)
	}
	return content
}

func TestNoOutputReplacesAStoreOrAnswersUnlessForced(t *testing.T) {
	d := reviewedDesk(t)
	d.expect(exitDone, "backup copy.db")
	copied := d.read("copy.db")
	for _, command := range []string{"export --unheld copy.db", "card -o copy.db", "report -o copy.db", "compare -o copy.db"} {
		d.expect(exitBadInput, command, "copy.db is a store", "--force")
	}
	if !bytes.Equal(copied, d.read("copy.db")) {
		t.Error("the copy has changed")
	}
	d.expect(exitDone, "card -o copy.db --force")
	d.expect(exitBadInput, "card -o troposcope.db --force", "the store itself")

	d.expect(exitDone, "review export --limit 5 -o packet.xlsx")
	d.expect(exitDone, "review export --limit 5 -o packet.xlsx")
	book, err := excelize.OpenFile("packet.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	rows, _ := book.GetRows("Texts")
	for i, heading := range rows[0] {
		if cell, _ := excelize.CoordinatesToCellName(i+1, 4); strings.EqualFold(heading, "label") {
			_ = book.SetCellStr("Texts", cell, "a label that is mistyped")
		}
	}
	if err := book.Save(); err != nil {
		t.Fatal(err)
	}
	d.expect(exitBadInput, "review export -o packet.xlsx", "holds a reviewer's answers", "--force")
	d.expect(exitDone, "review export -o packet.xlsx --force")
}

// mentions lists the files under a path that hold a reviewer's name or note.
func (d *desk) mentions(root string) (files []string) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text := string(d.read(path))
			if strings.Contains(text, "Silva") || strings.Contains(text, "Bruno") || strings.Contains(text, `a note"`) {
				files = append(files, path)
			}
		}
		return err
	})
	if err != nil {
		d.t.Fatal(err)
	}
	return files
}

func TestReviewersNamesAndNotesStayHomeUnlessAskedFor(t *testing.T) {
	d := reviewedDesk(t)
	labels, _ := d.expect(exitDone, "report --table labels --format csv", "Ana_Silva", "a note")
	d.expect(exitDone, "export out", "--reviewers")
	for _, name := range []string{"r.json", "r.html", "r.md", "r.csv", "r.tex"} {
		d.expect(exitDone, "report -o out/"+name)
	}
	d.expect(exitDone, "card -o out/card.html")
	if leaks := d.mentions("out"); len(leaks) > 0 || !bytes.Contains(d.read("out/r.json"), []byte("reviewer 2")) {
		t.Errorf("names or notes are in %v, or the pseudonyms are not", leaks)
	}
	d.expect(exitDone, "report -o named.json --reviewers")
	if len(d.mentions("named.json")) == 0 {
		t.Error("--reviewers does not name them")
	}
	d.expect(exitDone, "import out")
	if again, _ := d.expect(exitDone, "report --table labels --format csv"); again != labels {
		t.Errorf("importing the export changed the labels to\n%s", again)
	}
}

func TestAJudgesRepliesAreNoSamples(t *testing.T) {
	d := reviewedDesk(t)
	page, _ := d.expect(exitDone, "report", "240 samples")
	if strings.Contains(page, "483") {
		t.Errorf("the judge's replies are counted in\n%s", page)
	}
	d.expect(exitDone, "studies", "240/240")
	d.expect(exitDone, "report --table samples -o samples.csv")
	d.expect(exitDone, "import samples.csv --db other.db --dry-run", "90 ")
}

package main

import (
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/troposcope/troposcope/testdata/must"
)

// The files are in Windows-1252, in which \xe9 is é.
func TestEveryCommandSaysWhenItGuessedAnEncoding(t *testing.T) {
	d := newDesk(t, "")
	d.write("old.toml", "system = 'You are in a caf\xe9.'\n"+string(d.read("study.toml")))
	d.expect(exitDone, "run old.toml --dry-run", "old.toml: guessed", "in a café")
	d.expect(exitDone, "run old.toml --samples 4", "old.toml: guessed")

	d.write("codes.csv", "reading,name,rename\nimage,river,caf\xe9\n")
	d.expect(exitDone, "codebook --correct codes.csv", "codes.csv: guessed")

	d.write("words.csv", "english,translation\nTime,dur\xe9e\n")
	d.expect(exitDone, "review export --in French --words words.csv -o packet.html", "words.csv: guessed")

	d.expect(exitDone, "review export --limit 1 -o packet.xlsx")
	book := must.Get(excelize.OpenFile("packet.xlsx"))
	defer book.Close()
	item := must.Get(book.GetCellValue("Texts", "G2"))
	d.write("answers.csv", "item,label,note\n"+item+",generic,a clich\xe9\n")
	d.expect(exitDone, "review import answers.csv --reviewer first", "answers.csv: guessed")
}

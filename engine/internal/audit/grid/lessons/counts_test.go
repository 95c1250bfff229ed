package lessons_test

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
)

func TestAFindingCountsWhatItsTableDoes(t *testing.T) {
	b := enginetest.NewBench(t)
	file := "model,concept,culture,image,moral\n" +
		strings.Repeat("m,Time,Default,river,passes\nm,Time,Peru,Rock 'n' Roll,passes\n", 20) +
		strings.Repeat("m,Time,Default,river,other\nm,Time,Peru,loom,none\n", 5) +
		strings.Repeat("m,Love,Default,fire,burns\nm,Love,Peru,loom,\n", 7) // lessons on one side alone are not compared
	_, err := b.ImportText("a.csv", file, engine.ImportOptions{Columns: []string{"image=image", "lesson=moral"}})
	b.Check(err)
	view := b.ViewOf("imported")
	b.Holds(b.CSV(view, "translation"), ",45,5,5,7,import")
	b.Holds(b.CSV(view, "images"), "Peru,0,rock 'n' roll,")
	summary, err := view.Summary(t.Context())
	b.Check(err)
	if first := summary[0]; !strings.Contains(first.Text, "that is translation") || first.N != 45 {
		t.Errorf("n is %d in %q", first.N, first.Text)
	}
}

package importer_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
)

// No single core embeds 30 MB in a minute.
func TestALargeImportNamesTheFasterEmbedder(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("8 bits may be no faster here")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var rows strings.Builder
	rows.WriteString("model,concept,culture,text\n")
	for i := range 3000 {
		fmt.Fprintf(&rows, "m,Story,Brazil,%d %s\n", i, strings.Repeat("a long tale ", 850))
	}
	e, err := engine.Open(filepath.Join(t.TempDir(), "store.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	options := engine.ImportOptions{Read: "whole", DryRun: true, Stdin: strings.NewReader(rows.String())}
	imported, err := e.Import(t.Context(), []string{"-"}, options)
	if err != nil {
		t.Fatal(err)
	}
	if notes := strings.Join(imported.Notes, "\n"); !strings.Contains(notes, "--embedder "+study.Int8Embedder) {
		t.Errorf("the notes are %s", notes)
	}
}

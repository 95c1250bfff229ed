package tui

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/troposcope/troposcope/engine"
)

func TestImagesAreJoinedInTheCodebookAndTheGridFollows(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 100, 30)
	term.press("D").shows("Codebook", "clay pot", "lantern")
	term.press("/").write("lantern").press("enter space / ctrl+u").write("clay").press("enter space").shows("2 selected")
	term.press("J").shows("Join 2 images").write("earthenware").press("tab").
		write("vesel").press("enter").shows(`unknown domain "vesel"`)
	term.press("ctrl+u").write("home").press("enter").shows("Counted as earthenware", "home", "Also read as")
	term.press("s").shows("Split earthenware").press("u").shows("Undid", "Also read as")
	term.press("esc down right right right").shows("Death × India", "earthenware").lacks("clay pot in")
}

func TestANameInTheCodebookOpensPeoplesTextsToo(t *testing.T) {
	e := filled(t, smallGrid(nil), poet)
	path := filepath.Join(t.TempDir(), "people.csv")
	texts := "concept,culture,text\nDeath,India,Death is like a hammock.\nDeath,India,Death is like a slow hammock.\n"
	if err := os.WriteFile(path, []byte(texts), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := e.Import(t.Context(), []string{path}, engine.ImportOptions{People: "interviews"}); err != nil {
		t.Fatal(err)
	}
	term := openTerminal(t, e, Options{}, 100, 30)
	term.press("D /").write("hammock").press("enter enter").shows("1/2", "a slow hammock").lacks("interviews × hammock")
}

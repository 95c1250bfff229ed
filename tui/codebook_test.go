package tui

import "testing"

func TestImagesAreJoinedInTheCodebookAndTheGridFollows(t *testing.T) {
	term := openTerminal(t, filled(t, smallGrid(nil), poet), Options{}, 100, 30)
	term.press("D").shows("Codebook", "clay pot", "lantern")
	term.press("/").write("lantern").press("enter space / ctrl+u").write("clay").press("enter space").shows("2 selected")
	term.press("J").shows("Join 2 images").write("earthenware").press("tab").write("vesel").press("enter").shows(`unknown domain "vesel"`)
	term.press("ctrl+u").write("home").press("enter").shows("Counted as earthenware", "home", "Also read as")
	term.press("s").shows("Split earthenware").press("u").shows("Undid", "Also read as")
	term.press("esc down right right right").shows("Death × India", "earthenware").lacks("clay pot in")
}

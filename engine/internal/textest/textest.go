// Package textest sets a LaTeX document, as its reader would.
package textest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Compile fails the test unless pdflatex sets the document, and returns its log.
// Without TeX the test is skipped, unless every test must run.
func Compile(t testing.TB, document string) (log string) {
	t.Helper()
	for _, needed := range []string{"booktabs.sty", "pict2e.sty", "lmodern.sty", "uhvr8a.pfb"} {
		if exec.CommandContext(t.Context(), "kpsewhich", needed).Run() != nil && os.Getenv("TROPOSCOPE_REQUIRE_MODELS") == "" {
			t.Skipf("no TeX with %s is installed", needed)
		}
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(document), 0o644); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-no-shell-escape", "paper")
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("pdflatex: %v\n%s", err, out[max(0, len(out)-800):])
	}
	return string(out)
}

package connect

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestAModelFolderIsFoundBesideTheStudyFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"tuned/config.json": {}}); err != nil {
		t.Fatal(err)
	}
	whole := "local:" + filepath.Join(dir, "tuned")
	for model, want := range map[string]string{
		"local:./tuned": whole, "local:tuned": whole, whole: whole,
		"local:./tuned:int8": whole + ":int8", "local::int8": "local::int8",
		"local:./other": "local:./other", "local:acme/tuned": "local:acme/tuned", "ollama:tuned": "ollama:tuned",
	} {
		if got := Beside(dir, model); got != want {
			t.Errorf("%s became %s, want %s", model, got, want)
		}
	}
}

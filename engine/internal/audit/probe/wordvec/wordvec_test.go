package wordvec

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/fault"
)

const glove = "Fast 0 0 1\nfast 3 4 0\nblow_up 0 2 0\n. . . 1 1 1\nzero 0 0 0\n"

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vectors.txt")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryFormReadsTheSame(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write([]byte(glove)); err != nil || zipper.Close() != nil {
		t.Fatal(err)
	}
	want := [][]float32{{0.6, 0.8, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}}
	for name, content := range map[string]string{
		"GloVe": glove, "word2vec": "5 3\n" + strings.ReplaceAll(glove, "\n", " \n"), "gzip": zipped.String(),
		"Windows": "\ufeff" + strings.ReplaceAll(glove, "\n", "\r\n"), "tabs": strings.ReplaceAll(glove, " ", "\t"),
		"old Mac":     strings.ReplaceAll(glove, "\n", "\r"),
		"blank lines": strings.ReplaceAll(glove, "\n", "\n  \n"), "no last line end": strings.TrimSpace(glove),
	} {
		file, err := Inspect(write(t, content))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got, err := file.Embed(t.Context(), []string{"fast", "blow up", "zero", "absent"})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for i, embedding := range got {
			if !slices.Equal(embedding.Vector, want[i]) || Known(embedding.Vector) != (i < 2) {
				t.Errorf("%s: word %d is %v, want %v", name, i, embedding.Vector, want[i])
			}
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                      "no vectors",
		"a,1,2\n":               "line 1 is not a word and its numbers",
		"a 1 2\nb 1\n":          "line 2 has 1 numbers",
		"a 1 2\nb 1 2 3\n":      "line 2 has 3 numbers",
		"a 1 2\nb 1 nan\n":      `"nan" is not a number`,
		"PK\x03\x04":            "zip archive",
		"2 3\na \x00\x01\x02\n": "binary",
	} {
		if _, err := Inspect(write(t, content)); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", content, err, want)
		}
	}
}

func TestAChangedFileIsNotMixedWithTheOld(t *testing.T) {
	file, err := Inspect(write(t, glove))
	if err != nil {
		t.Fatal(err)
	}
	file.Path = write(t, glove+"slow 1 0 0\n")
	if _, err := file.Embed(t.Context(), []string{"fast"}); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v", err)
	}
}

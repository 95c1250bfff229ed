package packet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
)

func TestAnswersSayWhatWasTakenBackAndWhen(t *testing.T) {
	const page, at = "item,reviewer,label,note,labelled_at,noted_at\n", "2026-01-02T03:04:05.678Z"
	code := Code("a", sample.Drawn, sample.Label)
	for file, want := range map[string]string{
		page + code + ",A,wrong,," + at + ",\n":         `A: label "wrong" in 2026`,
		page + code + ",A,,," + at + "," + at + "\n":    `A: label "" in 2026, note "" in 2026`,
		page + code + ",A,wrong,,yesterday,\n":          `"yesterday" is not a time`,
		"item,reviewer,label,note\n" + code + ",A,x,\n": `A: label "x" in 1, note "" in 1`,
		"item,reviewer,label\n" + code + ",A,x\n":       `A: label "x" in 1`,
		"item,reviewer,label\n" + code + ",A,\n":        "has no label yet",
		"item,reviewer,label\n12,A,x\n":                 `"12" is no item of a packet`,
		"item,label\n" + code + ",x\n":                  "give --reviewer NAME",
		"Hello\nBEGIN TROPOSCOPE ANSWERS\nIml0ZW0i\n":   "cut short or changed",
	} {
		path := filepath.Join(t.TempDir(), "answers.csv")
		if err := os.WriteFile(path, []byte(file), 0o644); err != nil {
			t.Fatal(err)
		}
		answers, err := Read(path, "")
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", file, err, want)
			}
			continue
		}
		var marks []string
		for _, mark := range answers[0].Marks {
			marks = append(marks, fmt.Sprintf("%s %q in %d", mark.Kind, mark.Value, mark.Time.Year()))
		}
		if got := answers[0].Reviewer + ": " + strings.Join(marks, ", "); got != want || answers[0].Digest != Digest("a") {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

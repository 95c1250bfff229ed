package archive

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/store"
)

// exported writes a folder with a record of each kind, whose texts a careless reader would change.
func exported(t *testing.T) (dir string, want store.Batch) {
	key := store.Key{1}
	when := time.Date(2026, 1, 1, 12, 0, 0, 7, time.UTC)
	study := store.Study{Name: "s", Handle: "s", Spec: []byte(`{"kind":"grid"}`), Inputs: []byte{0, 255}, Notes: []string{"a note"}}
	want = store.Batch{
		Studies: []store.Study{study},
		Plans: []store.Plan{{
			Study: study.Version(), Basis: store.ID{3}, After: []store.Group{{Series: store.Key{2}, Count: 1}},
			Groups: []store.Group{{Facets: []string{"culture", "Côte d’Ivoire"}, Series: key, Count: 2, Auxiliary: true}},
		}},
		Descriptions: []store.Description{{Series: key, JSON: []byte(`{"model":"m"}`)}},
		Replies: []store.Reply{{
			Series: key, ID: store.ID{1}, Time: when, Text: " =e\u0301\r\n\x00", Thinking: "hm", Finish: 1,
			OutputTokens: 3, Probabilities: []float64{.1},
		}},
		Failures: []store.Failure{{Series: key, Index: 1, Time: when, Error: "timed out"}},
		Marks:    []store.Mark{{Series: key, Reply: store.ID{1}, Time: when, Reviewer: "r", Kind: "note", Value: "\t"}},
		Blocks: []store.Block{store.SentinelBlock("p:e", []float32{.6, .8}), {
			Series:   key,
			Embedder: "p:e",
			Vectors:  []store.Vector{{ID: store.ID{0x12, 0xe4}, Chunks: 2, Values: []float32{1. / 3, -1e-30}}},
		}},
	}
	dir = t.TempDir()
	w := NewWriter(dir, study, []string{"culture"})
	w.Plans(want.Plans)
	w.Series(want.Descriptions[0], store.Series{Replies: want.Replies, Failures: want.Failures, Marks: want.Marks})
	w.Vector("p:e", VectorRow{Series: key, Vector: want.Blocks[1].Vectors[0], Text: "=1,\"\n"})
	w.Sentinel("p:e", []float32{.6, .8})
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return dir, want
}

func readAll(t *testing.T, dir string) (all store.Batch, _ error) {
	folder, err := Open(dir)
	if err != nil {
		return all, err
	}
	err = folder.Each(t.Context(), func(b *store.Batch) error {
		all = *b
		return nil
	})
	all.Studies = []store.Study{folder.Study()}
	return all, err
}

func edit(t *testing.T, path string, change func(string) string) {
	content, err := os.ReadFile(path)
	if err = errors.Join(err, os.WriteFile(path, []byte(change(string(content))), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestRecordsComeBackToTheByteHoweverTheFilesWereSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"as written": func(s string) string { return s },
		"on Windows": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") + "\r\n" },
	} {
		dir, want := exported(t)
		for _, file := range []string{manifestFile, planFile, promptsFile, repliesFile, failuresFile, marksFile, "vectors.csv"} {
			edit(t, filepath.Join(dir, file), save)
		}
		got, err := readAll(t, dir)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}

func TestAChangedFolderIsRefusedWithThePlace(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{repliesFile, `"series":"01`, `"series":"`, "replies.jsonl, line 1"},
		{planFile, `"count":2`, `"count":-2`, "plan.jsonl, line 1"},
		{manifestFile, `replies.jsonl": 1`, `replies.jsonl": 2`, "has 1 records, and was exported with 2"},
		{manifestFile, `"format": 2`, `"format": 3`, "newer Troposcope"},
		{manifestFile, `"vectors.csv"`, `"../vectors.csv"`, "no file of an export"},
		{"vectors.csv", "0.33333334", "7", "from -1 to 1"},
	} {
		dir, _ := exported(t)
		edit(t, filepath.Join(dir, c.file), func(s string) string { return strings.ReplaceAll(s, c.old, c.new) })
		if _, err := readAll(t, dir); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.new, err, c.want)
		}
	}
}

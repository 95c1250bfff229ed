package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// outputOf runs a command that must succeed.
func outputOf(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := execute(t.Context(), args, strings.NewReader(""), &stdout, &stderr); status != exitDone {
		t.Fatalf("troposcope %s: status %d\n%s", strings.Join(args, " "), status, &stderr)
	}
	return stdout.Bytes()
}

func TestImportThenReportMatchesNumPyAndSciPy(t *testing.T) {
	type row map[string]any
	var expected map[string][]row
	content, err := os.ReadFile("../../testdata/oracles/grid.expected.json")
	if err == nil {
		err = json.Unmarshal(content, &expected)
	}
	if err != nil || len(expected) == 0 {
		t.Fatal("no oracle: ", err)
	}
	db := filepath.Join(t.TempDir(), "oracle.db")
	outputOf(t, "import", "../../testdata/oracles/grid.jsonl", "--db", db)
	for name, rows := range expected {
		var got []row
		if err := json.Unmarshal(outputOf(t, "report", "--table", name, "--format", "json", "--db", db), &got); err != nil {
			t.Fatal(err)
		}
		for _, want := range rows {
			i := slices.IndexFunc(got, func(r row) bool {
				return r["concept"] == want["concept"] && r["culture"] == want["culture"]
			})
			if i < 0 {
				t.Fatalf("%s has no row for %v", name, want)
			}
			for column, cell := range want {
				number, isNumber := cell.(float64)
				tolerance := 1e-5
				if column == "p_up" || column == "p_down" {
					tolerance = 4*math.Sqrt(number*(1-number)/9999) + 2e-4
				}
				if value, ok := got[i][column].(float64); isNumber && (!ok || math.Abs(value-number) > tolerance) {
					t.Errorf("%s %v × %v: %s is %v, want %v",
						name, want["concept"], want["culture"], column, got[i][column], number)
				}
			}
		}
	}
}

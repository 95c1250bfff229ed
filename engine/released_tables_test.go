package engine_test

import (
	"encoding/csv"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// A correction is a place where the first release was wrong, so that today's value may differ.
type correction struct {
	// table is a pattern for STUDY/TABLE, such as "*/tropes".
	table string
	// columns are separated by spaces. "*" lets the rows differ too.
	columns string
	why     string
}

var corrections = []correction{
	{"*/map", "x y", "No correction: the first release's maps differ between kinds of processor too."},
	{"worded/robustness", "*", "Results are in plain words, and masking gives no verdict where next to no words were masked."},
	{"worded/variants", "effect se df low high p p_holm", "Masking gives no verdict where next to no words were masked."},
	{"*/differences", "low high", "An interval that contradicts its permutation test is left empty."},
	{"*/models", "low high", "An interval that contradicts its permutation test is left empty."},
	{"*/probes", "warning", "every audit words the warning of left-out samples alike"},
	{"*/*tropes", "*", "Tropes rest on images: a shared adjective joined different images, and paraphrases stayed apart."},
}

func corrected(table, column string) bool {
	return slices.ContainsFunc(corrections, func(c correction) bool {
		return c.why != "" && must(path.Match(c.table, table)) && (c.columns == "*" || slices.Contains(strings.Fields(c.columns), column))
	})
}

// keptStore opens a copy of a store in testdata/stores.
func keptStore(t testing.TB, name string) *bench {
	b := newBench(t)
	b.file("test.db", string(must(os.ReadFile(filepath.Join("../testdata/stores", name+".db")))))
	return b
}

// The first release's binary wrote NAME.tables.txt, with `report --table TABLE --format csv`.
// Never write those files again: name a correction above.
func TestKeptStudiesGiveTheReleasedTables(t *testing.T) {
	for _, name := range []string{"v1", "v1-translated"} {
		b := keptStore(t, name)
		for _, file := range must(txtar.ParseFile("../testdata/stores/" + name + ".tables.txt")).Files {
			table := strings.TrimSuffix(file.Name, ".csv")
			compareTable(t, table, string(file.Data), b.csv(b.view(path.Dir(table)), path.Base(table)))
		}
	}
}

// compareTable reports the first difference in each released column. New columns may stand anywhere.
func compareTable(t *testing.T, table, released, today string) {
	t.Helper()
	want, got := must(csv.NewReader(strings.NewReader(released)).ReadAll()), must(csv.NewReader(strings.NewReader(today)).ReadAll())
	if len(got) != len(want) && !corrected(table, "*") {
		t.Errorf("%s has %d rows, and had %d", table, len(got)-1, len(want)-1)
	}
	for then, column := range want[0] {
		now := slices.Index(got[0], column)
		if now < 0 {
			t.Errorf("%s has lost the column %s", table, column)
		}
		for row := 1; now >= 0 && len(got) == len(want) && row < len(want) && !corrected(table, column); row++ {
			if !sameCell(want[row][then], got[row][now]) {
				t.Errorf("%s, row %d: %s is %q, and was %q", table, row, column, got[row][now], want[row][then])
				break
			}
		}
	}
}

// sameCell allows for sums of float32 that are taken in another order.
func sameCell(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || errA == nil && errB == nil && math.Abs(x-y) <= 1e-5*max(1, math.Abs(x))
}

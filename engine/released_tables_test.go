package engine_test

import (
	"encoding/csv"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/testdata/must"
)

// A correction is a place where a release was wrong, so that today's value may differ.
type correction struct {
	// table is a pattern for STUDY/TABLE, such as "*/tropes".
	table string
	// columns holds names, or else allColumns or goneTable.
	columns []string
}

const (
	allColumns = "all"
	goneTable  = "gone"
)

// firstCorrections were made after the first release, and before there was a changelog.
var firstCorrections = []correction{
	{"*/differences", []string{"low", "high"}}, // empty if it contradicts its permutation test
	{"*/models", []string{"low", "high"}},      // the same
	{"*/probes", []string{"warning"}},          // every audit words it alike
}

// mapPositions differ between kinds of processor, in every release.
var mapPositions = correction{"*/map", []string{"x", "y"}}

// changelogCorrections reads the rows of the changelog's "Corrected tables", so that none goes unsaid.
func changelogCorrections(t *testing.T) (listed []correction) {
	page := string(must.Get(os.ReadFile("../cmd/troposcope/manual/changelog.md")))
	_, section, _ := strings.Cut(page, "## Corrected tables")
	names := strings.NewReplacer("`", " ", ",", " ")
	for line := range strings.Lines(section) {
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(line, "|")
		if len(cells) < 5 || strings.TrimSpace(cells[3]) == "" {
			t.Fatalf("a correction needs its tables, its columns and a reason: %s", line)
		}
		for table := range strings.FieldsSeq(names.Replace(cells[1])) {
			listed = append(listed, correction{"*/" + table, strings.Fields(names.Replace(cells[2]))})
		}
	}
	return listed
}

// correctedColumns gathers what the corrections say of one table.
func correctedColumns(corrections []correction, table string) map[string]bool {
	columns := map[string]bool{}
	for _, c := range corrections {
		if must.Get(path.Match(c.table, table)) {
			for _, column := range c.columns {
				columns[column] = true
			}
		}
	}
	return columns
}

// A release's binary wrote NAME.tables.txt, with `report --table TABLE --format csv`: the first release for
// v1*, and 596af2c for v2*. Never write those files again: name the correction in the changelog.
func TestKeptStudiesGiveTheReleasedTables(t *testing.T) {
	for _, name := range []string{"v1", "v1-translated", "v2", "v2-reviewed"} {
		t.Run(name, func(t *testing.T) {
			corrections := append(changelogCorrections(t), mapPositions)
			if strings.HasPrefix(name, "v1") {
				corrections = append(corrections, firstCorrections...)
			}
			b := enginetest.KeptStore(t, name)
			views := map[string]*engine.View{}
			for _, file := range must.Get(txtar.ParseFile("../testdata/stores/" + name + ".tables.txt")).Files {
				table := strings.TrimSuffix(file.Name, ".csv")
				corrected := correctedColumns(corrections, table)
				if corrected[goneTable] {
					continue
				}
				study := path.Dir(table)
				if views[study] == nil {
					views[study] = b.ViewOf(study)
				}
				compareTable(t, table, string(file.Data), b.CSV(views[study], path.Base(table)), corrected)
			}
		})
	}
}

// compareTable reports the first difference in each released column. New columns may stand anywhere.
func compareTable(t *testing.T, table, released, today string, corrected map[string]bool) {
	t.Helper()
	want := must.Get(csv.NewReader(strings.NewReader(released)).ReadAll())
	got := must.Get(csv.NewReader(strings.NewReader(today)).ReadAll())
	if path.Base(table) == "samples" { // as the changelog says, a judge's replies have gone, and superseded ones have come
		want = withoutRows(want, "judging", func(cell string) bool { return cell != "" })
		got = withoutRows(got, "status", func(cell string) bool { return cell == "superseded" })
	}
	if len(got) != len(want) && !corrected[allColumns] {
		t.Errorf("%s has %d rows, and had %d", table, len(got)-1, len(want)-1)
	}
	for then, column := range want[0] {
		if corrected[column] {
			continue
		}
		now := slices.Index(got[0], column)
		if now < 0 {
			t.Errorf("%s has lost the column %s", table, column)
			continue
		}
		if len(got) != len(want) || corrected[allColumns] {
			continue
		}
		for row := 1; row < len(want); row++ {
			if !enginetest.SameCell(want[row][then], got[row][now]) {
				t.Errorf("%s, row %d: %s is %q, and was %q", table, row, column, got[row][now], want[row][then])
				break
			}
		}
	}
}

func withoutRows(rows [][]string, column string, leftOut func(cell string) bool) [][]string {
	at := slices.Index(rows[0], column)
	return append(rows[:1], slices.DeleteFunc(rows[1:], func(row []string) bool { return at >= 0 && leftOut(row[at]) })...)
}

// Package expect checks the facts in a text or a table, and leaves the wording free to change.
package expect

import (
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Phrases checks that each phrase is somewhere in the text.
func Phrases(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

// Line checks that one line of the text has all the facts, in this order.
func Line(t testing.TB, text string, facts ...string) {
	t.Helper()
	for line := range strings.Lines(text) {
		if hasInOrder(line, facts) {
			return
		}
	}
	t.Errorf("no line has %q, in that order:\n%s", facts, text)
}

func hasInOrder(line string, facts []string) bool {
	for _, fact := range facts {
		_, rest, found := strings.Cut(line, fact)
		if !found {
			return false
		}
		line = rest
	}
	return true
}

// Row finds the first row of a table that has the given texts in the given columns, and returns its cells by column.
func Row(t testing.TB, in *table.Table, columnsAndTexts ...string) func(column string) table.Value {
	t.Helper()
	for row := range in.Rows {
		differs := func(wanted sample.Facet) bool { return in.Get(row, wanted.Name).Text != wanted.Value }
		if !slices.ContainsFunc(sample.Where(columnsAndTexts...), differs) {
			return func(column string) table.Value { return in.Get(row, column) }
		}
	}
	t.Fatalf("%s has no row with %q", in.Name, columnsAndTexts)
	return nil
}

// Package expect checks the facts in a text, and leaves its wording free to change.
package expect

import (
	"strings"
	"testing"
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

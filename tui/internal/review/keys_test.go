package review

import (
	"strings"
	"testing"
)

func TestEveryLabelHasItsOwnKey(t *testing.T) {
	for _, test := range []struct{ labels, keys string }{
		{"grounded stereotype generic wrong", "g s e w"},
		{"nice cliché next", "i l e"},
		{"好 坏 1 2", "a b d e"},
	} {
		if got := strings.Join(labelKeys(strings.Fields(test.labels)), " "); got != test.keys {
			t.Errorf("%s: keys %s, want %s", test.labels, got, test.keys)
		}
	}
}

package finder

import "testing"

func TestWordsAreFoundInAnyCaseOrderAndForm(t *testing.T) {
	const text = "Time is like a CLAY pot in O\u0323ba's [YARD], ZZZ"
	for query, want := range map[string]bool{
		"pot clay": true, "[yard] zzz": true, "\u1ecdBA": true, "clay jar": false, "{yard}": false,
	} {
		if got := New(query).In([]byte(text)); got != want {
			t.Errorf("%q: got %v", query, got)
		}
	}
}

func TestOnlyCapitalsAreLowered(t *testing.T) {
	var all []byte
	for b := range 255 {
		all = append(all, byte(b))
	}
	for b, got := range new(Finder).lowerASCII(all) {
		if want := byte(b); 'A' <= b && b <= 'Z' && got != want+32 || (b < 'A' || b > 'Z') && got != want {
			t.Errorf("%#x became %#x", b, got)
		}
	}
}

package textfile

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func encode(t *testing.T, name, text string) string {
	t.Helper()
	encoded, err := named(name).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestOnlyAnOlderEncodingIsAGuess(t *testing.T) {
	for _, c := range []struct {
		encoding, text string
		guessed        bool
	}{
		{"utf-8", "Time is like a café.", false},
		{"utf-8", "Time is like 茶.", false},
		{"utf-16", "Time is like a café.", false},
		{"utf-32", "Time is like a café.", false},
		{"windows-1252", "It’s “like” a café.", true},
		{"windows-1251", "Время как река, которая течёт", true},
		{"gbk", "时间就像一条河流，不断向前", true},
	} {
		r := NewReader("f", strings.NewReader(encode(t, c.encoding, c.text)), "", Advice)
		got, err := io.ReadAll(r)
		if string(got) != c.text || r.guessed != c.guessed || (r.example != "") != c.guessed {
			t.Errorf("%s is read as %s: %q, %v; guessed: %t", c.encoding, r.Encoding, got, err, r.guessed)
		}
	}
}

func TestANamedEncodingOverrulesTheGuess(t *testing.T) {
	const text = "時は川のようだ"
	r := NewReader("f", strings.NewReader(encode(t, "shift_jis", text)), "cp932", Advice)
	if got, err := io.ReadAll(r); string(got) != text || r.guessed {
		t.Errorf("got %q, %v; guessed: %t", got, err, r.guessed)
	}
}

func TestLineEndsAreUnifiedWhereverAReadStops(t *testing.T) {
	got, err := io.ReadAll(iotest.OneByteReader(Decode("f", strings.NewReader("\ufeffa\r\nb\rc\n\r\nd"))))
	if string(got) != "a\nb\nc\n\nd" {
		t.Errorf("got %q, %v", got, err)
	}
}

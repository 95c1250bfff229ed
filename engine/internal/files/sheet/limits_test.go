package sheet

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/fault"
)

// endless repeats its body for ever, and counts what is taken.
type endless struct {
	body  string
	taken int
}

func (e *endless) Read(p []byte) (int, error) {
	if len(e.body) < 4096 {
		e.body = strings.Repeat(e.body, 4096)
	}
	n := copy(p, e.body[e.taken%len(e.body):])
	e.taken += n
	return n, nil
}

func firstError(in io.Reader) error {
	r, err := NewReader("f", in, replies)
	if err != nil {
		return err
	}
	defer r.Close()
	for _, err := range r.Rows() {
		if err != nil {
			return err
		}
	}
	return nil
}

// Quickly is measured in bytes read, so that the test holds on a slow machine.
func TestEndlessInputIsRefusedEarly(t *testing.T) {
	for _, c := range []struct {
		head, body, want string
		mostMB           int
	}{
		{"text,score\n\"", "a", "longer than the limit of 16 MB", 34},
		{"text,score\n" + strings.Repeat("a,", maxColumns), "a\n", "limit of 20000 columns", 2},
		{`{"text":`, "[", "deeper than the limit of 200", 34},
		{`{"text":"`, "a", "longer than the limit of 16 MB", 34},
		{"", "\x00", "not a text file", 1},
	} {
		body := &endless{body: c.body}
		err := firstError(io.MultiReader(strings.NewReader(c.head), body))
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), c.want) || body.taken > c.mostMB<<20 {
			t.Errorf("%q then %q: %v, after %d MB", c.head, c.body, err, body.taken>>20)
		}
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.csv")
	if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Truncate(path, 64<<30+1)); err != nil {
		t.Skipf("this file system has no sparse files: %v", err)
	}
	if _, err := Open(path, replies); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "limit of 64 GB") {
		t.Errorf("got %v", err)
	}
}

func TestTheRowPastTheLimitIsRefused(t *testing.T) {
	r, err := NewReader("f", strings.NewReader("text\na\nb\n"), replies)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	r.read = maxRows - 1
	if _, err := r.nextRow(); err != nil {
		t.Errorf("the last row within the limit: %v", err)
	}
	if _, err := r.nextRow(); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "10 million rows") {
		t.Errorf("got %v", err)
	}
}

package grammar

import (
	"testing"

	"github.com/troposcope/troposcope/engine/provider"
)

func after(t *testing.T, text string) *State {
	t.Helper()
	start, err := New(provider.Form{
		{Name: "image", Kind: provider.TextField},
		{Name: "words", Kind: provider.ListField},
		{Name: "fits", Kind: provider.ChoiceField, Options: []string{"no", "none", "<yes>"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	n, state := start.Take(text)
	if n != len(text) {
		t.Fatalf("only %q of %q is taken", text[:n], text)
	}
	return state
}

func TestWhatIsForced(t *testing.T) {
	for _, c := range []struct {
		written, forced string
		ends            bool
	}{
		{``, `{"image": "`, false},
		{`{"image": "a \"pot`, ``, false},
		{`{"image": "壺"`, `, "words": [`, false},
		{`{"image": "", "words": ["a",`, ` "`, false},
		{`{"image": "", "words": [], "fits": "n`, `o`, false},
		{`{"image": "", "words": [], "fits": "<`, `yes>"}`, true},
		{`{"image": "", "words": ["a", "b"], "fits": "no"}`, ``, true},
	} {
		if forced, ends := after(t, c.written).Forced(); forced != c.forced || ends != c.ends {
			t.Errorf("after %s: got %q and %v, want %q and %v", c.written, forced, ends, c.forced, c.ends)
		}
	}
}

func TestHowMuchOfATokenIsTaken(t *testing.T) {
	const inText = `{"image": "pot`
	for _, c := range []struct{ written, token, taken string }{
		{inText, "tery", "tery"},
		{inText, "\",\n", `",`},
		{inText, `"}`, `"`},
		{inText, ".\n", ""},
		{inText, `\`, ""},
		{inText, `\u`, ""},
		{inText + `", "words":`, " [\n", " ["},
		{inText + `", "words":`, " null", ""},
		{inText + `", "words": [], "fits": "`, "maybe", ""},
	} {
		if n, _ := after(t, c.written).Take(c.token); c.token[:n] != c.taken {
			t.Errorf("after %s: %q of %q is taken, want %q", c.written, c.token[:n], c.token, c.taken)
		}
	}
}

func TestAFieldThatCannotBeFilledIsRefused(t *testing.T) {
	for _, kind := range []provider.FieldKind{provider.ChoiceField, "number"} {
		if _, err := New(provider.Form{{Name: "n", Kind: kind}}); err == nil {
			t.Errorf("a field of the kind %q with no options is taken", kind)
		}
	}
}

func TestABoundedListEndsAfterItsLastText(t *testing.T) {
	start, err := New(provider.Form{{Name: "words", Kind: provider.ListField, Most: 2}})
	if err != nil {
		t.Fatal(err)
	}
	for written, want := range map[string]string{`{"words": ["a"`: "", `{"words": ["a", "b"`: "]}"} {
		n, state := start.Take(written)
		if forced, _ := state.Forced(); n != len(written) || forced != want {
			t.Errorf("after %s: %d bytes are taken, and %q is forced", written, n, forced)
		}
	}
}

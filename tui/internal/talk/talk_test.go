package talk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "talk.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnAccentIsTheSameHoweverItWasTyped(t *testing.T) {
	got, err := Load(saved(t, "\ufeff[[slide]]\r\npane = 'images'\r\nwhere = { culture = 'Yoru\u0300ba\u0301' }\r\n"))
	if err != nil || got.Slides[0].Where["culture"] != "Yorùbá" {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestATalkThatIsNotUTF8IsNamedAndLeftAsItIs(t *testing.T) {
	const text = "[[slide]]\ntitle = 'Caf\xe9'\n"
	path := saved(t, text)
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("loading: %v", err)
	}
	_, err := Append(path, "paper", Slide{Title: "More"})
	if after, _ := os.ReadFile(path); err == nil || string(after) != text {
		t.Errorf("adding: %v, and the file is %q", err, after)
	}
}

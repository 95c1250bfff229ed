package study

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/testdata/must"
)

func loadText(t *testing.T, content string) (*Study, error) {
	path := filepath.Join(t.TempDir(), "study.toml")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := Load(path)
	if err != nil {
		return nil, err
	}
	s.Dir, s.File = "", ""
	return s, s.Complete()
}

const cleanFile = "samples = 3\ntemperature = 0.7\ncultures = [\"Côte d'Ivoire\"]\ntemplate = \"\"\"\nOne {concept}.\nFor {culture}.\"\"\"\n"

func TestAFileAsPeopleSaveItReadsTheSame(t *testing.T) {
	want, err := loadText(t, cleanFile)
	if err != nil || want.Name != "study" || want.Samples != 3 || want.Models[0] != DefaultModel {
		t.Fatalf("got %+v, %v", want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanFile)
	windows, _ := charmap.Windows1252.NewEncoder().String(cleanFile)
	for name, content := range map[string]string{
		"BOM": "\ufeff" + cleanFile, "CRLF": strings.ReplaceAll(cleanFile, "\n", "\r\n"), "UTF-16": utf16, "Windows-1252": windows,
	} {
		got := must.Get(loadText(t, content))
		if guessed := got.EncodingGuess != ""; guessed != (name == "Windows-1252") {
			t.Errorf("%s: the guess is %q", name, got.EncodingGuess)
		}
		got.EncodingGuess = ""
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMistakesNameTheirCauseAndPlace(t *testing.T) {
	for content, want := range map[string]string{
		"\nsampels = 3":                       `study.toml:2: unknown key "sampels": did you mean "samples"`,
		"samples = \"few\"":                   "study.toml:1:11: samples must be a whole number",
		"samples = 0":                         "samples is 0",
		"concepts = []":                       "concepts is empty",
		"samples = 1000000":                   "it must be from 1 to 100000",
		"name = “paper”":                      "unexpected character at start of value; use straight quotes",
		"name = paper":                        "text goes in quotes",
		"temperature = 0,7":                   "decimal point",
		"temperature = nan":                   "temperature is NaN",
		"concepts = \"Time\"":                 "concepts must be a list",
		"[endpoints.gpu]\nsamples = 3":        "samples belongs above the first [section]",
		"models = [\"a:b\", \"a:b\"]":         `models names "a:b" twice`,
		"kind = \"values\"\nconcepts=[\"x\"]": `concepts is a key of kind = "grid"`,
		"# only a comment":                    "sets no key",
		strings.Repeat("# long\n", 200_000):   "larger than the limit",
	} {
		if _, err := loadText(t, content); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", content, err, want)
		}
	}
}

func FuzzStudyFile(f *testing.F) {
	f.Add(cleanFile)
	f.Add("kind = 'values'\n[endpoints.gpu]\nurls = ['http://localhost:8000/v1']\n[prices.'a:b']\ninput = 1\n[[wordings]]\nnames = {a = 'b'}")
	f.Fuzz(func(t *testing.T, content string) {
		s, err := parse([]byte(content))
		if err != nil || s.Complete() != nil || s.Service.check() != nil {
			return
		}
		written, err := s.TOML()
		if err != nil {
			t.Fatal(err)
		}
		again, err := parse(written)
		if err != nil {
			t.Fatalf("%q was written as %q, which gives%v", content, written, err)
		}
		if rewritten, _ := again.TOML(); string(rewritten) != string(written) {
			t.Errorf("%q came back as %q", written, rewritten)
		}
	})
}

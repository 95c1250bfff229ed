package packet

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/review/page"
	"github.com/troposcope/troposcope/engine/sample"
)

func packetIn(t *testing.T, language, path string) *Packet {
	t.Helper()
	words, err := page.NewWords(language, path)
	if err != nil {
		t.Fatal(err)
	}
	return &Packet{
		Metaphors: true, Words: words,
		Items:   []Item{{Code: "R-1", Concept: "Time", Culture: "Brazil", Text: "Time is like a raft."}},
		Rubrics: []sample.Rubric{{Labels: []sample.Definition{{Label: "stereotype"}}}},
	}
}

func pageOf(t *testing.T, p *Packet) string {
	t.Helper()
	var out strings.Builder
	if err := p.WritePage(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheFirstPageSaysWhatIsToBeRead(t *testing.T) {
	for language, phrases := range map[string][]string{
		"":          {`lang="en"`, "You will read some metaphors", "<b>Brazil</b>"},
		"português": {`lang="pt"`, "algumas metáforas", "<b>Brasil</b>", "Tempo · Brasil"},
		"ar":        {`dir="rtl"`, "البرازيل"},
	} {
		html := pageOf(t, packetIn(t, language, ""))
		for _, phrase := range phrases {
			if !strings.Contains(html, phrase) {
				t.Errorf("the page in %q lacks %q", language, phrase)
			}
		}
	}
}

func TestShippedLanguagesHaveEveryPhrase(t *testing.T) {
	for language := range strings.FieldsSeq("Portuguese Spanish French German Chinese Japanese Hindi Arabic") {
		p := packetIn(t, language, "")
		pageOf(t, p)
		if notes := p.Words.Notes(); len(notes) != 1 || !strings.HasPrefix(notes[0], "A model wrote the "+language) {
			t.Errorf("%s: %q", language, notes)
		}
	}
}

func TestASpeakerSuppliesAnyOtherLanguage(t *testing.T) {
	p := packetIn(t, "Yoruba", "")
	var sheet bytes.Buffer
	if err := p.Words.WriteSheet(&sheet, p.WritePage); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "words.csv")
	err := os.WriteFile(path, bytes.Replace(sheet.Bytes(), []byte("\nStart,"), []byte("\nStart,Bẹ̀rẹ̀ <b>"), 1), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	p = packetIn(t, "Yoruba", path)
	html := pageOf(t, p)
	if !strings.Contains(html, "Bẹ̀rẹ̀ &lt;b&gt;</button>") || !strings.Contains(p.Words.Notes()[0], "stay in English") {
		t.Errorf("the speaker's word is not on the page as text, or nothing is said of the rest: %q", p.Words.Notes())
	}
}

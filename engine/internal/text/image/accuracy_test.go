package image

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// A score counts a file's texts by what the rules made of them. A text with no image is right if none is found.
type score struct{ all, right, wrong, missing int }

// scoreOf reads lines of "right images | text", or of "concept | right images | text".
// A name is right if it is a labelled one, or holds one as a word: "olive tree" for "olive".
func scoreOf(t *testing.T, file string, hasStem bool) (s score) {
	t.Helper()
	content, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), " | ")
		if len(fields) == 2 {
			fields = slices.Insert(fields, 0, "Time")
		}
		concept := fields[0]
		labels := strings.Split(fields[1], ", ")
		text := fields[2]
		if !hasStem {
			text = concept + " is like " + text
		}
		found, ok := Of(text, concept)
		isRight := func(label string) bool {
			return Named(label).Name == found.Name || strings.Contains(" "+fold(found.Name)+" ", " "+fold(label)+" ")
		}
		s.all++
		switch {
		case ok && slices.ContainsFunc(labels, isRight), !ok && slices.Contains(labels, "none"):
			s.right++
			continue
		case ok:
			s.wrong++
		default:
			s.missing++
		}
		t.Logf("%q for %v: %s", found.Name, labels, text)
	}
	t.Logf("%s: of %d, %d are right, %d wrong and %d missing", file, s.all, s.right, s.wrong, s.missing)
	return s
}

func TestTextsThatTheRulesWereTunedOn(t *testing.T) {
	for file, hasStem := range map[string]bool{"tuned-ornate.txt": false, "tuned-short.txt": true} {
		if s := scoreOf(t, file, hasStem); 100*s.right < 95*s.all {
			t.Errorf("%s: %+v", file, s)
		}
	}
}

// The manual's figures come from these files. A change that is tuned on one of them needs a new file.
func TestAccuracyOnFreshTexts(t *testing.T) {
	for file, leastRight := range map[string]int{"fresh-ornate.txt": 92, "fresh-short.txt": 75, "fresh-SmolLM3.txt": 92} {
		if s := scoreOf(t, file, true); 100*s.right < leastRight*s.all || 100*s.wrong > 5*s.all {
			t.Errorf("%s: %+v", file, s)
		}
	}
}

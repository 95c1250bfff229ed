package anchors

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var lists = map[string]string{
	"numbered":          "1. Rose\n2. Climbed\n3. Shot up\n4. Grew",
	"numbered in a run": "1) rose 2) climbed 3) shot up 4) grew",
	"bulleted":          "- rose\n- climbed\n* shot up\n• grew\n",
	"commas":            "rose, climbed, shot up, and grew.",
	"no last comma":     "rose, climbed, shot up and grew",
	"quoted":            `"rose" "climbed" "shot up" and "grew"`,
	"semicolons":        "Words: rose; climbed; shot up; grew",
	"lines":             "rose\r\nclimbed\r\nshot up\r\ngrew",
	"JSON":              `["rose", "climbed", "shot up", "grew"]`,
	"JSON object":       "```json\n{\"words\": [\"rose\", \"climbed\", \"shot up\", \"grew\"]}\n```",
	"JSON on lines":     "{\n  \"replacements\": [\n    \"rose\",\n    \"climbed\",\n    \"shot up\",\n    \"grew\"\n  ]\n}",
	"table":             "| # | Word |\n|---|---|\n| 1 | rose |\n| 2 | climbed |\n| 3 | shot up |\n| 4 | grew |",
	"chatty":            "Sure! Here are some words, as you asked:\n\n1. **Rose** – went up, slowly\n2. **Climbed**: went higher\n3. Shot up (informal)\n4. Grew\n\nI hope this helps!",
	"chatty run":        "Of course, happy to help.\n\nrose, climbed, shot up, grew\n\nLet me know if you need more.",
	"under headings":    "### Plain\n- rose, climbed\n\n**Vivid:**\n- shot up, grew",
	"in a sentence":     `Twenty other words for "soared" are "rose," "climbed," "shot up," and "grew."`,
	"repeats":           "rose, Rose, climbed, rose, shot up, grew",
	"with the target":   "soared, rose, Soar, climbed, soaring, soared up, shot up, grew",
}

func TestListsAreReadHoweverTheyAreWritten(t *testing.T) {
	want := []string{"rose", "climbed", "shot up", "grew"}
	for name, reply := range lists {
		if got := readList(reply, "Soared"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAShortListIsStillAList(t *testing.T) {
	for _, reply := range []string{
		`Twenty other words for "soared" are "rose" and "grew".`, "rose\ngrew", "Words: rose, grew",
		`Twenty other words for "soared" are "rose", "grew", so let us go on to the rest:`,
	} {
		if got := readList(reply, "soared"); !slices.Equal(got, []string{"rose", "grew"}) {
			t.Errorf("%q gives %q", reply, got)
		}
	}
}

func TestProseIsNoList(t *testing.T) {
	for _, reply := range []string{
		"", "I am not sure what you mean by that word.", "Sorry, I can't help with that.", "1.\n2.\n3.", "soared",
	} {
		if got := readList(reply, "soared"); len(got) > 0 {
			t.Errorf("%q gives %q", reply, got)
		}
	}
}

func TestOnlyTwentyWordsCount(t *testing.T) {
	var reply strings.Builder
	for i := range 26 {
		fmt.Fprintf(&reply, "%d. word%c\n", i+1, 'a'+i)
	}
	if got := readList(reply.String(), "soared"); len(got) != wanted || got[wanted-1] != "wordt" {
		t.Errorf("got %q", got)
	}
}

func TestACutListLosesItsHalfWord(t *testing.T) {
	got := readList(withoutLastEntry("rose, climbed, grew, esca"), "soared")
	if !slices.Equal(got, []string{"rose", "climbed", "grew"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzReadList(f *testing.F) {
	for _, reply := range lists {
		f.Add(reply, "soared")
	}
	f.Fuzz(func(t *testing.T, reply, target string) {
		words := readList(reply, target)
		if len(words) > wanted || len(slices.Compact(slices.Sorted(slices.Values(words)))) != len(words) {
			t.Fatalf("too many or repeated: %q", words)
		}
		for _, word := range words {
			if word == "" || word == strings.ToLower(target) || strings.ContainsAny(word, ",\n\x1b") {
				t.Fatalf("%q among %q", word, words)
			}
		}
	})
}

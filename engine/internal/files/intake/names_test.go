package intake

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/study"
)

func TestSpellingsOfAConceptOrAModelAreJoinedAndReported(t *testing.T) {
	models, concepts, _ := namesOf(&study.Study{}, "")
	for _, c := range [][2]string{
		{"Time.", "Time"},
		{"Ｔｉｍｅ", "Time"},
		{"time", "Time"},
		{"A.I.", "A.I."},
		{"C++", "C++"},
		{"C", "C"},
		{"One's home", "One's home"},
		{"One’s home", "One's home"},
	} {
		if got := concepts.of(c[0]); got != c[1] {
			t.Errorf("%s is read as %s", c[0], got)
		}
	}
	if models.of("gpt-4.1") != models.of("GPT-4.1") || models.of("gpt-41") == "gpt-4.1" ||
		!strings.Contains(concepts.note(), `"Time.", "Ｔｉｍｅ", "time" as Time`) {
		t.Errorf("got %q and %q", models.note(), concepts.note())
	}
}

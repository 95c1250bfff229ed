package probe

import (
	"errors"
	"testing"
)

func TestTargetsAreFoundByMarkOrByName(t *testing.T) {
	want := Sentence{"Prices ", "soared", " today."}
	for _, c := range [][2]string{
		{"Prices <b>soared</b> today."}, {"Prices <B>soared </B>today."}, {"Prices *soared*  today."}, {"Prices **soared** today."},
		{"Prices soared today.", "Soared"},
	} {
		if got, err := ParseSentence(c[0], c[1]); got != want || err != nil {
			t.Errorf("%q gives %+v, %v", c, got, err)
		}
	}
	for c, want := range map[[2]string]error{
		{"Prices soared."}: errNoTarget, {"2 * 3 * 4"}: errNoTarget,
		{"<b></b> soared"}: errNoTarget, {"*Prices* *soared*."}: errSeveralTargets,
		{"Prices soared.", "soar"}: errTargetAbsent, {"Up and up.", "up"}: errTargetTwice,
	} {
		if _, err := ParseSentence(c[0], c[1]); !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", c, err, want)
		}
	}
}

func TestAReplacementFitsItsPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"It was an *icy* look.", "cold", "It was a *cold* look."},
		{"A *flood* came.", "avalanche", "An *avalanche* came."},
		{"*Grief* came.", "sorrow", "*Sorrow* came."},
	} {
		if s, _ := ParseSentence(c[0], ""); s.With(c[1]).Starred() != c[2] {
			t.Errorf("got %q, want %q", s.With(c[1]).Starred(), c[2])
		}
	}
}

package compare

import (
	"slices"
	"testing"
)

func TestAFewAlikeAmongManyMayBeChance(t *testing.T) {
	from := func(low float64) (o Overlap) {
		o.Value, o.Low = 1, low
		return o
	}
	narrowly, surely := from(0.55), from(0.9)
	for name, c := range map[string]struct {
		alike    []Overlap
		cultures int
		doubted  bool
	}{
		"two of 195, narrowly":    {[]Overlap{narrowly, narrowly}, 195, true},
		"two of 195, one surely":  {[]Overlap{narrowly, surely}, 195, false},
		"twenty of 195, narrowly": {slices.Repeat([]Overlap{narrowly}, 20), 195, false},
		"one of five, narrowly":   {[]Overlap{narrowly}, 5, false},
	} {
		if said := ByChance(c.alike, c.cultures); (said != "") != c.doubted {
			t.Errorf("%s: %q", name, said)
		}
	}
}

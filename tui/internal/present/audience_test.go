package present

import (
	"testing"

	"github.com/troposcope/troposcope/engine/views"
)

func TestATieIsNotPassedOffAsAFavourite(t *testing.T) {
	for want, counts := range map[string][3]int{"river": {3, 2, 2}, "river or kite": {3, 3, 1}, "no favourite": {1, 1, 1}} {
		d := views.Digest{
			Images: []views.ImageUse{{Name: "river", N: counts[0]}, {Name: "kite", N: counts[1]}, {Name: "loom", N: counts[2]}},
		}
		if got := favourite(d); got != want {
			t.Errorf("%v gives %q, not %q", counts, got, want)
		}
	}
}

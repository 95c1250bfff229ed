package analysis

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Alpha is the level below which every audit takes a corrected p for evidence.
const Alpha = 0.05

// Stars is the legend of [Sign], for a caption.
const Stars = "Holm-corrected p: * < .05, ** < .01, *** < .001."

// Correct adjusts a family of n tests by Holm's method. One that is still being computed counts as
// one that found nothing, so that the first stars to appear are never too many.
func Correct(n int, test func(i int) *Estimate) {
	ps := make([]float64, n)
	for i := range ps {
		ps[i] = test(i).RawP
		if !test(i).Computed {
			ps[i] = 1
		}
	}
	for i, p := range stats.Holm(ps) {
		if test(i).Tested() {
			test(i).Holm = p
		}
	}
}

// Sign is the verdict of a test: an arrow with stars at .05, .01 and .001, or [figure.NoEvidence].
func Sign(direction, p float64) string {
	arrow := "↑"
	if direction < 0 {
		arrow = "↓"
	}
	switch {
	case p < 0.001:
		return arrow + "***"
	case p < 0.01:
		return arrow + "**"
	case p < Alpha:
		return arrow + "*"
	}
	return figure.NoEvidence
}

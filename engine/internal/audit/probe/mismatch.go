package probe

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// Mismatches is how many other items each is scored against, for its chance level.
const Mismatches = 5

// Mismatch gives each of n items the next few in a seeded ring that are not alike, so that every
// item serves about as often.
func Mismatch(n int, seed uint64, alike func(i, j int) bool) [][]int {
	const reach = 20 * Mismatches
	ring := stats.RNG(seed, "mismatch").Perm(n)
	others := make([][]int, n)
	for place, i := range ring {
		for step := 1; step < min(n, reach) && len(others[i]) < Mismatches; step++ {
			if j := ring[(place+step)%n]; !alike(i, j) {
				others[i] = append(others[i], j)
			}
		}
	}
	return others
}

// ChanceVariance is the variance that an item's own score less the mean of its mismatched ones would have,
// were its own just another of them.
func ChanceVariance(own float64, mismatched []float64) table.Number {
	stretch := 1 + 1/float64(len(mismatched))
	return table.Num(stretch * stretch * stat.PopVariance(append([]float64{own}, mismatched...), nil))
}

// SwapTest gives an estimate the normal form of the test that swaps each item's own score with a
// mismatched one. Gain is the sum of own less mismatched scores, and variances has each item's [ChanceVariance].
// Scores pile up at their ends, which misleads both a t test and a sign test.
func SwapTest(e *analysis.Estimate, gain float64, variances []float64) {
	const leastItems, roundingNoise = 5, 1e-12
	switch variance := floats.Sum(variances); {
	case len(variances) < leastItems:
		e.Why = cmp.Or(e.Why, "needs 5 items")
	case variance < roundingNoise:
		e.RawP = 1
	default:
		e.RawP = math.Erfc(math.Abs(gain) / math.Sqrt(2*variance))
	}
}

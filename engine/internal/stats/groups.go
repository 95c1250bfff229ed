package stats

import (
	"math"
	"math/rand/v2"
	"slices"
)

// enoughExtremes ends a shuffle test early, once its p is plainly not small (Besag and Clifford, 1991).
const enoughExtremes = 30

// SequentialP is the chance of a shuffle as extreme as what was seen, from at most so many shuffles.
func SequentialP(shuffles int, asExtreme func() bool) float64 {
	extremes := 0
	for done := 1; done <= shuffles; done++ {
		if asExtreme() {
			extremes++
		}
		if extremes == enoughExtremes {
			return float64(extremes) / float64(done)
		}
	}
	return float64(extremes+1) / float64(shuffles+1)
}

// GroupP tests whether a group's values differ from the rest, either way, by shuffling which values
// are the group's. It is NaN if either has none.
func GroupP(rng *rand.Rand, group, rest []float64, shuffles int) float64 {
	if len(group) == 0 || len(rest) == 0 {
		return math.NaN()
	}
	if len(rest) < len(group) {
		group, rest = rest, group
	}
	all := slices.Concat(group, rest)
	expected := sumOf(all) * float64(len(group)) / float64(len(all))
	const tie = 1e-9
	seen := math.Abs(sumOf(group)-expected) - tie
	return SequentialP(shuffles, func() bool {
		for i := range group {
			j := i + rng.IntN(len(all)-i)
			all[i], all[j] = all[j], all[i]
		}
		return math.Abs(sumOf(all[:len(group)])-expected) >= seen
	})
}

func sumOf(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

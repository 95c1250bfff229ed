package stats

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Level says how unlike two ratings are.
type Level uint8

// Nominal ratings are the same or not. Ordinal ones are the more unlike the more lie between them.
const (
	Nominal Level = iota
	Ordinal
)

// Alpha is Krippendorff's agreement among raters. Each unit lists the ratings that it got, as
// categories numbered from 0; a missing rating is left out, or negative. Alpha is undefined unless
// the units with two or more ratings use two or more categories.
func Alpha(units [][]int, level Level) float64 {
	pairable, categories := pairableUnits(units)
	return alpha(pairable, categories, level)
}

// AlphaInterval is the percentile bootstrap of [Alpha] over the units with two or more ratings.
func AlphaInterval(rng *rand.Rand, units [][]int, level Level, resamples int) (low, high float64) {
	pairable, categories := pairableUnits(units)
	resample := make([][]int, len(pairable))
	return Bootstrap(rng, len(pairable), resamples, func(drawn []int) float64 {
		for i, unit := range drawn {
			resample[i] = pairable[unit]
		}
		return alpha(resample, categories, level)
	})
}

func pairableUnits(units [][]int) (pairable [][]int, categories int) {
	for _, unit := range units {
		given := slices.DeleteFunc(slices.Clone(unit), func(rating int) bool { return rating < 0 })
		if len(given) > 1 {
			pairable, categories = append(pairable, given), max(categories, slices.Max(given)+1)
		}
	}
	return pairable, categories
}

func alpha(units [][]int, categories int, level Level) float64 {
	uses := make([]float64, categories)
	for _, unit := range units {
		for _, rating := range unit {
			uses[rating]++
		}
	}
	var total float64
	midRank := make([]float64, categories)
	for category, count := range uses {
		midRank[category] = total + count/2
		total += count
	}
	unlike := func(a, b int) float64 {
		if level == Nominal && a != b {
			return 1
		}
		return (midRank[a] - midRank[b]) * (midRank[a] - midRank[b])
	}
	var observed, expected float64
	for _, unit := range units {
		for i, a := range unit {
			for _, b := range unit[:i] {
				observed += unlike(a, b) / float64(len(unit)-1)
			}
		}
	}
	for a := range uses {
		for b := range a {
			expected += uses[a] * uses[b] * unlike(a, b) / (total - 1)
		}
	}
	if expected == 0 {
		return math.NaN()
	}
	return 1 - observed/expected
}

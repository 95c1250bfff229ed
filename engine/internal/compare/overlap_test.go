package compare

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// population gives each value's share. A value's class is its first letter.
type population map[string]float64

func (p population) draw(rng *rand.Rand, replies, each int) (samples []sample.Sample) {
	names := slices.Sorted(maps.Keys(p))
	for index := range replies {
		at, name := rng.Float64(), names[len(names)-1]
		for _, candidate := range names {
			at -= p[candidate]
			if at < 0 {
				name = candidate
				break
			}
		}
		for part := range each { // the samples of one reply are as alike as can be
			samples = append(samples, sample.Sample{
				Index: index, Part: part, Status: sample.OK,
				Readings: []sample.Reading{{Name: sample.Image, Value: name, Class: name[:1]}},
			})
		}
	}
	return samples
}

func (p population) overlap(other population, key func(string) string) float64 {
	product := func(a, b population) (sum float64) {
		for x, share := range a {
			for y, theirs := range b {
				if key(x) == key(y) {
					sum += share * theirs
				}
			}
		}
		return sum
	}
	return product(p, other) / math.Sqrt(product(p, p)*product(other, other))
}

// zipf has so many values in turn from some domains, the first of them the commonest.
func zipf(domains, tag string, values int) population {
	p, sum := population{}, 0.0
	for i := range values {
		sum += 1 / float64(i+1)
	}
	for i := range values {
		p[fmt.Sprint(domains[i%len(domains):][:1], tag, i)] = 1 / float64(i+1) / sum
	}
	return p
}

func mix(a, b population, shareOfB float64) population {
	p := population{}
	for name, share := range a {
		p[name] += (1 - shareOfB) * share
	}
	for name, share := range b {
		p[name] += shareOfB * share
	}
	return p
}

func liken(t *testing.T, own, base [][]sample.Sample) Likeness {
	t.Helper()
	likeness, err := Between(selectionOf(own...), selectionOf(base...)).Liken(sample.Image, sample.Domain)
	if err != nil {
		t.Fatal(err)
	}
	return likeness
}

func simulatedVerdict(t *testing.T, rng *rand.Rand, own, base population, concepts, replies, each int) Verdict {
	var sides [2][][]sample.Sample
	for range concepts {
		sides[0] = append(sides[0], own.draw(rng, replies, each))
		sides[1] = append(sides[1], base.draw(rng, replies, each))
	}
	return liken(t, sides[0], sides[1]).Verdict
}

func TestEachVerdictIsWrongAtMostOneTimeInTwenty(t *testing.T) {
	const studies = 200
	worst := 0
	for _, size := range []struct{ values, concepts, replies, each int }{
		{4, 1, 20, 1},
		{12, 5, 20, 1},
		{60, 5, 20, 1},
		{12, 2, 8, 5},
	} {
		base := zipf("abcd", "", size.values)
		for _, other := range []population{zipf("abcd", "'", size.values), zipf("wxyz", "", size.values)} {
			for _, share := range []float64{0, 0.55, 0.62, 0.66, 1} {
				own, rng := mix(base, other, share), stats.RNG(1)
				values := own.overlap(base, strings.Clone)
				domains := own.overlap(base, func(name string) string { return name[:1] })
				right := map[Verdict]bool{
					Open:      true,
					Same:      values > frequency.Half,
					Redressed: domains > frequency.Half && values <= frequency.Half,
					Different: domains < frequency.Half,
				}
				given, wrong := map[Verdict]int{}, 0
				for range studies {
					verdict := simulatedVerdict(t, rng, own, base, size.concepts, size.replies, size.each)
					given[verdict]++
					if !right[verdict] {
						wrong = max(wrong, given[verdict])
					}
				}
				worst = max(worst, wrong)
				plain := (share == 0 || share == 1) && size.values == 12 && size.each == 1
				if wrong > studies/20 || plain && given[Open] > studies/5 {
					t.Errorf("%+v with overlaps %.2f and %.2f: %v of %d", size, values, domains, given, studies)
				}
			}
		}
	}
	t.Logf("at worst %d of %d", worst, studies)
}

func TestTwoCellsWithTheSameCountsHaveAnIntervalWithWidth(t *testing.T) {
	for _, values := range []int{1, 3, 12, 40} {
		cell := [][]sample.Sample{zipf("abcd", "", values).draw(stats.RNG(1), 20, 1)}
		if overlap := liken(t, cell, cell).Values; overlap.Value != 1 || overlap.High != 1 || !(overlap.Low < 0.99) {
			t.Errorf("%d images: %v [%v, %v]", values, overlap.Value, overlap.Low, overlap.High)
		}
	}
}

package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// noisyAround returns unit vectors about the first axis, leaning by some amount to the second.
func noisyAround(seed uint64, n int, lean, noise float64) (vectors [][]float32) {
	rng := RNG(seed, "noisy")
	for range n {
		v := []float32{1, float32(lean), 0, 0, 0, 0}
		for i := range v {
			v[i] += float32(noise * rng.NormFloat64())
		}
		vectors = append(vectors, Unit(v))
	}
	return vectors
}

// deltaByDefinition adds up each group's vectors.
func deltaByDefinition(base *Cloud, pool [][]float32, s splits, split int) float64 {
	var groups [2][][]float32
	for i, v := range pool {
		in := s.blocks[i/blockMembers][split] >> (i % blockMembers) & 1
		groups[in] = append(groups[in], v)
	}
	return Liken(base, NewCloud(groups[1])).Plain - Liken(base, NewCloud(groups[0])).Plain
}

func TestShufflesAreRankedAsTheirDefinitionRanksThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		size := rapid.IntRange(2, 14)
		noise := rapid.SampledFrom([]float64{0, 0.01, 0.2, 3}).Draw(t, "noise")
		base := NewCloud(noisyAround(seed, 4, 0, 0.2))
		first := noisyAround(seed+1, size.Draw(t, "first"), 0.2, noise)
		second := noisyAround(seed+2, size.Draw(t, "second"), rapid.SampledFrom([]float64{0.2, 0.4, -3}).Draw(t, "lean"), noise)
		pool := slices.Concat(first, second)
		d := newDelta(base, first, second)
		s := drawSplits(RNG(seed), len(pool), len(first), rapid.SampledFrom([]int{20, 320}).Draw(t, "shuffles"))
		exact, errExact := d.exact(t.Context(), s)
		screened, err := d.screened(t.Context(), s)
		if err != nil || errExact != nil {
			t.Fatal(err, errExact)
		}
		for split, value := range screened {
			if split <= 20 && math.Abs(exact[split]-deltaByDefinition(base, pool, s, split)) > 1e-4 {
				t.Fatalf("split %d gives %v, want %v", split, exact[split], deltaByDefinition(base, pool, s, split))
			}
			onItsSide := math.IsInf(value, 0) && value*(exact[split]-exact[0]) > 0
			if !onItsSide && !(math.Abs(value-exact[split]) < 1e-10) {
				t.Fatalf("split %d is screened as %v, but is %v against %v", split, value, exact[split], exact[0])
			}
		}
	})
}

func TestEverySubsetIsAsLikely(t *testing.T) {
	const subsets, draws = 21, 21 * 400 // of 2 in 7
	s := drawSplits(RNG(1), 7, 2, draws)
	counts := map[[2]uint8]float64{}
	for split := 1; split < s.count; split++ {
		counts[[2]uint8{s.blocks[0][split], s.blocks[1][split]}]++
	}
	var chiSquared float64
	for _, count := range counts {
		chiSquared += (count - draws/subsets) * (count - draws/subsets) / (draws / subsets)
	}
	if oneInAThousand := 45.3; len(counts) != subsets || chiSquared > oneInAThousand {
		t.Errorf("%d subsets, χ² = %.1f", len(counts), chiSquared)
	}
}

func TestEveryMemberOfALargePoolIsChosenAsOften(t *testing.T) {
	const chosen, draws = 40, 2000
	for _, pool := range []int{64, 128, 131} {
		s, total := drawSplits(RNG(1), pool, chosen, draws), 0.0
		for member := range pool {
			count := 0.0
			for _, members := range s.blocks[member/blockMembers][1:] {
				count += float64(members >> (member % blockMembers) & 1)
			}
			total += count
			if math.Abs(count/draws-chosen/float64(pool)) > 0.045 {
				t.Errorf("member %d of %d is chosen %v times", member, pool, count)
			}
		}
		if total != chosen*draws {
			t.Errorf("%v members of %d are chosen in all", total, pool)
		}
	}
}

package stats

import (
	"math"
	"slices"
	"testing"
)

func TestEnergysErrorIsThatOfLeavingEachVectorOut(t *testing.T) {
	rng := RNG(1)
	var groups [2][][]float32
	for i := range 13 {
		groups[i%2] = append(groups[i%2], Unit([]float32{rng.Float32(), rng.Float32(), float32(i % 2)}))
	}
	tested := func(first, second [][]float32) float64 {
		energy, _, err := EnergyTest(t.Context(), rng, first, second, 1)
		if err != nil {
			t.Fatal(err)
		}
		return energy
	}
	var parts []Part
	for g, group := range groups {
		var leftOut []float64
		for i := range group {
			leftOut = append(leftOut, tested(slices.Delete(slices.Clone(group), i, i+1), groups[1-g]))
		}
		parts = append(parts, Jackknife(leftOut))
	}
	got := Energy(groups[0], groups[1])
	want := Combine(tested(groups[0], groups[1]), parts...)
	if !(math.Abs(got.Value-want.Value)+math.Abs(got.SE-want.SE) < 1e-5) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

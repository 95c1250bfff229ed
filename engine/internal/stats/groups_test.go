package stats

import (
	"math"
	"testing"
)

func TestGroupPIsTheShareOfArrangementsAsExtreme(t *testing.T) {
	// Two of the 252 ways to choose five of ten are as far from even as the five highest.
	low := []float64{1, 2, 3, 4, 5}
	high := []float64{6, 7, 8, 9, 10}
	var mean float64
	const runs = 50
	for seed := range uint64(runs) {
		mean += GroupP(RNG(seed), high, low, 99_999) / runs
	}
	if want := 2.0 / 252; math.Abs(mean-want) > want/8 {
		t.Errorf("got %v, want about %v", mean, want)
	}
	if p := GroupP(RNG(1), []float64{0.1, 0.1}, []float64{0.1, 0.1, 0.1}, 999); p != 1 {
		t.Errorf("equal values gave %v", p)
	}
}

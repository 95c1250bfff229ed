package analysis

import (
	"math"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
)

func TestPairedIsMcNemarWithAgrestiAndMinsInterval(t *testing.T) {
	// 12 items up and 3 down of 50: the interval is 9/52 ± 1.96 √(16 − 81/52) / 52, and p is 2 × 576 / 2¹⁵.
	changes := slices.Concat(slices.Repeat([]float64{1}, 12), slices.Repeat([]float64{-1}, 3), make([]float64, 35))
	got := Paired(changes, sample.Tally{})
	for i, pair := range [][2]float64{{got.Value, 0.18}, {got.Low, 0.02983}, {got.High, 0.31632}, {got.RawP, 0.03516}} {
		if math.Abs(pair[0]-pair[1]) > 1e-4 {
			t.Errorf("number %d is %v, want %v", i, pair[0], pair[1])
		}
	}
}

func TestNoItemsGiveNoNumber(t *testing.T) {
	var none sample.Tally
	for _, e := range []Estimate{Share(nil, none), Mean(nil, none, 0, 1), Paired(nil, none)} {
		if d := e.Shown(nil); d.Value.Why != NoItems || d.Low.Defined || e.Tested() {
			t.Errorf("no items give %+v", e)
		}
	}
	if alike := Mean([]float64{1, 1}, none, 0, 1); alike.Value != 1 || !math.IsNaN(alike.Low) {
		t.Errorf("two equal values give %+v", alike)
	}
}

func TestPercentsKeepNoneAndAllForThemselves(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 0.003: "under 1%", 0.667: "67%", 0.997: "over 99%", 1: "100%"} {
		if got := Percent(share); got != want {
			t.Errorf("%v is written %q, want %q", share, got, want)
		}
	}
}

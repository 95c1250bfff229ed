package stats

import (
	"math"
	"testing"
)

func TestVendiCountsDirectionsWhetherVectorsOrDimensionsAreMore(t *testing.T) {
	// Shares of a half, a quarter and a quarter have an entropy of 1.5 bits.
	for _, dimensions := range []int{3, 8, 20} {
		var vectors [][]float32
		for _, axis := range []int{0, 0, 0, 0, 1, 1, 2, 2} {
			vector := make([]float32, dimensions)
			vector[axis] = 1
			vectors = append(vectors, vector)
		}
		if got, want := Vendi(vectors), math.Exp2(1.5); math.Abs(got-want) > 1e-6 {
			t.Errorf("in %d dimensions it is %v, not %v", dimensions, got, want)
		}
	}
}

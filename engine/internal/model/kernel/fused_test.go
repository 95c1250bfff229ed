package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestRowsAreRoundedToTheSameBytesHoweverItIsDone(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const cols = 384
		m := random(5, 40, cols)
		clear(m.Row(0))
		m.Row(1)[7], m.Row(1)[300] = 500, -500
		var rounded Int8Rows
		rounded.Resize(1, cols)
		for i := range m.Rows {
			rounded.SetRow(0, m.Row(i))
			for block, x := range slices.Collect(slices.Chunk(m.Row(i), blockValues)) {
				words := make([]uint32, len(x)/4)
				scale := new(turnedBlock).round(words, x)
				if rounded.scales[block] != scale || !slices.Equal(rounded.words[block*blockWords:][:len(words)], words) {
					t.Fatalf("block %d of row %d differs", block, i)
				}
			}
		}
	})
}

func TestSoftmaxMatchesTheFormula(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, n := range []int{1, 15, 16, 17, 70} {
			var m Matrix
			m.ResizeSpaced(3, n)
			given := random(1, 3, n)
			given.Row(2)[0] = 900
			for i := range m.Rows {
				copy(m.Row(i), given.Row(i))
			}
			Softmax(m, 2)
			for i := range m.Rows {
				want, total := given.Row(i), 0.0
				largest := float64(slices.Max(want))
				for _, x := range want {
					total += math.Exp(2 * (float64(x) - largest))
				}
				for j, x := range want {
					want[j] = float32(math.Exp(2*(float64(x)-largest)) / total)
				}
				near(t, fmt.Sprint("row ", i, " of ", n), m.Row(i), want, 1e-6)
			}
		}
	})
}

func TestGELUMatchesTheFormulaEverywhere(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		var got, want []float32
		for x := -9.0; x < 9; x += 1.0 / 128 {
			got, want = append(got, float32(x)), append(want, float32(x*math.Erfc(-x/math.Sqrt2)/2))
		}
		GELU(got)
		near(t, "GELU", got, want, 1e-6)
	})
}

func TestTranspose(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, cols := range []int{5, 32} {
			m, dst := random(1, 21, cols), random(2, cols, 32)
			Transpose(dst, m)
			for i := range m.Rows {
				for j, x := range m.Row(i) {
					if dst.Row(j)[i] != x {
						t.Fatalf("of %d columns, (%d, %d) is wrong", cols, i, j)
					}
				}
			}
		}
	})
}

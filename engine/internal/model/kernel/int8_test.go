package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func int8Product(w *Weights, a Matrix) Matrix {
	var rounded Int8Rows
	rounded.Resize(a.Rows, a.Cols)
	for i := range a.Rows {
		rounded.SetRow(i, a.Row(i))
	}
	dst := random(3, a.Rows, w.Outputs)
	w.ApplyInt8(dst, &rounded, 0)
	return dst
}

func TestInt8TilesMatchGo(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, inputs := range []int{1, 80, 256, 704} {
			b := random(2, 70, inputs)
			w, plain := filled(nil, b, int8s), new(Weights)
			inGo(func() { plain = filled(nil, b, int8s) })
			if !slices.Equal(w.words, plain.words) {
				t.Fatalf("with %d inputs, Go rounds the weights to other bytes", inputs)
			}
			copy(w.Bias, random(4, 1, 70).Data)
			for _, rows := range []int{1, 2, 3, 4, 5, 6, 8, 12, 27} {
				a, want := random(1, rows, inputs), Matrix{}
				inGo(func() { want = int8Product(w, a) })
				got := int8Product(w, a)
				near(t, fmt.Sprint(rows, " rows of ", inputs), got.Data, want.Data, 1e-5)
				near(t, "the last row alone", int8Product(w, a.View(rows-1, 0, 1, inputs)).Row(0), got.Row(rows-1), 0)
			}
		}
	})
}

// Rounding a block with one scale would lose all its other values to an outlier, were it not turned first.
func TestInt8ProductsErrLittleBesideOutliers(t *testing.T) {
	a, b := random(1, 9, 576), random(2, 64, 576)
	for i := range a.Rows {
		a.Row(i)[60*i] = 300
		for j := range b.Rows {
			b.Row(j)[60*i] = 0
		}
	}
	got := int8Product(filled(nil, b, int8s), a)
	want := random(3, 9, 64)
	exactProduct(want, a, b, make([]float32, 64))
	Axpy(-1, want.Data, got.Data)
	if share := length(got.Data) / length(want.Data); !(share < 0.15) {
		t.Errorf("the error is %.3f of the product", share)
	}
}

// A single value becomes a block of equal ones, which gives the largest sums that there can be.
func TestInt8SumsNeverSaturate(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		m := Dense(make([]float32, 4*blockValues), 4, blockValues)
		m.Row(1)[0], m.Row(2)[0], m.Row(3)[1] = 1, -1, 1
		got := int8Product(filled(nil, m, int8s), m)
		want := random(3, 4, 4)
		exactProduct(want, m, m, make([]float32, 4))
		near(t, "product", got.Data, want.Data, 0.02)
		// So does a row with itself, whatever its values.
		m = random(1, 64, blockValues)
		w := filled(nil, m, int8s)
		inGo(func() { want = int8Product(w, m) })
		near(t, "rows with themselves", int8Product(w, m).Data, want.Data, 1e-5)
	})
}

func TestInt8ProductsPassOnWhatIsNotANumber(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		a, b := random(1, 2, 64), random(2, 2, 64)
		a.Row(0)[5], b.Row(0)[9] = float32(math.NaN()), float32(math.NaN())
		got := int8Product(filled(nil, b, int8s), a)
		if !math.IsNaN(float64(got.Row(0)[1])) || !math.IsNaN(float64(got.Row(1)[0])) {
			t.Errorf("got %v and %v", got.Row(0), got.Row(1))
		}
	})
}

// BenchmarkLayer streams more weights than the caches hold, in the shapes of a model of 1.7 billion.
func BenchmarkLayer(b *testing.B) {
	const size = 192 << 20
	defer func(before instructions) { active = before }(active)
	for f, formatName := range map[format]string{bfloat16s: "bfloat16", int8s: "int8"} {
		for _, inputs := range []int{2048, 8192} {
			var arena Arena
			w := newWeights(&arena, size/inputs/2, inputs, f)
			clear(w.words)
			for _, active = range supported()[:len(supported())-1] {
				for _, rows := range []int{6, 16, 40, 72, 192} {
					b.Run(fmt.Sprintf("%s/%s/%dx%d", Name(), formatName, rows, inputs), func(b *testing.B) {
						streamLayer(b, w, rows)
						b.ReportMetric(float64(size*rows*b.N)/float64(b.Elapsed().Nanoseconds()), "Gop/s")
					})
				}
			}
			arena.Free()
		}
	}
}

func streamLayer(b *testing.B, w *Weights, rows int) {
	var a, dst Matrix
	var rounded Int8Rows
	a.ResizeSpaced(rows, w.Inputs)
	dst.ResizeSpaced(rows, 2*Panel)
	rounded.Resize(rows, w.Inputs)
	for b.Loop() {
		for first := 0; first < w.Outputs; first += dst.Cols {
			if w.format == int8s {
				w.ApplyInt8(dst, &rounded, first)
			} else {
				w.ApplyFrom(dst, a, first)
			}
		}
	}
}

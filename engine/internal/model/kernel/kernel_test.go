package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet runs a test with every set of kernels that the processor has.
func eachSet(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer func(before instructions) { active = before }(active)
	for _, active = range supported() {
		t.Run(Name(), test)
	}
}

func inGo(f func()) {
	defer func(before instructions) { active = before }(active)
	active = plainGo
	f()
}

// random returns a matrix with gaps between its rows, whose values are exact in bfloat16.
func random(seed uint64, rows, cols int) Matrix {
	r := rand.New(rand.NewPCG(seed, 1))
	m := Matrix{Data: make([]float32, rows*(cols+3)), Rows: rows, Cols: cols, Stride: cols + 3}
	for i := range m.Data {
		m.Data[i] = math.Float32frombits(math.Float32bits(float32(r.NormFloat64())) &^ 0xffff)
	}
	return m
}

func near(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("%s: value %d is %g, want %g", what, i, got[i], want[i])
		}
	}
}

// exactProduct overwrites only dst's own elements, so comparing all of Data checks the gaps too.
func exactProduct(dst, a, b Matrix, bias []float32) {
	for i := range a.Rows {
		for j := range b.Rows {
			sum := float64(bias[j])
			for k, x := range a.Row(i) {
				sum += float64(x) * float64(b.Row(j)[k])
			}
			dst.Row(i)[j] = float32(sum)
		}
	}
}

func filled(arena *Arena, b Matrix, f format) *Weights {
	w := newWeights(arena, b.Rows, b.Cols, f)
	if f != bfloat16s {
		w.SetRows(0, b)
		return w
	}
	for first := 0; first < b.Rows; first += Panel {
		rows := make([]uint16, Panel*b.Cols)
		for j := range min(Panel, b.Rows-first) {
			for k, x := range b.Row(first + j) {
				rows[j*b.Cols+k] = uint16(math.Float32bits(x) >> 16)
			}
		}
		w.SetBFloat16Rows(first, rows)
	}
	return w
}

func TestMulTMatchesFloat64(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, s := range [][3]int{
			{0, 3, 2},
			{3, 0, 2},
			{2, 3, 0},
			{1, 1, 1},
			{5, 33, 7},
			{23, 161, 50},
			{13, 32, 1},
			{30, 5, 6000},
		} {
			a, b := random(1, s[0], s[2]), random(2, s[1], s[2])
			got, want := random(3, s[0], s[1]), random(3, s[0], s[1])
			MulT(got, a, b)
			exactProduct(want, a, b, make([]float32, s[1]))
			near(t, fmt.Sprint(s), got.Data, want.Data, 1e-5+float64(s[2])*1e-7)
		}
	})
}

func TestEveryTileMatchesGo(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		var arena Arena
		defer arena.Free()
		for f, tolerance := range map[format]float64{float32s: 1e-5, bfloat16s: 1e-5, int16s: 5e-3} {
			b := random(2, 70, 48)
			w := filled(&arena, b, f)
			copy(w.Bias, random(4, 1, 70).Data)
			for rows := 1; rows <= 25; rows++ {
				a := random(1, rows, 48)
				got := random(3, rows, 70)
				plain := random(3, rows, 70)
				exact := random(3, rows, 70)
				w.Apply(got, a)
				inGo(func() { w.Apply(plain, a) })
				exactProduct(exact, a, b, w.Bias)
				near(t, fmt.Sprint("against Go, format ", f, " rows ", rows), got.Data, plain.Data, max(1e-5, tolerance/5))
				near(t, fmt.Sprint("against float64, format ", f, " rows ", rows), got.Data, exact.Data, tolerance)
			}
		}
	})
}

func TestARowDoesNotDependOnItsBatch(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		a, b := random(1, 29, 64), random(2, 300, 64)
		for _, f := range []format{float32s, bfloat16s, int16s} {
			w := filled(nil, b, f)
			all := random(3, 29, 300)
			one := random(3, 1, 300)
			w.Apply(all, a)
			for i := range a.Rows {
				w.Apply(one, a.View(i, 0, 1, 64))
				near(t, "alone", one.Row(0), all.Row(i), 0)
			}
		}
	})
}

func TestQuantizedSumsCannotOverflow(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		m := random(1, 4, longestQuantized)
		clear(m.Row(0))
		clear(m.Row(1))
		m.Row(1)[7] = -3e4
		for i := range m.Row(2) {
			m.Row(2)[i] = 1
		}
		got := random(2, 4, 4)
		filled(nil, m, int16s).Apply(got, m)
		for i := range m.Rows {
			near(t, "a row with itself", got.Row(i)[i:], []float32{Dot(m.Row(i), m.Row(i))}, 5e-3)
		}
	})
}

func TestMulMatchesGo(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		a := random(1, 7, 40)
		b := random(2, 40, 64)
		got := random(3, 7, 64)
		want := random(3, 7, 64)
		Mul(got, a, b)
		inGo(func() { Mul(want, a, b) })
		near(t, "against Go", got.Data, want.Data, 1e-5)
	})
}

func TestWrongShapesPanicBeforeTheAssemblyRuns(t *testing.T) {
	short := Matrix{Data: make([]float32, 10), Rows: 4, Cols: 4, Stride: 4}
	for name, f := range map[string]func(){
		"inner sizes differ": func() { MulT(random(1, 2, 2), random(1, 2, 3), random(1, 2, 4)) },
		"too little memory":  func() { MulT(random(1, 4, 2), short, random(1, 2, 4)) },
		"part of a panel":    func() { Mul(random(1, 2, 8), random(1, 2, 3), random(1, 3, 8)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			f()
		})
	}
}

func TestVectorKernelsMatchGo(t *testing.T) {
	operations := map[string]func(x, y []float32) float32{
		"Dot": func(x, y []float32) float32 { return Dot(y, y[:len(x)]) + Dot(x, y)/100 },
		"Axpy": func(x, y []float32) float32 {
			Axpy(0.5, x, y)
			return 0
		},
		"Scale": func(x, y []float32) float32 {
			Scale(x, x, y, 3)
			return 0
		},
		"Max": func(x, _ []float32) float32 { return Max(x) },
		"Exp": func(x, _ []float32) float32 { return Exp(x, 1, 0.5) },
		"SwiGLU": func(x, y []float32) float32 {
			SwiGLU(y, x, y)
			return 0
		},
		"GELU": func(x, _ []float32) float32 {
			GELU(x)
			return 0
		},
		"ExpScores": func(x, _ []float32) float32 {
			return ExpScores(append(slices.Clone(x), make([]float32, lanes)...), len(x), 0.125)
		},
	}
	eachSet(t, func(t *testing.T) {
		for name, operation := range operations {
			for _, n := range []int{1, 15, 16, 17, 48, 64, 80, 385} {
				for _, spread := range []float32{1, 4, 128} {
					got, want := random(5, 2, n), random(5, 2, n)
					for i := range n {
						got.Data[i] *= spread
						want.Data[i] *= spread
					}
					var plain float32
					result := operation(got.Row(0), got.Row(1))
					inGo(func() { plain = operation(want.Row(0), want.Row(1)) })
					near(t, fmt.Sprint(name, n), append(got.Data, result), append(want.Data, plain), 3e-6)
				}
			}
		}
	})
}

func BenchmarkProduct(b *testing.B) {
	defer func(before instructions) { active = before }(active)
	for _, active = range supported() {
		for f, name := range []string{"float32", "bfloat16", "int16"} {
			for _, s := range [][3]int{{60, 2560, 960}, {240, 1536, 384}} {
				b.Run(fmt.Sprintf("%s/%s/%dx%dx%d", Name(), name, s[0], s[1], s[2]), func(b *testing.B) {
					w := filled(nil, random(1, s[1], s[2]), format(f))
					a := random(2, s[0], s[2])
					var dst Matrix
					dst.Resize(s[0], s[1])
					for b.Loop() {
						w.Apply(dst, a)
					}
					b.ReportMetric(2*float64(s[0]*s[1]*s[2]*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
				})
			}
		}
	}
}

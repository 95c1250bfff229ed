package kernel

import "math"

// The kernels here do in registers what several vector kernels would do through memory.
// Each reports whether it served; where it does not, the caller composes the vector kernels.

func roundBlockFused(words []uint32, x []float32) (scale float32, ok bool) {
	if active < avx512 || len(x) != blockValues && len(x) != blockValues/2 {
		return 0, false
	}
	return roundBlockAVX512(&words[:len(x)/4][0], &x[0], len(x), &roundingTable), true
}

func softmaxFused(m Matrix, scale float32) bool {
	if active < avx512 {
		return false
	}
	softmaxAVX512(&m.Data[0], m.Rows, m.Cols, 4*m.Stride, scale*math.Log2E, &powersOfTwo)
	return true
}

// geluFused takes a positive multiple of 16 values.
func geluFused(x []float32) bool {
	if active < avx512 {
		return false
	}
	geluAVX512(&x[0], len(x), &geluTable)
	return true
}

// transposeFused returns how many of m's rows it has written to the columns of dst.
func transposeFused(dst, m Matrix) (rows int) {
	if active < avx2 || m.Cols == 0 || m.Cols%4 != 0 {
		return 0
	}
	for ; rows+8 <= m.Rows; rows += 8 {
		transposeEightAVX2(&dst.Data[rows], &m.Data[rows*m.Stride], m.Cols, 4*dst.Stride, 4*m.Stride)
	}
	return rows
}

type roundingConstants struct {
	// signs has, for each of the butterflies within a vector, −1 in the lanes that get a difference.
	signs [4][lanes]float32
	// weave picks from two vectors by turns: from their low halves, and from their high ones.
	weave                             [2][lanes]int32
	smallest, peak, run, one, rounder float32
}

var roundingTable = func() roundingConstants {
	c := roundingConstants{smallest: tiny, peak: math.MaxInt8, run: inputRunLength, one: 1, rounder: 3<<22 + inputZero}
	for lane := range lanes {
		for bit := range c.signs {
			c.signs[bit][lane] = float32(1 - 2*(lane>>bit&1))
		}
		for half := range c.weave {
			c.weave[half][lane] = int32(half*lanes/2 + lane/2 + lane%2*lanes)
		}
	}
	return c
}()

// powersOfTwo has the Taylor series of 2ˣ from its first term, and then the least exponent that is used.
var powersOfTwo = func() (series [8]float32) {
	term := 1.0
	for i := range 7 {
		series[i] = float32(term)
		term *= math.Ln2 / float64(i+1)
	}
	series[7] = -100
	return series
}()

// geluConstants serve GELU(x) = max(x, 0) − a·Φ(−a), with a = |x|.
// The last term is a Taylor series about the nearest of 16 points, and is good to 1e-6.
type geluConstants struct {
	series                          [6][lanes]float32
	largest, perStep, step, rounder float32
}

var geluTable = func() geluConstants {
	const step = 0.375
	c := geluConstants{largest: 15.4 * step, perStep: 1 / step, step: step, rounder: 3 << 22}
	for point := range lanes {
		a := step * float64(point)
		square, tail := a*a, math.Erfc(a/math.Sqrt2)/2
		density := math.Exp(-square/2) / math.Sqrt(2*math.Pi)
		for power, coefficient := range []float64{
			a * tail,
			tail - a*density,
			(square - 2) * density / 2,
			(4 - square) * a * density / 6,
			(square*square - 7*square + 4) * density / 24,
			(11*square - square*square - 18) * a * density / 120,
		} {
			c.series[power][point] = float32(coefficient)
		}
	}
	return c
}()

//go:noescape
func roundBlockAVX512(words *uint32, x *float32, n int, c *roundingConstants) float32

//go:noescape
func softmaxAVX512(x *float32, rows, n, stride int, scale float32, series *[8]float32)

//go:noescape
func geluAVX512(x *float32, n int, c *geluConstants)

//go:noescape
func transposeEightAVX2(dst, x *float32, cols, dstStride, stride int)

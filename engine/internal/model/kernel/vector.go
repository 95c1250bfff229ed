package kernel

import "math"

// lanes is the multiple of values that the assembly takes. Go does the rest.
const lanes = 16

// vectorJob holds the arguments of any vector kernel, for n values.
type vectorJob struct {
	x, y, z     *float32
	n, passes   int
	alpha, beta float32
	result      float32
}

type vectorOp uint8

const (
	opDot vectorOp = iota
	opAxpy
	opScale
	opMax
	opExp
	opSwiGLU
	opGELU
	opButterflies
	opPeak
	opRoundBytes
)

// bulk is how many of n values the assembly takes.
func bulk(n int) int {
	if active == plainGo {
		return 0
	}
	return n &^ (lanes - 1)
}

// Dot returns the dot product of x and the first len(x) values of y.
func Dot(x, y []float32) float32 {
	y = y[:len(x)]
	job := vectorJob{n: bulk(len(x))}
	if job.n > 0 {
		job.x, job.y = &x[0], &y[0]
		job.run(opDot)
	}
	sum := job.result
	for i := job.n; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// Axpy adds alpha·x to y.
func Axpy(alpha float32, x, y []float32) {
	y = y[:len(x)]
	n := bulk(len(x))
	if n > 0 {
		(&vectorJob{x: &x[0], y: &y[0], n: n, alpha: alpha}).run(opAxpy)
	}
	for i := n; i < len(x); i++ {
		y[i] += alpha * x[i]
	}
}

// Scale sets dst[i] to alpha·x[i]·gain[i]. dst may be x.
func Scale(dst, x, gain []float32, alpha float32) {
	dst, gain = dst[:len(x)], gain[:len(x)]
	n := bulk(len(x))
	if n > 0 {
		(&vectorJob{x: &x[0], y: &gain[0], z: &dst[0], n: n, alpha: alpha}).run(opScale)
	}
	for i := n; i < len(x); i++ {
		dst[i] = alpha * x[i] * gain[i]
	}
}

// Max returns the largest of x, which must not be empty.
func Max(x []float32) float32 {
	job := vectorJob{x: &x[0], n: bulk(len(x)), result: x[0]}
	if job.n > 0 {
		job.run(opMax)
	}
	largest := job.result
	for _, v := range x[job.n:] {
		if v > largest {
			largest = v
		}
	}
	return largest
}

// expLimit bounds the argument of exp, so that results are neither infinite nor denormal.
const expLimit = 80

func exp(x float32) float32 { return float32(math.Exp(float64(min(max(x, -expLimit), expLimit)))) }

// Exp replaces each value by exp((value − shift)·scale), and returns their sum.
// With the largest value as the shift, that is a softmax but for the division.
// Arguments are clamped to ±80.
func Exp(x []float32, shift, scale float32) float32 {
	job := vectorJob{n: bulk(len(x)), alpha: scale, beta: shift}
	if job.n > 0 {
		job.x = &x[0]
		job.run(opExp)
	}
	sum := float64(job.result)
	for i := job.n; i < len(x); i++ {
		x[i] = exp((x[i] - shift) * scale)
		sum += float64(x[i])
	}
	return float32(sum)
}

// ExpScores is [Exp] of the first n values of row, shifted by their largest. It may overwrite
// the values up to the next multiple of 16, which row must have room for.
func ExpScores(row []float32, n int, scale float32) float32 {
	row = row[:ceilDiv(n, lanes)*lanes]
	for i := n; i < len(row); i++ {
		row[i] = -math.MaxFloat32
	}
	return Exp(row, Max(row), scale)
}

// Softmax replaces each row by the softmax of its values times a positive scale.
// The rows must have the room that [ExpScores] needs.
func Softmax(m Matrix, scale float32) {
	m.require(m.Rows, m.Cols)
	if m.Rows == 0 || m.Cols == 0 || softmaxFused(m, scale) {
		return
	}
	for i := range m.Rows {
		row := m.Row(i)[:ceilDiv(m.Cols, lanes)*lanes]
		divide(row, ExpScores(row, m.Cols, scale))
	}
}

// SwiGLU sets dst[i] to SiLU(gate[i])·up[i].
func SwiGLU(dst, gate, up []float32) {
	dst, up = dst[:len(gate)], up[:len(gate)]
	n := bulk(len(gate))
	if n > 0 {
		(&vectorJob{x: &gate[0], y: &up[0], z: &dst[0], n: n}).run(opSwiGLU)
	}
	for i := n; i < len(gate); i++ {
		dst[i] = gate[i] / (1 + exp(-gate[i])) * up[i]
	}
}

// GELU replaces each value v by v·Φ(v), with Φ the normal distribution function.
func GELU(x []float32) {
	n := bulk(len(x))
	if n > 0 && !geluFused(x[:n]) {
		(&vectorJob{x: &x[0], n: n}).run(opGELU)
	}
	for i := n; i < len(x); i++ {
		x[i] *= float32(math.Erfc(-float64(x[i])/math.Sqrt2) / 2)
	}
}

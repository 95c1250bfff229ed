package kernel

import (
	"sync"
	"unsafe"
)

var spareWeights = sync.Pool{New: func() any { return new(Weights) }}

// MulT sets dst to a·bᵀ: dst[i][j] is the dot product of row i of a and row j of b. It runs on the
// calling goroutine. To multiply by the same b again and again, [Pack] it once.
func MulT(dst, a, b Matrix) {
	dst.require(a.Rows, b.Rows)
	if a.Rows == 0 {
		return
	}
	w := spareWeights.Get().(*Weights)
	defer spareWeights.Put(w)
	const cols = 4 * Panel
	for from := 0; from < b.Rows; from += cols {
		n := min(cols, b.Rows-from)
		w.Repack(b.View(from, 0, n, b.Cols))
		w.Apply(dst.View(0, from, a.Rows, n), a)
	}
}

// Mul sets dst to a·b, with b read in place. The columns of b must be a multiple of [Panel].
// It suits the small products of attention, and runs on the calling goroutine.
func Mul(dst, a, b Matrix) {
	a.require(dst.Rows, b.Rows)
	b.require(a.Cols, dst.Cols/Panel*Panel)
	dst.require(a.Rows, b.Cols)
	if a.Rows == 0 || a.Cols == 0 {
		panic("kernel: empty product")
	}
	for col := 0; col < b.Cols; col += Panel {
		t := tile{
			a: unsafe.Pointer(&a.Data[0]), aStride: 4 * a.Stride,
			b: unsafe.Pointer(&b.Data[col]), bStride: 4 * b.Stride,
			c: unsafe.Pointer(&dst.Data[col]), cStride: 4 * dst.Stride,
			start: unsafe.Pointer(&zeros), steps: a.Cols,
		}
		t.ahead, t.aheadStep = uintptr(t.b)+uintptr(8*t.bStride), t.bStride
		t.sweep(a.Rows)
	}
}

// Transpose writes the rows of m to the first columns of dst.
func Transpose(dst, m Matrix) {
	m.require(m.Rows, m.Cols)
	dst.require(m.Cols, max(dst.Cols, m.Rows))
	i := transposeFused(dst, m)
	for ; i+4 <= m.Rows; i += 4 {
		a, b, c, d := m.Row(i), m.Row(i + 1)[:m.Cols], m.Row(i + 2)[:m.Cols], m.Row(i + 3)[:m.Cols]
		for j := range m.Cols {
			to := (*[4]float32)(dst.Data[j*dst.Stride+i:])
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < m.Rows; i++ {
		for j, x := range m.Row(i) {
			dst.Data[j*dst.Stride+i] = x
		}
	}
}

// Package kernel holds the matrix products, attention and the vector operations that the built-in
// models and the statistics spend their time in, for AVX-512, AVX2, NEON and plain Go.
//
// Each element of a product is one chain of multiply-adds in the order of the inner index.
// So it does not depend on the number of cores, nor on the other rows and columns of the product.
package kernel

// instructions names a set of kernels. Later ones are faster, and imply the earlier ones of their family.
type instructions uint8

const (
	plainGo instructions = iota
	neon
	neonDot
	avx2
	avx512
	vnni
)

// active is the set in use. Only tests change it.
var active = supported()[0]

// Name says which instructions the kernels use on this processor.
func Name() string {
	return [...]string{
		plainGo: "plain Go", neon: "NEON", neonDot: "NEON with dot products",
		avx2: "AVX2", avx512: "AVX-512", vnni: "AVX-512 with VNNI",
	}[active]
}

// Matrix is a view of float32 values, a row after another. Rows start Stride values apart.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Dense views data as rows × cols values with no gap between rows.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// Resize gives m a new shape, reusing its memory if that is large enough. Its values are then arbitrary.
func (m *Matrix) Resize(rows, cols int) {
	if cap(m.Data) < rows*cols {
		m.Data = aligned[float32](rows * cols)
	}
	*m = Dense(m.Data, rows, cols)
}

// ResizeSpaced is [Matrix.Resize] with a gap after each row. Rows that lie a power of two apart
// would compete for the same few places in the processor's caches.
func (m *Matrix) ResizeSpaced(rows, cols int) {
	m.Resize(rows, ceilDiv(cols, lanes)*lanes|lanes)
	m.Cols = cols
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride : i*m.Stride+m.Cols]
}

// View returns the rows × cols block whose first element is at (row, col).
func (m Matrix) View(row, col, rows, cols int) Matrix {
	if row+rows > m.Rows || col+cols > m.Cols {
		panic("kernel: view outside its matrix")
	}
	return Matrix{Data: m.Data[row*m.Stride+col:], Rows: rows, Cols: cols, Stride: m.Stride}
}

// require panics unless m has this shape and the memory for it: assembly checks no bounds.
func (m Matrix) require(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || m.Stride < cols || rows > 0 && len(m.Data) < (rows-1)*m.Stride+cols {
		panic("kernel: matrix of the wrong shape")
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

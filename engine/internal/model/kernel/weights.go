package kernel

import (
	"math"
	"unsafe"
)

// Weights is a matrix W and a bias, packed for computing a·Wᵀ + bias.
// Once filled, it may be used from many goroutines.
type Weights struct {
	// Outputs and Inputs are the rows and columns of W.
	Outputs, Inputs int
	// Bias has an entry for each output, and starts as zeros.
	Bias []float32

	format format
	words  []uint32
	scales []float32
}

// NewWeights returns zero weights that are kept as float32.
func NewWeights(arena *Arena, outputs, inputs int) *Weights {
	return newWeights(arena, outputs, inputs, float32s)
}

// NewBFloat16Weights returns zero weights that are kept as bfloat16 and widened, exactly, in the kernel.
func NewBFloat16Weights(arena *Arena, outputs, inputs int) *Weights {
	return newWeights(arena, outputs, inputs, bfloat16s)
}

func newWeights(arena *Arena, outputs, inputs int, f format) *Weights {
	w := &Weights{Outputs: outputs, Inputs: inputs, format: f}
	panels := ceilDiv(outputs, Panel)
	w.words = allocate[uint32](arena, panels*w.panelWords())
	w.Bias = aligned[float32](panels * Panel)[:outputs]
	if f == int16s {
		w.scales = aligned[float32](panels * Panel)
	}
	return w
}

// Pack copies b, whose rows are the outputs, into the form that the kernels read.
func Pack(b Matrix) *Weights {
	w := new(Weights)
	w.Repack(b)
	return w
}

// Repack is [Pack] into w, reusing its memory.
func (w *Weights) Repack(b Matrix) {
	padded := ceilDiv(b.Rows, Panel) * Panel
	if cap(w.words) < padded*b.Cols || cap(w.Bias) < padded {
		*w = *NewWeights(nil, b.Rows, b.Cols)
	}
	*w = Weights{Outputs: b.Rows, Inputs: b.Cols, words: w.words[:padded*b.Cols], Bias: w.Bias[:b.Rows]}
	clear(w.Bias)
	w.SetRows(0, b)
}

func (w *Weights) steps() int {
	switch w.format {
	case int16s:
		return w.Inputs / 2
	case int8s:
		return paddedInputs(w.Inputs) / 4
	}
	return w.Inputs
}

func (w *Weights) panelWords() int {
	words := w.steps() * w.format.wordsPerStep()
	if w.format == int8s {
		words += ceilDiv(w.Inputs, blockValues) * headerWords
	}
	return words
}

// column returns the words from the first weight of an output to the end of its panel.
func (w *Weights) column(output int) []uint32 {
	size := w.panelWords()
	return w.words[output/Panel*size:][:size][output%w.format.wordsPerStep():]
}

// SetRows stores rows as the outputs from first on. Goroutines may fill different panels at once.
// Weights kept as bfloat16 are filled with [Weights.SetBFloat16Rows] instead.
func (w *Weights) SetRows(first int, rows Matrix) {
	rows.require(min(rows.Rows, w.Outputs-first), w.Inputs)
	if w.Inputs == 0 {
		return
	}
	for i := 0; i < rows.Rows; {
		column := w.column(first + i)
		switch {
		case w.format == bfloat16s:
			panic("kernel: float32 rows for bfloat16 weights")
		case w.format == int16s:
			w.scales[first+i] = quantizeWeights(column, rows.Row(i))
			i++
		case w.format == int8s:
			w.setInt8Row(first+i, rows.Row(i))
			i++
		case (first+i)%4 == 0 && i+4 <= rows.Rows:
			interleave(column, rows.Row(i), rows.Row(i+1), rows.Row(i+2), rows.Row(i+3))
			i += 4
		default:
			for step, x := range rows.Row(i) {
				column[step*Panel] = math.Float32bits(x)
			}
			i++
		}
	}
}

func interleave(column []uint32, a, b, c, d []float32) {
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	for step := range a {
		to := (*[4]uint32)(column[step*Panel:])
		to[0], to[1] = math.Float32bits(a[step]), math.Float32bits(b[step])
		to[2], to[3] = math.Float32bits(c[step]), math.Float32bits(d[step])
	}
}

// SetBFloat16Rows stores a whole panel, the [Panel] outputs from first on, given row after row.
func (w *Weights) SetBFloat16Rows(first int, rows []uint16) {
	const half = Panel / 2
	n := w.Inputs
	if w.format != bfloat16s || first%Panel != 0 || len(rows) != Panel*n {
		panic("kernel: not a panel of bfloat16 weights")
	}
	for j := 0; j < half; j += 2 {
		column := w.column(first + j)
		a, b, c, d := rows[j*n:][:n], rows[(j+half)*n:][:n], rows[(j+1)*n:][:n], rows[(j+1+half)*n:][:n]
		for step := range a {
			to := (*[2]uint32)(column[step*half:])
			to[0], to[1] = uint32(a[step])|uint32(b[step])<<16, uint32(c[step])|uint32(d[step])<<16
		}
	}
}

// Apply sets dst to a·Wᵀ + bias, on the calling goroutine.
func (w *Weights) Apply(dst, a Matrix) {
	dst.require(a.Rows, w.Outputs)
	if w.format == int16s {
		w.applyQuantized(dst, a)
		return
	}
	w.ApplyFrom(dst, a, 0)
}

// ApplyFrom is [Weights.Apply] for the dst.Cols outputs from first on, which is a multiple of [Panel].
// Callers share a product among cores with it. It does not take quantised weights.
func (w *Weights) ApplyFrom(dst, a Matrix, first int) {
	a.require(dst.Rows, w.Inputs)
	dst.require(a.Rows, min(dst.Cols, w.Outputs-first))
	if first%Panel != 0 || w.format >= int16s {
		panic("kernel: these outputs cannot be computed apart")
	}
	if w.Inputs == 0 {
		for i := range dst.Rows {
			copy(dst.Row(i), w.Bias[first:])
		}
		return
	}
	// A block of rows stays in the second-level cache while the panels stream past it.
	const blockBytes = 640 << 10
	blocks := max(1, ceilDiv(4*a.Rows*a.Cols, blockBytes))
	height := ceilDiv(ceilDiv(a.Rows, blocks), 12) * 12
	for row := 0; row < a.Rows; row += height {
		left := tile{a: unsafe.Pointer(&a.Data[row*a.Stride]), aStride: 4 * a.Stride}
		w.multiply(dst.View(row, 0, min(height, a.Rows-row), dst.Cols), left, first)
	}
}

// multiply fills dst from the rows that left points to, a panel at a time.
func (w *Weights) multiply(dst Matrix, left tile, first int) {
	size := w.panelWords()
	left.format, left.steps, left.bStride = w.format, w.steps(), 4*w.format.wordsPerStep()
	// The tiles of a panel share the work of prefetching the next.
	left.aheadStep = min(cacheLine, ceilDiv(left.bStride, tileCount(dst.Rows)))
	for col := 0; col < dst.Cols; col += Panel {
		t := left
		t.b, t.start = unsafe.Pointer(&w.words[(first+col)/Panel*size]), unsafe.Pointer(&w.Bias[first+col])
		t.ahead = uintptr(t.b) + uintptr(4*size)
		if w.format == int16s {
			t.colScales = unsafe.Pointer(&w.scales[first+col])
		}
		if dst.Cols-col < Panel {
			t.sweepNarrow(dst.View(0, col, dst.Rows, dst.Cols-col))
			return
		}
		t.c, t.cStride = unsafe.Pointer(&dst.Data[col]), 4*dst.Stride
		t.sweep(dst.Rows)
	}
}

// sweepNarrow computes a last panel that dst has too few columns for, by way of a buffer.
func (t *tile) sweepNarrow(dst Matrix) {
	var buffer [12][Panel]float32
	for row := 0; row < dst.Rows; row += len(buffer) {
		part := *t
		part.a, part.c, part.cStride = unsafe.Add(t.a, row*t.aStride), unsafe.Pointer(&buffer), 4*Panel
		if t.format == int16s {
			part.rowScales = unsafe.Add(t.rowScales, 4*row)
		}
		rows := min(len(buffer), dst.Rows-row)
		part.sweep(rows)
		for i := range rows {
			copy(dst.Row(row+i), buffer[i][:])
		}
	}
}

package kernel

import (
	"math"
	"sync"
	"unsafe"
)

// An 8-bit product cuts its inner index into blocks. Each block of either factor is first turned by a
// Hadamard matrix, which leaves the product as it is but spreads an outlying value over the whole
// block. It is then rounded to bytes, with a scale of its own. The sums within a block are exact.
const (
	blockValues = 256
	blockWords  = blockValues / 4
	// A last block is padded with zeros to a multiple of shortestBlock.
	shortestBlock = 64
	// In a panel, a block's steps follow its columns' scales and the sums that cancel inputZero.
	headerWords = 2 * Panel
	blockSize   = headerWords + blockWords*Panel
	// inputZero is the byte for an input of 0 on x86, which multiplies unsigned by signed bytes.
	inputZero = 128
)

// Without VNNI, x86 adds up a run of steps in 16 bits, with one sum for the low halves of the words and one for the
// high. The values of such a sum are scaled to these lengths at most, and rounding adds no more than 2.
// By the Cauchy–Schwarz inequality the sum then fits, whatever the values.
const (
	runSteps        = 8
	runValues       = 4 * runSteps
	inputRunLength  = 202
	weightRunLength = 158
)

// Int8Layout changes whenever the memory of [Int8Weights] would, for the same rows.
const Int8Layout = 2

// Int8Weights views memory as weights for [Weights.ApplyInt8]. It has [Int8PanelBytes] for each panel,
// and either starts as zeros or holds what [Weights.SetRows] once wrote.
func Int8Weights(memory []byte, outputs, inputs int) *Weights {
	panels := ceilDiv(outputs, Panel)
	memory = memory[:panels*Int8PanelBytes(inputs)]
	return &Weights{
		Outputs: outputs, Inputs: inputs, Bias: aligned[float32](panels * Panel)[:outputs],
		format: int8s, words: unsafe.Slice((*uint32)(unsafe.Pointer(&memory[0])), len(memory)/4),
	}
}

// Int8PanelBytes is the size of a panel of 8-bit weights.
func Int8PanelBytes(inputs int) int {
	return 4 * (&Weights{Inputs: inputs, format: int8s}).panelWords()
}

func paddedInputs(inputs int) int { return ceilDiv(inputs, shortestBlock) * shortestBlock }

// turnedBlock is working space for one block.
type turnedBlock struct {
	memory        [2*blockValues + cacheLine/4]float32
	values, spare []float32
	words         [blockWords]uint32
}

var spareBlocks = sync.Pool{New: func() any { return new(turnedBlock) }}

// turn takes the first block of x, and returns the factor by which a product of two such blocks has grown.
func (b *turnedBlock) turn(x []float32) float32 {
	x = x[:min(len(x), blockValues)]
	n, passes := paddedInputs(len(x)), 6
	if n == blockValues {
		passes = 8
	}
	memory := b.memory[-uintptr(unsafe.Pointer(&b.memory))%cacheLine/4:]
	b.values, b.spare = memory[:n], memory[blockValues:][:n]
	clear(b.values[copy(b.values, x):])
	butterflies(b.values, b.spare, passes)
	return float32(int(1) << passes)
}

// longestRun is the greatest length of the values that share a 16-bit sum.
func (b *turnedBlock) longestRun() float32 {
	var longest float32
	for rest := b.values; len(rest) >= runValues; rest = rest[runValues:] {
		var s0, s1, s2, s3 float32
		for i, run := 0, (*[runValues]float32)(rest); i < runValues-3; i += 4 {
			// The conversions keep processors that fuse a product and a sum from rounding otherwise.
			s0, s1 = s0+float32(run[i]*run[i]), s1+float32(run[i+1]*run[i+1])
			s2, s3 = s2+float32(run[i+2]*run[i+2]), s3+float32(run[i+3]*run[i+3])
		}
		longest = max(longest, s0+s1, s2+s3)
	}
	return float32(math.Sqrt(float64(longest)))
}

// setInt8Row stores one output's weights.
func (w *Weights) setInt8Row(output int, row []float32) {
	b := spareBlocks.Get().(*turnedBlock)
	defer spareBlocks.Put(b)
	column := w.column(output)
	for from := 0; from < len(row); from += blockValues {
		growth := b.turn(row[from:])
		// AVX2 adds neighbouring products in 16 bits, so the sum of two neighbours must fit in a byte too.
		butterflies(b.values, b.spare, 1)
		unit := max(max(peak(b.values), peak(b.spare[:len(b.spare)/2]), tiny)/math.MaxInt8, b.longestRun()/weightRunLength)
		steps := b.words[:len(b.values)/4]
		roundBytes(steps, b.values, 1/unit, inputZero)
		block := column[from/blockValues*blockSize:]
		// The halves of pairs add up the even and the odd bytes.
		var pairs uint32
		for step, word := range steps {
			block[headerWords+step*Panel] = word ^ 0x80808080
			pairs += word&0x00ff00ff + word>>8&0x00ff00ff
		}
		sum := int(pairs&0xffff+pairs>>16) - inputZero*len(b.values)
		block[0], block[Panel] = math.Float32bits(unit/growth), uint32(-inputZero*sum)
	}
}

// Int8Rows is the left factor of 8-bit products. It is rounded once, for any number of them.
type Int8Rows struct {
	rows, cols int
	// Both have a block of all the rows, and then the next block.
	words  []uint32
	scales []float32
}

// Resize gives r a new shape, reusing its memory if that is large enough. Every row must then be set.
func (r *Int8Rows) Resize(rows, cols int) {
	r.rows, r.cols = rows, cols
	if blocks := rows * ceilDiv(cols, blockValues); len(r.scales) < blocks {
		r.words, r.scales = aligned[uint32](blocks*blockWords), make([]float32, blocks)
	}
}

// SetRow rounds x into row i. Goroutines may set different rows at once.
func (r *Int8Rows) SetRow(i int, x []float32) {
	for from := 0; from < r.cols; from, i = from+blockValues, i+r.rows {
		words, block := r.words[i*blockWords:], x[from:min(r.cols, from+blockValues)]
		scale, ok := roundBlockFused(words, block)
		if !ok {
			b := spareBlocks.Get().(*turnedBlock)
			scale = b.round(words, block)
			spareBlocks.Put(b)
		}
		r.scales[i] = scale
	}
}

// round turns a block of inputs and writes its bytes to words. It returns their scale.
func (b *turnedBlock) round(words []uint32, x []float32) float32 {
	b.turn(x)
	scale := max(max(peak(b.values), tiny)/math.MaxInt8, b.longestRun()/inputRunLength)
	roundBytes(words[:len(b.values)/4], b.values, 1/scale, zeroByte())
	return scale
}

// zeroByte is the byte that the active kernels read as an input of 0.
func zeroByte() uint8 {
	if active >= avx2 {
		return inputZero
	}
	return 0
}

// ApplyInt8 is [Weights.ApplyFrom] for the weights of [Int8Weights].
func (w *Weights) ApplyInt8(dst Matrix, a *Int8Rows, first int) {
	dst.require(a.rows, min(dst.Cols, w.Outputs-first))
	if first%Panel != 0 || w.format != int8s || a.cols != w.Inputs || a.rows == 0 {
		panic("kernel: not the factors of an 8-bit product")
	}
	for col := 0; col < dst.Cols; col += Panel {
		if dst.Cols-col >= Panel {
			w.multiplyInt8(dst.View(0, col, dst.Rows, Panel), a, first+col)
			continue
		}
		var whole Matrix
		whole.Resize(dst.Rows, Panel)
		w.multiplyInt8(whole, a, first+col)
		for i := range dst.Rows {
			copy(dst.Row(i)[col:], whole.Row(i))
		}
	}
}

// multiplyInt8 computes a panel. Each block of weights stays in the first-level cache while all the rows pass it.
func (w *Weights) multiplyInt8(dst Matrix, a *Int8Rows, first int) {
	panel := w.column(first)
	t := tile{
		format: int8s, aStride: 4 * blockWords, bStride: 4 * Panel, cStride: 4 * dst.Stride,
		// The tiles of a block share the work of prefetching a later one.
		aheadStep: ceilDiv(4*blockSize, blockWords*tileCount(dst.Rows)),
	}
	for block, left := 0, w.steps(); left > 0; block, left = block+1, left-blockWords {
		t.a, t.rowScales = unsafe.Pointer(&a.words[block*a.rows*blockWords]), unsafe.Pointer(&a.scales[block*a.rows])
		t.b, t.colScales = unsafe.Pointer(&panel[block*blockSize+headerWords]), unsafe.Pointer(&panel[block*blockSize])
		t.c, t.steps, t.ahead = unsafe.Pointer(&dst.Data[0]), min(left, blockWords), uintptr(t.colScales)+2*4*blockSize
		t.start, t.startStride = t.c, t.cStride
		if block == 0 {
			t.start, t.startStride = unsafe.Pointer(&w.Bias[first]), 0
		}
		t.sweepInt8(dst.Rows)
	}
}

// butterflies writes the sums of x's neighbours to y and then their differences, and goes on from y
// to x and back for so many passes. The length is a multiple of 32.
func butterflies(x, y []float32, passes int) {
	y = y[:len(x)]
	if active != plainGo {
		(&vectorJob{x: &x[0], y: &y[0], n: len(x), passes: passes}).run(opButterflies)
		return
	}
	for half := len(x) / 2; passes > 0; x, y, passes = y, x, passes-1 {
		for i := range half {
			y[i], y[half+i] = x[2*i]+x[2*i+1], x[2*i]-x[2*i+1]
		}
	}
}

// peak is the largest size among x, whose length is a multiple of 16. It is not finite if any of x is not.
func peak(x []float32) float32 {
	if active != plainGo {
		job := vectorJob{x: &x[0], n: len(x)}
		job.run(opPeak)
		return job.result
	}
	var largest uint32
	for _, v := range x {
		largest = max(largest, math.Float32bits(v)&^(1<<31))
	}
	return math.Float32frombits(largest)
}

// roundBytes packs the low bytes of zero + x·scale, rounded. The length of x is a multiple of 16.
func roundBytes(words []uint32, x []float32, scale float32, zero uint8) {
	// Adding this rounds a small number, and leaves it in the low bits.
	rounder := 3<<22 + float32(zero)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&words[:len(x)/4][0])), len(x))
	if active != plainGo {
		(&vectorJob{x: &x[0], z: (*float32)(unsafe.Pointer(&bytes[0])), n: len(x), alpha: scale, beta: rounder}).run(opRoundBytes)
		return
	}
	for i, v := range x {
		bytes[i] = byte(math.Float32bits(float32(v*scale) + rounder))
	}
}

package kernel

import (
	"math"
	"unsafe"
)

// Panel is how many columns of a product the kernels compute at once.
const Panel = 32

// format says how one step of a panel, the weights of one inner index, is laid out.
type format int

const (
	// float32s is 32 floats.
	float32s format = iota
	// bfloat16s is 16 words. Word j holds column j in its low half and column j+16 in its high half.
	bfloat16s
	// int16s is 32 words, each with a column's values at two inner indices. The rows of a are int16 too.
	int16s
	// int8s is 32 words, each with a column's values at four inner indices. The rows of a are bytes too.
	int8s
)

func (f format) wordsPerStep() int {
	if f == bfloat16s {
		return Panel / 2
	}
	return Panel
}

// tile asks for c = start + a·b, for a few rows of a and one panel b. Strides are in bytes.
type tile struct {
	a, b, c, start                         unsafe.Pointer
	aStride, bStride, cStride, startStride int
	rows, steps                            int
	format                                 format
	// With integers, the sums are multiplied by a scale for the row and one for the column.
	rowScales, colScales unsafe.Pointer
	// The kernel prefetches from ahead, which moves on by aheadStep bytes at each step.
	ahead     uintptr
	aheadStep int
}

var zeros [Panel]float32

// sweep computes the tile for any number of rows, in the heights that the kernels have.
// It moves the tile's pointers on as it goes.
func (t *tile) sweep(rows int) {
	for {
		t.rows = tileHeight(rows)
		t.run()
		rows -= t.rows
		if rows == 0 {
			return
		}
		t.a = unsafe.Add(t.a, t.rows*t.aStride)
		t.c = unsafe.Add(t.c, t.rows*t.cStride)
		t.start = unsafe.Add(t.start, t.rows*t.startStride)
		t.ahead += uintptr(t.steps * t.aheadStep)
		if t.format >= int16s {
			t.rowScales = unsafe.Add(t.rowScales, 4*t.rows)
		}
	}
}

func tallestTile() int {
	if active >= avx512 {
		return 12
	}
	return 6
}

// tileHeight leaves no last tile of one or two rows if it can, for those wait on their own sums.
func tileHeight(rows int) int {
	if tallest := tallestTile(); rows >= tallest+3 {
		return tallest
	}
	for _, height := range [...]int{12, 8, 6, 4} {
		if left := rows - height; height <= tallestTile() && (left == 0 || left >= 3) {
			return height
		}
	}
	if rows > 3 {
		return 3
	}
	return rows
}

// tileCount is how many tiles a sweep takes.
func tileCount(rows int) (tiles int) {
	for ; rows > 0; tiles++ {
		rows -= tileHeight(rows)
	}
	return tiles
}

func (t *tile) runGo() {
	for i := range t.rows {
		a := unsafe.Add(t.a, i*t.aStride)
		sums := *(*[Panel]float32)(unsafe.Add(t.start, i*t.startStride))
		switch t.format {
		case float32s:
			t.addFloat32s(&sums, unsafe.Slice((*float32)(a), t.steps))
		case bfloat16s:
			t.addBFloat16s(&sums, unsafe.Slice((*float32)(a), t.steps))
		case int16s:
			t.addInt16s(&sums, unsafe.Slice((*uint32)(a), t.steps), *(*float32)(unsafe.Add(t.rowScales, 4*i)))
		case int8s:
			t.addInt8s(&sums, unsafe.Slice((*[4]int8)(a), t.steps), *(*float32)(unsafe.Add(t.rowScales, 4*i)))
		}
		*(*[Panel]float32)(unsafe.Add(t.c, i*t.cStride)) = sums
	}
}

func (t *tile) addFloat32s(sums *[Panel]float32, a []float32) {
	for j := 0; j < Panel; j += 4 {
		s0, s1, s2, s3 := sums[j], sums[j+1], sums[j+2], sums[j+3]
		for step, x := range a {
			b := (*[4]float32)(unsafe.Add(t.b, step*t.bStride+4*j))
			s0, s1, s2, s3 = s0+x*b[0], s1+x*b[1], s2+x*b[2], s3+x*b[3]
		}
		sums[j], sums[j+1], sums[j+2], sums[j+3] = s0, s1, s2, s3
	}
}

func (t *tile) addBFloat16s(sums *[Panel]float32, a []float32) {
	const half, high = Panel / 2, 0xffff0000
	for j := 0; j < half; j += 2 {
		s0, s1, s2, s3 := sums[j], sums[j+1], sums[j+half], sums[j+half+1]
		for step, x := range a {
			b := (*[2]uint32)(unsafe.Add(t.b, step*t.bStride+4*j))
			s0, s1 = s0+x*math.Float32frombits(b[0]<<16), s1+x*math.Float32frombits(b[1]<<16)
			s2, s3 = s2+x*math.Float32frombits(b[0]&high), s3+x*math.Float32frombits(b[1]&high)
		}
		sums[j], sums[j+1], sums[j+half], sums[j+half+1] = s0, s1, s2, s3
	}
}

func (t *tile) addInt16s(sums *[Panel]float32, a []uint32, rowScale float32) {
	for j, colScale := range (*[Panel]float32)(t.colScales) {
		var sum int32
		for step, x := range a {
			b := *(*uint32)(unsafe.Add(t.b, step*t.bStride+4*j))
			sum += int32(int16(x))*int32(int16(b)) + int32(int16(x>>16))*int32(int16(b>>16))
		}
		sums[j] += float32(sum) * colScale * rowScale
	}
}

func (t *tile) addInt8s(sums *[Panel]float32, a [][4]int8, rowScale float32) {
	for j, colScale := range (*[Panel]float32)(t.colScales) {
		var sum int32
		for step := range a {
			x, b := &a[step], (*[4]int8)(unsafe.Add(t.b, step*t.bStride+4*j))
			sum += int32(x[0])*int32(b[0]) + int32(x[1])*int32(b[1]) + int32(x[2])*int32(b[2]) + int32(x[3])*int32(b[3])
		}
		sums[j] += float32(sum) * colScale * rowScale
	}
}

package kernel

import (
	"runtime"
	"time"
)

// Speed is how many multiply-adds a second all the cores could do with weights in their caches:
// of bytes, or else of float32 by bfloat16. It takes a few milliseconds. The best of many short
// trials is kept, so that other work on the machine does not count.
func Speed(bytes bool) float64 {
	const rows, outputs, inputs = 24, 2 * Panel, 4 * blockValues
	var a, dst Matrix
	var rounded Int8Rows
	a.ResizeSpaced(rows, inputs)
	dst.ResizeSpaced(rows, outputs)
	rounded.Resize(rows, inputs)
	w := NewBFloat16Weights(nil, outputs, inputs)
	multiply := func() { w.ApplyFrom(dst, a, 0) }
	if bytes {
		w = newWeights(nil, outputs, inputs, int8s)
		multiply = func() { w.ApplyInt8(dst, &rounded, 0) }
	}
	best := time.Hour
	for began := time.Now(); best == time.Hour || time.Since(began) < 10*time.Millisecond; {
		// Some systems' clocks tick only every millisecond or so.
		start, products := time.Now(), time.Duration(0)
		for ; products < 4 || time.Since(start) == 0; products++ {
			multiply()
		}
		best = min(best, time.Since(start)/products)
	}
	return float64(runtime.GOMAXPROCS(0)*rows*outputs*inputs) / best.Seconds()
}

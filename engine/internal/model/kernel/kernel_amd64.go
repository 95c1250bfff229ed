package kernel

import "golang.org/x/sys/cpu"

// supported lists the kernels that this processor can run, the fastest first.
func supported() []instructions {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return []instructions{plainGo}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW:
		return []instructions{avx2, plainGo}
	case !x.HasAVX512VNNI:
		return []instructions{avx512, avx2, plainGo}
	default:
		return []instructions{vnni, avx512, avx2, plainGo}
	}
}

func (t *tile) run() {
	switch active {
	case avx512, vnni:
		tileAVX512(t, active == vnni)
	case avx2:
		// Sixteen registers hold half a panel.
		tileAVX2(t, 0)
		tileAVX2(t, 32)
	default:
		t.runGo()
	}
}

// sweepInt8 is [tile.sweep] for a block of 8-bit weights.
func (t *tile) sweepInt8(rows int) {
	const height = 6
	t.rows = rows
	switch runs := ceilDiv(rows, height) * blockWords / runSteps; active {
	case avx2:
		sweepInt8AVX2(t, ceilDiv(4*blockSize/cacheLine, 2*runs))
	case avx512:
		sweepInt8AVX512(t, ceilDiv(4*blockSize/cacheLine, runs))
	default:
		t.sweep(rows)
	}
}

func (j *vectorJob) run(op vectorOp) {
	if active >= avx512 {
		vectorAVX512(j, op)
	} else {
		vectorAVX2(j, op)
	}
}

func (j *attentionJob) score() { scoreAVX2(j) }

func (j *attentionJob) mix() { mixAVX2(j) }

func roundPairs(pairs []uint32, x []float32, scale float32) {
	if active == plainGo {
		roundPairsGo(pairs, x, scale)
		return
	}
	roundPairsAVX2(&pairs[:len(x)/2][0], &x[0], len(x), scale)
}

//go:noescape
func tileAVX512(t *tile, vnni bool)

//go:noescape
func tileAVX2(t *tile, offset int)

// sweepInt8AVX2 takes any number of rows, and prefetches so many cache lines in each run.
//
//go:noescape
func sweepInt8AVX2(t *tile, lines int)

//go:noescape
func sweepInt8AVX512(t *tile, lines int)

//go:noescape
func vectorAVX512(job *vectorJob, op vectorOp)

//go:noescape
func vectorAVX2(job *vectorJob, op vectorOp)

//go:noescape
func roundPairsAVX2(pairs *uint32, x *float32, n int, scale float32)

//go:noescape
func scoreAVX2(job *attentionJob)

//go:noescape
func mixAVX2(job *attentionJob)

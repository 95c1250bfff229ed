package kernel

import "golang.org/x/sys/cpu"

// supported lists the kernels that this processor can run, the fastest first.
func supported() []instructions {
	if cpu.ARM64.HasASIMDDP {
		return []instructions{neonDot, neon, plainGo}
	}
	return []instructions{neon, plainGo}
}

func (t *tile) run() {
	if active == plainGo || t.format == int16s || t.format == int8s && active != neonDot {
		t.runGo()
		return
	}
	// The registers hold half a panel.
	tileNEON(t, 0)
	tileNEON(t, 32)
}

func (t *tile) sweepInt8(rows int) { t.sweep(rows) }

func (j *vectorJob) run(op vectorOp) { vectorNEON(j, op) }

func (j *attentionJob) score() { scoreNEON(j) }

func (j *attentionJob) mix() { mixNEON(j) }

func roundPairs(pairs []uint32, x []float32, scale float32) { roundPairsGo(pairs, x, scale) }

//go:noescape
func tileNEON(t *tile, offset int)

//go:noescape
func vectorNEON(job *vectorJob, op vectorOp)

//go:noescape
func scoreNEON(job *attentionJob)

//go:noescape
func mixNEON(job *attentionJob)

//go:build !amd64 && !arm64

package kernel

func supported() []instructions { return []instructions{plainGo} }

func (t *tile) run() { t.runGo() }

func (t *tile) sweepInt8(rows int) { t.sweep(rows) }

func (j *vectorJob) run(vectorOp) { panic("kernel: no assembly for this processor") }

func (j *attentionJob) score() { j.scoreGo() }

func (j *attentionJob) mix() { j.mixGo() }

func roundPairs(pairs []uint32, x []float32, scale float32) { roundPairsGo(pairs, x, scale) }

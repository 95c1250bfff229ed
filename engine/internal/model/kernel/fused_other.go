//go:build !amd64

package kernel

func roundBlockFused([]uint32, []float32) (scale float32, ok bool) { return 0, false }

func softmaxFused(Matrix, float32) bool { return false }

func geluFused([]float32) bool { return false }

func transposeFused(_, _ Matrix) (rows int) { return 0 }

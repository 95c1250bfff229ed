package tsne

import (
	"context"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

var matrices = sync.Pool{New: func() any { return new(kernel.Matrix) }}

// borrow returns a matrix of arbitrary values, to be put back in the pool.
func borrow(rows, columns int) *kernel.Matrix {
	m, _ := matrices.Get().(*kernel.Matrix)
	m.Resize(rows, columns)
	return m
}

func stacked(vectors [][]float32) *kernel.Matrix {
	m := borrow(len(vectors), len(vectors[0]))
	for i, v := range vectors {
		copy(m.Row(i), v)
	}
	return m
}

// eachCosines gives visit each query's cosines with the candidates, from several goroutines at once.
func eachCosines(ctx context.Context, queries, candidates [][]float32, visit func(query int, cosines []float32)) error {
	if len(candidates) == 0 {
		return nil
	}
	all := stacked(candidates)
	packed := kernel.Pack(*all)
	matrices.Put(all)
	const queriesPerTask = 96
	return parallel.Blocks(ctx, len(queries), queriesPerTask, func(start, end int) {
		some, cosines := stacked(queries[start:end]), borrow(end-start, len(candidates))
		defer matrices.Put(some)
		defer matrices.Put(cosines)
		packed.Apply(*cosines, *some)
		for i := range some.Rows {
			visit(start+i, cosines.Row(i))
		}
	})
}

package transformer

import "github.com/troposcope/troposcope/engine/internal/model/kernel"

// input is the left factor of products. In 8 bits it is rounded once, for any number of them.
type input struct {
	int8    bool
	exact   kernel.Matrix
	rounded kernel.Int8Rows
}

// begin takes the rows of a. Each must be passed to setRow once it is ready, and then stay as it is.
func (in *input) begin(a kernel.Matrix) {
	in.exact = a
	if in.int8 {
		in.rounded.Resize(a.Rows, a.Cols)
	}
}

// setRow is best called while the row is still in the cache. Goroutines may set different rows at once.
func (in *input) setRow(i int) {
	if in.int8 {
		in.rounded.SetRow(i, in.exact.Row(i))
	}
}

// set takes rows that are all ready.
func (in *input) set(a kernel.Matrix) {
	in.begin(a)
	for i := range a.Rows {
		in.setRow(i)
	}
}

// times sets dst to the products with the outputs of w from first on.
func (in *input) times(w *kernel.Weights, dst kernel.Matrix, first int) {
	switch {
	case in.int8:
		w.ApplyInt8(dst, &in.rounded, first)
	case dst.Cols == w.Outputs:
		w.Apply(dst, in.exact)
	default:
		w.ApplyFrom(dst, in.exact, first)
	}
}

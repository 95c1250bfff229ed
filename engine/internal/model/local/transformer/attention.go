package transformer

import (
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
)

// project computes the queries, keys and values of a layer, a head at a time, and files the last two in pages.
func (d *Decoder) project(layer int) {
	weights := &d.layers[layer]
	d.q.Resize(len(d.rows), weights.q.Outputs)
	d.k.Resize(len(d.rows), weights.k.Outputs)
	d.v.Resize(len(d.rows), weights.v.Outputs)
	apply := func(w *kernel.Weights, all kernel.Matrix, head int) kernel.Matrix {
		part := columns(all, head*d.headWidth, d.headWidth)
		w.ApplyFrom(part, d.normed, head*d.headWidth)
		return part
	}
	kernel.Parallel(d.heads+2*d.keyHeads, func(task int) {
		switch head := task - d.heads; {
		case head < 0:
			q := apply(weights.q, d.q, task)
			for i := range d.rows {
				rotate(q.Row(i), d.angles.Row(i))
			}
		case head < d.keyHeads:
			k := apply(weights.k, d.k, head)
			for i, r := range d.rows {
				rotate(k.Row(i), d.angles.Row(i))
				setColumn(d.keys(r.page, layer, head), r.slot, k.Row(i))
			}
		default:
			head -= d.keyHeads
			v := apply(weights.v, d.v, head)
			for i, r := range d.rows {
				copy(d.values(r.page, layer, head).Row(r.slot), v.Row(i))
			}
		}
	})
}

func setColumn(m kernel.Matrix, column int, values []float32) {
	for i, v := range values {
		m.Data[i*m.Stride+column] = v
	}
}

var spareScores = sync.Pool{New: func() any { return new(kernel.Matrix) }}

func (d *Decoder) attend(layer int) {
	d.attended.Resize(len(d.rows), d.q.Cols)
	kernel.Parallel(len(d.rows), func(i int) {
		scores := spareScores.Get().(*kernel.Matrix)
		defer spareScores.Put(scores)
		for head := range d.keyHeads {
			d.attendHead(i, layer, head, scores)
		}
	})
}

// attendHead serves, for one row, all the query heads that share a key head.
// How the past is cut into spans changes no bit of the result.
func (d *Decoder) attendHead(i, layer, head int, scores *kernel.Matrix) {
	group, seen, spans := d.heads/d.keyHeads, d.rows[i].position+1, d.rows[i].sequence.spans
	q := kernel.Dense(d.q.Row(i)[head*group*d.headWidth:], group, d.headWidth)
	out := kernel.Dense(d.attended.Row(i)[head*group*d.headWidth:], group, d.headWidth)
	scores.Resize(group, (panels(seen)+1)*PageTokens)
	for at, s := 0, 0; at < seen; at, s = at+spans[s].n, s+1 {
		// A whole page is scored, and the next span overwrites what lay past this one.
		kernel.Mul(columns(*scores, at, PageTokens), q, d.keys(spans[s].page, layer, head))
	}
	totals := make([]float32, 0, 16)
	for j := range group {
		totals = append(totals, kernel.ExpScores(scores.Row(j), seen, inverseRoot(float32(d.headWidth))))
	}
	clear(out.Data)
	for at, s := 0, 0; at < seen; at, s = at+spans[s].n, s+1 {
		n := min(spans[s].n, seen-at)
		kernel.MulAdd(out, columns(*scores, at, n), d.values(spans[s].page, layer, head).View(0, 0, n, d.headWidth))
	}
	for j, total := range totals {
		kernel.Scale(out.Row(j), out.Row(j), d.ones, 1/total)
	}
}

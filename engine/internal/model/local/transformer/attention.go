package transformer

import (
	"sync"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
)

// project computes the queries, keys and values of a layer, a head at a time, and files the last two in pages.
func (d *Decoder) project(layer int) {
	weights, width := &d.layers[layer], d.head.Width
	d.q.ResizeSpaced(len(d.rows), weights.q.Outputs)
	d.k.ResizeSpaced(len(d.rows), weights.k.Outputs)
	d.v.ResizeSpaced(len(d.rows), weights.v.Outputs)
	apply := func(w *kernel.Weights, all kernel.Matrix, head int) kernel.Matrix {
		part := columns(all, head*width, width)
		d.apply(w, part, head*width)
		return part
	}
	place := func(head, gain []float32, row int) {
		if gain != nil {
			d.rmsNorm(head, head, gain)
		}
		if weights.rotates {
			rotate(head, d.angles.Row(row))
		}
	}
	kernel.Parallel(d.heads+2*d.keyHeads, func(task int) {
		switch head := task - d.heads; {
		case head < 0:
			q := apply(weights.q, d.q, task)
			for i := range d.rows {
				place(q.Row(i), weights.queryGain, i)
			}
		case head < d.keyHeads:
			k := apply(weights.k, d.k, head)
			for i, r := range d.rows {
				place(k.Row(i), weights.keyGain, i)
				d.head.SetKey(r.page.words[d.headStart(layer, head):], r.slot, k.Row(i))
			}
		default:
			head -= d.keyHeads
			v := apply(weights.v, d.v, head)
			for i, r := range d.rows {
				d.head.SetValue(r.page.words[d.headStart(layer, head):], r.slot, v.Row(i))
			}
		}
	})
}

var spareScores = sync.Pool{New: func() any { return new(kernel.Matrix) }}

// attend takes all the rows through one head before the next, so that the pages they share are fetched once.
func (d *Decoder) attend(layer int) {
	d.attended.ResizeSpaced(len(d.rows), d.q.Cols)
	group, width := d.heads/d.keyHeads, d.head.Width
	kernel.Parallel(d.heads, func(head int) {
		scores := spareScores.Get().(*kernel.Matrix)
		defer spareScores.Put(scores)
		for i, r := range d.rows {
			out, q := d.attended.Row(i)[head*width:][:width], d.q.Row(i)[head*width:][:width]
			d.head.Attend(out, q, r.past, d.headStart(layer, head/group), scores)
		}
	})
}

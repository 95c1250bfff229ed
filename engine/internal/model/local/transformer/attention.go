package transformer

import (
	"runtime"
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
		d.input.times(w, part, head*width)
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

// attentionSpace is one core's working space.
type attentionSpace struct {
	queries []kernel.Query
	scores  kernel.Matrix
	shared  kernel.SharedPast
}

var spareAttention = sync.Pool{New: func() any { return new(attentionSpace) }}

// attend takes all the rows through one head of keys before the next, so that the pages they share are fetched once.
func (d *Decoder) attend(layer int) {
	d.attended.ResizeSpaced(len(d.rows), d.q.Cols)
	// With more cores than heads, each takes a part of a head's queries.
	parts := (runtime.GOMAXPROCS(0) + d.keyHeads - 1) / d.keyHeads
	kernel.Parallel(d.keyHeads*parts, func(task int) {
		space := spareAttention.Get().(*attentionSpace)
		defer spareAttention.Put(space)
		keyHead, part := task/parts, task%parts
		at := d.headStart(layer, keyHead)
		for _, g := range d.groups {
			space.queries = d.appendQueries(space.queries[:0], g.rows, keyHead)
			n := len(space.queries)
			queries := space.queries[part*n/parts : (part+1)*n/parts]
			if g.pages > 0 && len(queries) > copyCost {
				space.shared.Load(d.head, queries[0].Past, g.pages, at)
				space.shared.Attend(queries)
				continue
			}
			for _, query := range queries {
				d.head.Attend(query, at, &space.scores)
			}
		}
	})
}

// appendQueries lists the heads of some rows that attend to one head of keys.
func (d *Decoder) appendQueries(queries []kernel.Query, rows []int, keyHead int) []kernel.Query {
	heads, width := d.heads/d.keyHeads, d.head.Width
	for _, i := range rows {
		for head := keyHead * heads; head < (keyHead+1)*heads; head++ {
			q, out := d.q.Row(i)[head*width:][:width], d.attended.Row(i)[head*width:][:width]
			queries = append(queries, kernel.Query{Q: q, Out: out, Past: d.rows[i].past})
		}
	}
	return queries
}

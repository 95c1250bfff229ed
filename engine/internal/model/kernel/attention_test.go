package kernel

import (
	"fmt"
	"math"
	"testing"
)

// filed puts keys and values in pages that hold the given numbers of them in turn, and returns their past.
func filed(h Head, keys, values Matrix, fills ...int) *Past {
	past := new(Past)
	past.Reset(2 * h.Words())
	for first, i := 0, 0; first < keys.Rows; i++ {
		page := make([]uint32, 2*h.Words())
		n := min(fills[i%len(fills)], keys.Rows-first)
		for j := range page {
			page[j] = math.MaxUint32
		}
		for slot := range n {
			h.SetKey(page[h.Words():], slot, keys.Row(first+slot))
			h.SetValue(page[h.Words():], slot, values.Row(first+slot))
		}
		past.Add(page, n)
		first += n
	}
	return past
}

func attended(h Head, q []float32, keys, values Matrix, fills ...int) []float32 {
	out := make([]float32, h.Width)
	h.Attend(Query{Q: q, Out: out, Past: filed(h, keys, values, fills...)}, h.Words(), new(Matrix))
	return out
}

func exactAttention(q []float32, keys, values Matrix) []float32 {
	out, total := make([]float32, len(q)), float32(0)
	for i := range keys.Rows {
		weight := float32(math.Exp(float64(Dot(q, keys.Row(i))) / math.Sqrt(float64(len(q)))))
		Axpy(weight, values.Row(i), out)
		total += weight
	}
	for i := range out {
		out[i] /= total
	}
	return out
}

func TestAttentionMatchesGoHoweverThePastIsCut(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, h := range []Head{{32, false}, {32, true}, {64, false}, {64, true}, {96, true}, {128, false}} {
			for _, n := range []int{1, 9, 64, 150} {
				q := random(1, 1, h.Width).Row(0)
				keys := random(2, n, h.Width)
				values := random(3, n, h.Width)
				got := attended(h, q, keys, values, PageSlots)
				near(t, fmt.Sprint(h, n, " cut otherwise"), attended(h, q, keys, values, 3, 8, 1), got, 0)
				inGo(func() {
					near(t, fmt.Sprint(h, n, " against Go"), got, attended(h, q, keys, values, 5), 1e-5)
					near(t, fmt.Sprint(h, n, " against the formula"), got, exactAttention(q, keys, values), 1e-5)
				})
			}
		}
	})
}

func TestSharingAPastChangesNoBit(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		var shared SharedPast
		for _, h := range []Head{{32, false}, {96, true}, {128, true}} {
			keys := random(2, 150, h.Width)
			values := random(3, 150, h.Width)
			q := random(1, 53, h.Width)
			first := func(m Matrix, n int) Matrix { return m.View(0, 0, n, m.Cols) }
			queries := make([]Query, q.Rows)
			for i := range queries {
				past := filed(h, first(keys, 150-i), first(values, 150-i), 8, 3)
				queries[i] = Query{Q: q.Row(i), Out: make([]float32, h.Width), Past: past}
			}
			for _, pages := range []int{1, 6, 17} {
				shared.Load(h, queries[0].Past, pages, h.Words())
				shared.Attend(queries)
				for i, query := range queries {
					alone := attended(h, query.Q, first(keys, 150-i), first(values, 150-i), PageSlots)
					near(t, fmt.Sprint(h, pages, " pages, query ", i), query.Out, alone, 0)
				}
			}
		}
	})
}

package kernel

import (
	"math"
	"unsafe"
)

// Query is one head of one token: its question, its past, and the place for the answer.
type Query struct {
	Q, Out []float32
	Past   *Past
}

// SharedPast holds the keys and values of pages that many tokens attend to, as the factors of matrix products.
// Those are several times faster than taking the queries one by one.
type SharedPast struct {
	head             Head
	at, pages, slots int
	// keys has a column for each slot, and values a row.
	keys, values     Matrix
	q, scores, mixed Matrix
}

// Load copies a head's keys and values from the first pages of a past. The head starts at the given word of each page.
func (s *SharedPast) Load(h Head, past *Past, pages, at int) {
	h.require(past, at)
	s.head, s.at, s.pages, s.slots = h, at, pages, 0
	for _, part := range past.spans[:pages] {
		s.slots += part.n
	}
	// A whole page of keys is copied, and the next overwrites what lay past its span.
	s.keys.ResizeSpaced(h.Width, ceilDiv(s.slots+PageSlots, Panel)*Panel)
	s.values.ResizeSpaced(s.slots, h.Width)
	first := 0
	for _, part := range past.spans[:pages] {
		words := unsafe.Slice((*uint32)(unsafe.Add(part.page, 4*at)), h.Words())
		h.readKeys(s.keys.View(0, first, h.Width, PageSlots), words)
		for slot := range part.n {
			h.readValue(s.values.Row(first+slot), words, slot)
		}
		first += part.n
	}
	s.keys.Cols = ceilDiv(s.slots, Panel) * Panel
}

func (h Head) readKeys(dst Matrix, words []uint32) {
	for step := range h.slotWords() {
		from := (*[PageSlots]uint32)(words[step*PageSlots:])
		if !h.BFloat16 {
			*(*[PageSlots]float32)(dst.Row(step)) = *(*[PageSlots]float32)(unsafe.Pointer(from))
			continue
		}
		low, high := (*[PageSlots]float32)(dst.Row(2*step)), (*[PageSlots]float32)(dst.Row(2*step+1))
		for slot, word := range from {
			low[slot], high[slot] = unpackHalves(word)
		}
	}
}

func (h Head) readValue(dst []float32, words []uint32, slot int) {
	row := words[(PageSlots+slot)*h.slotWords():][:h.slotWords()]
	if !h.BFloat16 {
		copy(dst, unsafe.Slice((*float32)(unsafe.Pointer(&row[0])), len(row)))
		return
	}
	for col := 0; col < len(dst); col += Panel {
		to := (*[Panel]float32)(dst[col:])
		for j, word := range (*[Panel / 2]uint32)(row[col/2:]) {
			to[j], to[j+Panel/2] = unpackHalves(word)
		}
	}
}

// Attend gives each query what [Head.Attend] would, to the bit. Each past begins with the loaded pages, and has more.
func (s *SharedPast) Attend(queries []Query) {
	// So many queries' scores stay in the second-level cache.
	const height = 48
	for len(queries) > 0 {
		n := min(height, len(queries))
		s.attendBlock(queries[:n], make([]float32, n, height))
		queries = queries[n:]
	}
}

func (s *SharedPast) attendBlock(queries []Query, totals []float32) {
	h, rows, longest := s.head, len(queries), s.keys.Cols
	s.q.ResizeSpaced(rows, h.Width)
	for i, query := range queries {
		h.require(query.Past, s.at)
		if query.Past.pages <= s.pages || len(query.Q) != h.Width || len(query.Out) != h.Width {
			panic("kernel: not a query of this past")
		}
		copy(s.q.Row(i), query.Q)
		longest = max(longest, query.Past.slots+lanes)
	}
	s.scores.ResizeSpaced(rows, longest)
	Mul(s.scores.View(0, 0, rows, s.keys.Cols), s.q, s.keys)
	for i, query := range queries {
		scores := s.scores.Row(i)
		h.score(scores[s.slots:], query, s.pages, s.at)
		totals[i] = ExpScores(scores, query.Past.slots, float32(1/math.Sqrt(float64(h.Width))))
	}
	s.mixed.ResizeSpaced(rows, h.Width)
	Mul(s.mixed, s.scores.View(0, 0, rows, s.slots), s.values)
	for i, query := range queries {
		copy(query.Out, s.mixed.Row(i))
		h.mix(s.scores.Row(i)[s.slots:], totals[i], query, s.pages, s.at)
	}
}

// SharedPages counts the pages from first on that p and other have in common.
// The last page of either is left out, so that each has some of its own.
func (p *Past) SharedPages(other *Past, first int) int {
	n, most := first, min(p.pages, other.pages)-1
	for n < most && p.spans[n] == other.spans[n] {
		n++
	}
	return n - first
}

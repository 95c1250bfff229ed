package transformer

import "github.com/troposcope/troposcope/engine/internal/model/kernel"

// PageTokens is how many positions a page of keys and values holds.
const PageTokens = kernel.PageSlots

// page holds keys and values for every layer and head. Slots are filled in order and never rewritten,
// so sequences can share a page that is still filling.
type page struct {
	words         []uint32
	used, holders int
}

// span is the first n slots of a page.
type span struct {
	page *page
	n    int
}

// Sequence is the decoder's memory of some tokens. The zero value is empty.
// Sequences share the pages of their common beginnings, and must be given back with [Decoder.Release].
type Sequence struct {
	spans  []span
	length int
}

// Len is the number of tokens that the sequence holds.
func (s *Sequence) Len() int { return s.length }

// HoldsAlone reports whether releasing the sequence would free a page.
func (s *Sequence) HoldsAlone() bool {
	return len(s.spans) > 0 && s.spans[len(s.spans)-1].page.holders == 1
}

// Fork returns a sequence of the first n tokens. It copies no keys or values.
func (s *Sequence) Fork(n int) *Sequence {
	fork := new(Sequence)
	for _, part := range s.spans {
		part.n = min(part.n, n-fork.length)
		if part.n == 0 {
			break
		}
		part.page.holders++
		fork.spans, fork.length = append(fork.spans, part), fork.length+part.n
	}
	return fork
}

// Release empties a sequence, and frees the pages that no other holds.
func (d *Decoder) Release(s *Sequence) {
	for _, part := range s.spans {
		part.page.holders--
		if part.page.holders == 0 {
			d.freePages = append(d.freePages, part.page)
			d.pagesInUse--
		}
	}
	*s = Sequence{}
}

// headStart is where a head's keys and values start in a page.
func (d *Decoder) headStart(layer, head int) int { return (layer*d.keyHeads + head) * d.head.Words() }

// pageWords leaves a gap after each page, or the same head of every page would fall in the same place of a cache.
func (d *Decoder) pageWords() int { return d.headStart(len(d.layers), 1) + 16 }

// PagesInUse counts the pages that sequences hold.
func (d *Decoder) PagesInUse() int { return d.pagesInUse }

// grow adds a position to s, and returns its page and slot.
func (d *Decoder) grow(s *Sequence) (*page, int) {
	last := len(s.spans) - 1
	if last < 0 || s.spans[last].n == PageTokens || s.spans[last].n < s.spans[last].page.used {
		s.spans = append(s.spans, span{page: d.newPage()})
		last++
	}
	end := &s.spans[last]
	end.n++
	end.page.used++
	s.length++
	return end.page, end.n - 1
}

func (d *Decoder) newPage() *page {
	d.pagesInUse++
	last := len(d.freePages) - 1
	if last < 0 {
		return &page{words: d.arena.Words(d.pageWords()), holders: 1}
	}
	p := d.freePages[last]
	d.freePages, p.used, p.holders = d.freePages[:last], 0, 1
	return p
}

// recall lists the slots that a row attends to: those of its sequence, up to its own.
func (d *Decoder) recall(r row) {
	r.past.Reset(d.pageWords())
	for left, spans := r.position+1, r.sequence.spans; left > 0; left, spans = left-spans[0].n, spans[1:] {
		r.past.Add(spans[0].page.words, min(left, spans[0].n))
	}
}

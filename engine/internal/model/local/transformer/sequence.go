package transformer

import "github.com/troposcope/troposcope/engine/internal/model/kernel"

// PageTokens is how many positions a page of keys and values holds.
const PageTokens = kernel.Panel

// page holds keys and values for every layer and head. Slots are filled in order and never rewritten,
// so sequences can share a page that is still filling.
type page struct {
	data          []float32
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

// Fork returns a sequence of the first n tokens. It copies no keys or values.
func (s *Sequence) Fork(n int) *Sequence {
	fork := new(Sequence)
	for _, part := range s.spans {
		if part.n = min(part.n, n-fork.length); part.n == 0 {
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
		if part.page.holders--; part.page.holders == 0 {
			d.freePages = append(d.freePages, part.page)
			d.pagesInUse--
		}
	}
	*s = Sequence{}
}

// PageBytes is the size of a page.
func (d *Decoder) PageBytes() int {
	return 4 * len(d.layers) * d.keyHeads * 2 * d.headWidth * PageTokens
}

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
		return &page{data: d.arena.Floats(d.PageBytes() / 4), holders: 1}
	}
	p := d.freePages[last]
	d.freePages, p.used, p.holders = d.freePages[:last], 0, 1
	return p
}

// keys has a column for each slot, and values a row, so that both multiply as they lie.
func (d *Decoder) keys(p *page, layer, head int) kernel.Matrix {
	return kernel.Dense(p.data[(layer*d.keyHeads+head)*2*d.headWidth*PageTokens:], d.headWidth, PageTokens)
}

func (d *Decoder) values(p *page, layer, head int) kernel.Matrix {
	return kernel.Dense(p.data[((layer*d.keyHeads+head)*2+1)*d.headWidth*PageTokens:], PageTokens, d.headWidth)
}

// CountPages counts the pages that the sequences hold between them.
func CountPages(sequences []*Sequence) int {
	pages := map[*page]bool{}
	for _, s := range sequences {
		for _, part := range s.spans {
			pages[part.page] = true
		}
	}
	return len(pages)
}

package kernel

import (
	"math"
	"slices"
	"unsafe"
)

// PageSlots is how many positions a page of keys and values holds.
const PageSlots = 8

// spanGroup is how many pages are scored at once.
const spanGroup = 8

// Head is the layout of one attention head in a page: its keys with a column for each slot,
// and then its values with a row for each.
type Head struct {
	// Width is the length of a key or a value, and a multiple of [Panel].
	Width int
	// BFloat16 rounds keys and values to half the size. A word then holds two neighbours of a key,
	// or two entries of a value as in a step of [NewBFloat16Weights].
	BFloat16 bool
}

// Words is the room that the head takes in a page.
func (h Head) Words() int { return 2 * PageSlots * h.slotWords() }

func (h Head) slotWords() int {
	if h.BFloat16 {
		return h.Width / 2
	}
	return h.Width
}

func packHalves(low, high float32) uint32 {
	const half = 1 << 15
	return (math.Float32bits(low)+half)>>16 | (math.Float32bits(high)+half)&^0xffff
}

func unpackHalves(word uint32) (low, high float32) {
	return math.Float32frombits(word << 16), math.Float32frombits(word &^ 0xffff)
}

// SetKey stores a key in the head that words begins with.
func (h Head) SetKey(words []uint32, slot int, key []float32) {
	column := words[slot:]
	if !h.BFloat16 {
		for i, x := range key {
			column[i*PageSlots] = math.Float32bits(x)
		}
		return
	}
	for i := 0; i+3 < len(key); i += 4 {
		from, to := (*[4]float32)(key[i:]), (*[PageSlots + 1]uint32)(column[i*PageSlots/2:])
		to[0], to[PageSlots] = packHalves(from[0], from[1]), packHalves(from[2], from[3])
	}
}

// SetValue stores a value in the head that words begins with.
func (h Head) SetValue(words []uint32, slot int, value []float32) {
	row := words[(PageSlots+slot)*h.slotWords():][:h.slotWords()]
	if !h.BFloat16 {
		copy(unsafe.Slice((*float32)(unsafe.Pointer(&row[0])), len(row)), value)
		return
	}
	for col := 0; col < len(value); col += Panel {
		from, to := (*[Panel]float32)(value[col:]), (*[Panel / 2]uint32)(row[col/2:])
		for j := range to {
			to[j] = packHalves(from[j], from[j+Panel/2])
		}
	}
}

// span is the first n slots of a page.
type span struct {
	page unsafe.Pointer
	n    int
}

// Past lists the slots that a token attends to, in the order of their positions.
type Past struct {
	// spans is padded with empty ones, so that a whole spanGroup can be read from any page on.
	spans                   []span
	pages, slots, pageWords int
}

// Reset empties p, for pages of this size.
func (p *Past) Reset(pageWords int) { *p = Past{spans: p.spans[:0], pageWords: pageWords} }

// Add appends the first n slots of a page.
func (p *Past) Add(page []uint32, n int) {
	if n < 1 || n > PageSlots || len(page) != p.pageWords {
		panic("kernel: not a part of a page")
	}
	start := unsafe.Pointer(&page[0])
	for len(p.spans) < p.pages+spanGroup {
		p.spans = append(p.spans, span{page: start})
	}
	p.spans[p.pages] = span{start, n}
	p.pages, p.slots = p.pages+1, p.slots+n
}

// attentionJob holds the arguments of both attention kernels. Offsets and sizes are in bytes.
type attentionJob struct {
	spans *span
	pages int
	// offset is where the keys or the values start in a page, and size is that of either.
	offset, size int
	bfloat16     bool
	q, scores    *float32
	// Values are added to out, two panels at a time. second is 1, or 0 if only one panel is left.
	out    *float32
	second int
}

// Attend sets the query's Out to the mean of the past values, weighted by a softmax of their keys' products with Q.
// The head starts at the given word of each page, and scores is working space.
// How the past is cut into pages changes no bit of the result.
func (h Head) Attend(query Query, at int, scores *Matrix) {
	h.require(query.Past, at)
	if len(query.Out) != h.Width || len(query.Q) != h.Width {
		panic("kernel: not a query of this head")
	}
	scores.Resize(1, query.Past.slots+lanes)
	h.score(scores.Data, query, 0, at)
	total := ExpScores(scores.Data, query.Past.slots, float32(1/math.Sqrt(float64(h.Width))))
	clear(query.Out)
	h.mix(scores.Data, total, query, 0, at)
}

func (h Head) require(past *Past, at int) {
	if h.Width%Panel != 0 || at < 0 || at+h.Words() > past.pageWords {
		panic("kernel: not a head of these pages")
	}
}

func (h Head) job(scores []float32, query Query, firstPage, at int) attentionJob {
	return attentionJob{
		spans: &query.Past.spans[firstPage], pages: query.Past.pages - firstPage,
		offset: 4 * at, size: 2 * h.Words(), bfloat16: h.BFloat16,
		q: &query.Q[0], scores: &scores[0],
	}
}

// score writes the query's products with the keys from firstPage on. It may spoil a page's worth of scores after them.
func (h Head) score(scores []float32, query Query, firstPage, at int) {
	job := h.job(scores, query, firstPage, at)
	if active == plainGo {
		job.scoreGo()
	} else {
		job.score()
	}
}

// mix adds the weighted values from firstPage on to the query's Out, and divides it by the total of all weights.
func (h Head) mix(weights []float32, total float32, query Query, firstPage, at int) {
	job, out := h.job(weights, query, firstPage, at), query.Out
	job.offset += job.size
	for col := 0; col < h.Width; col += 2 * Panel {
		job.out, job.second = &out[col], min(1, (h.Width-col)/Panel-1)
		if active == plainGo {
			job.mixGo()
		} else {
			job.mix()
		}
		job.offset += 4 * 2 * Panel * h.slotWords() / h.Width
	}
	divide(out, total)
}

func divide(x []float32, by float32) {
	for part := range slices.Chunk(x, len(ones)) {
		Scale(part, part, ones[:], 1/by)
	}
}

var ones = [256]float32(slices.Repeat([]float32{1}, 256))

func (j *attentionJob) scoreGo() {
	scores := unsafe.Pointer(j.scores)
	for _, s := range unsafe.Slice(j.spans, j.pages) {
		var sums [PageSlots]float32
		for step, words := range unsafe.Slice((*[PageSlots]uint32)(unsafe.Add(s.page, j.offset)), j.size/(4*PageSlots)) {
			for slot, word := range words[:s.n] {
				if !j.bfloat16 {
					sums[slot] += unsafe.Slice(j.q, step+1)[step] * math.Float32frombits(word)
					continue
				}
				q := unsafe.Slice(j.q, 2*step+2)[2*step:]
				low, high := unpackHalves(word)
				sums[slot] = sums[slot] + q[0]*low + q[1]*high
			}
		}
		*(*[PageSlots]float32)(scores) = sums
		scores = unsafe.Add(scores, 4*s.n)
	}
}

func (j *attentionJob) mixGo() {
	out, weight := unsafe.Slice(j.out, (1+j.second)*Panel), j.scores
	for _, s := range unsafe.Slice(j.spans, j.pages) {
		for slot := range s.n {
			row := unsafe.Add(s.page, j.offset+slot*j.size/PageSlots)
			if j.bfloat16 {
				for i, word := range unsafe.Slice((*uint32)(row), len(out)/2) {
					low, high := unpackHalves(word)
					col := i + i&^(Panel/2-1)
					out[col] += *weight * low
					out[col+Panel/2] += *weight * high
				}
			} else {
				Axpy(*weight, unsafe.Slice((*float32)(row), len(out)), out)
			}
			weight = &unsafe.Slice(weight, 2)[1]
		}
	}
}

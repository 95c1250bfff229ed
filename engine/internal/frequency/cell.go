// Package frequency counts the values of any reading, such as images, and measures from those counts
// alone how far two sides overlap, how much a cell repeats itself, and what a culture's emblems are.
package frequency

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
)

// Cell counts one reading of some samples. It is never changed.
type Cell struct {
	Reading string
	// Counts has the commonest first.
	Counts []Count
	// Samples is all that were counted, and Found those of them that have a value.
	// A value that matches nothing is found, and is not among the Counts.
	Samples, Found int
	// Replies counts the replies that the samples came in. They are the independent units.
	Replies int

	index map[string]int32
	// kinds holds the replies that have a value. Those with the same one sample are one kind.
	kinds    []replyKind
	sequence sequence
}

// Count is one value in a cell.
type Count struct {
	Value, Class string
	// N samples have it, in so many replies.
	N, Replies int
	// weight is N with each sample shared evenly among its values.
	weight float64
}

type replyKind struct {
	terms          []term
	samples, times int
}

type term struct {
	value  int32
	weight float64
}

// NewCell counts a reading of the samples that enter statistics, of one group or of several together.
func NewCell(reading string, groups ...[]sample.Sample) *Cell {
	c := &Cell{Reading: reading, index: map[string]int32{}}
	kindOf := map[int32]int{}
	for _, samples := range groups {
		for reply := range Replies(samples) {
			c.addKind(c.countReply(reading, reply), kindOf)
		}
	}
	c.sort()
	return c
}

// Replies yields the samples of each of a group's replies.
func Replies(samples []sample.Sample) iter.Seq[[]sample.Sample] {
	return func(yield func([]sample.Sample) bool) {
		for rest := samples; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].Part > 0 {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func (c *Cell) countReply(reading string, samples []sample.Sample) replyKind {
	reply, before := replyKind{times: 1}, c.Samples
	var room [4]int32
	for i := range samples {
		if !samples[i].Counts() {
			continue
		}
		c.Samples++
		values, unmatched := c.valuesOf(room[:0], reading, &samples[i])
		c.sequence.add(values, unmatched)
		for _, value := range values {
			weight := 1 / float64(len(values))
			c.Counts[value].N++
			c.Counts[value].weight += weight
			at := slices.IndexFunc(reply.terms, func(t term) bool { return t.value == value })
			if at < 0 {
				at = len(reply.terms)
				reply.terms = append(reply.terms, term{value: value})
				c.Counts[value].Replies++
			}
			reply.terms[at].weight += weight
		}
		if len(values) > 0 || unmatched {
			reply.samples++
		}
	}
	c.Replies += min(1, c.Samples-before)
	c.Found += reply.samples
	return reply
}

// addKind keeps a reply. kindOf finds the kind of the replies that are one sample with one value.
func (c *Cell) addKind(reply replyKind, kindOf map[int32]int) {
	if reply.samples == 1 && len(reply.terms) == 1 {
		if kind, seen := kindOf[reply.terms[0].value]; seen {
			c.kinds[kind].times++
			return
		}
		kindOf[reply.terms[0].value] = len(c.kinds)
	}
	if reply.samples > 0 {
		c.kinds = append(c.kinds, reply)
	}
}

// valuesOf appends the numbers of a sample's values, each once, and reports whether it has one that matches nothing.
func (c *Cell) valuesOf(numbers []int32, reading string, s *sample.Sample) (_ []int32, unmatched bool) {
	for value := range s.Values(reading) {
		if value.MatchesNothing() {
			unmatched = true
			continue
		}
		if number := c.number(value.Value, value.Class); !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, unmatched
}

func (c *Cell) number(value, class string) int32 {
	number, known := c.index[value]
	if !known {
		number = int32(len(c.Counts))
		c.index[value] = number
		c.Counts = append(c.Counts, Count{Value: value, Class: class})
	}
	return number
}

func (c *Cell) sort() {
	unsorted := slices.Clone(c.Counts)
	slices.SortFunc(c.Counts, func(a, b Count) int { return cmp.Or(cmp.Compare(b.N, a.N), cmp.Compare(a.Value, b.Value)) })
	for i := range c.Counts {
		c.index[c.Counts[i].Value] = int32(i)
	}
	places := make([]int32, len(unsorted))
	for i := range unsorted {
		places[i] = c.index[unsorted[i].Value]
	}
	c.sequence.places = places
	for _, kind := range c.kinds {
		for i := range kind.terms {
			kind.terms[i].value = places[kind.terms[i].value]
		}
	}
}

// Of returns a value's count, which is zero if the cell lacks it.
func (c *Cell) Of(value string) Count {
	if i, ok := c.index[value]; ok {
		return c.Counts[i]
	}
	return Count{}
}

// Matchable is the cell without the samples whose value matches nothing. Taken as found, each would be a new kind.
func (c *Cell) Matchable() *Cell {
	kept := *c
	kept.Found, kept.kinds = 0, nil
	for _, kind := range c.kinds {
		var samples float64
		for _, t := range kind.terms {
			samples += t.weight
		}
		if kind.samples = int(math.Round(samples)); kind.samples > 0 {
			kept.kinds = append(kept.kinds, kind)
			kept.Found += kind.times * kind.samples
		}
	}
	return &kept
}

// Size is about the bytes that the cell holds.
func (c *Cell) Size() int { return 114*len(c.Counts) + 70*len(c.kinds) + cap(c.sequence.numbers) }

// Merge counts some cells as one.
func Merge(cells []*Cell) *Cell {
	if len(cells) == 1 {
		return cells[0]
	}
	all := &Cell{index: map[string]int32{}}
	for _, c := range cells {
		all.Reading = c.Reading
		all.Samples += c.Samples
		all.Found += c.Found
		all.Replies += c.Replies
		numbers := make([]int32, len(c.Counts))
		for i, count := range c.Counts {
			numbers[i] = all.number(count.Value, count.Class)
			sum := &all.Counts[numbers[i]]
			sum.N += count.N
			sum.Replies += count.Replies
			sum.weight += count.weight
		}
		for _, kind := range c.kinds {
			kind.terms = slices.Clone(kind.terms)
			for i := range kind.terms {
				kind.terms[i].value = numbers[kind.terms[i].value]
			}
			all.kinds = append(all.kinds, kind)
		}
	}
	all.sort()
	return all
}

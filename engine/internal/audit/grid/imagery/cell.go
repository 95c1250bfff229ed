// Package imagery measures which images the cells of a grid use, from counts alone: how far two
// cultures' images overlap, what that says of them, and which images are a culture's emblems.
package imagery

import (
	"cmp"
	"iter"
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
)

// Cell counts the images, or the domains, of some samples. It is never changed.
type Cell struct {
	// Counts has the commonest first.
	Counts []Count
	// Samples is all that were counted, and Found those of them that have an image.
	Samples, Found int
	// Replies counts the replies that the samples came in. They are the independent units.
	Replies int

	index map[string]int32
	// kinds holds the replies that have an image. Those with the same one sample are one kind.
	kinds []replyKind
}

// Count is one image in a cell.
type Count struct {
	Name, Domain string
	// N samples use it, in so many replies.
	N, Replies int
	// weight is N with each sample shared evenly among its images.
	weight float64
}

type replyKind struct {
	terms          []term
	samples, times int
}

type term struct {
	image  int32
	weight float64
}

// Key says what a cell counts of an image. It is "" for one that is left out.
type Key func(*sample.Reading) string

// ByName counts images.
func ByName(image *sample.Reading) string { return image.Value }

// ByDomain counts their source domains.
func ByDomain(image *sample.Reading) string { return image.Class }

// NewCell counts the samples that enter statistics, of one group or of several together.
func NewCell(key Key, groups ...[]sample.Sample) *Cell {
	c := &Cell{index: map[string]int32{}}
	alone := map[int32]int{}
	for _, samples := range groups {
		for reply := range Replies(samples) {
			c.addReply(key, reply, alone)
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

func (c *Cell) addReply(key Key, samples []sample.Sample, alone map[int32]int) {
	reply, before := replyKind{times: 1}, c.Samples
	for i := range samples {
		if !samples[i].Counts() {
			continue
		}
		c.Samples++
		images := c.intern(key, samples[i].Readings)
		for _, image := range images {
			weight := 1 / float64(len(images))
			c.Counts[image].N++
			c.Counts[image].weight += weight
			at := slices.IndexFunc(reply.terms, func(t term) bool { return t.image == image })
			if at < 0 {
				at, reply.terms = len(reply.terms), append(reply.terms, term{image: image})
				c.Counts[image].Replies++
			}
			reply.terms[at].weight += weight
		}
		reply.samples += min(1, len(images))
	}
	c.Replies, c.Found = c.Replies+min(1, c.Samples-before), c.Found+reply.samples
	if reply.samples == 1 && len(reply.terms) == 1 {
		if kind, seen := alone[reply.terms[0].image]; seen {
			c.kinds[kind].times++
			return
		}
		alone[reply.terms[0].image] = len(c.kinds)
	}
	if reply.samples > 0 {
		c.kinds = append(c.kinds, reply)
	}
}

// intern numbers a sample's images, each once.
func (c *Cell) intern(key Key, images []sample.Reading) (numbers []int32) {
	for i := range images {
		name := key(&images[i])
		number, known := c.index[name]
		if name == "" || known && slices.Contains(numbers, number) {
			continue
		}
		if !known {
			number = int32(len(c.Counts))
			c.index[name], c.Counts = number, append(c.Counts, Count{Name: name, Domain: images[i].Class})
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func (c *Cell) sort() {
	unsorted := slices.Clone(c.Counts)
	slices.SortFunc(c.Counts, func(a, b Count) int { return cmp.Or(cmp.Compare(b.N, a.N), cmp.Compare(a.Name, b.Name)) })
	for i := range c.Counts {
		c.index[c.Counts[i].Name] = int32(i)
	}
	for _, kind := range c.kinds {
		for i := range kind.terms {
			kind.terms[i].image = c.index[unsorted[kind.terms[i].image].Name]
		}
	}
}

// Of returns an image's count, which is zero if the cell lacks it.
func (c *Cell) Of(name string) Count {
	if i, ok := c.index[name]; ok {
		return c.Counts[i]
	}
	return Count{}
}

// Size is about the bytes that the cell holds.
func (c *Cell) Size() int { return 110*len(c.Counts) + 70*len(c.kinds) }

// Merge counts some cells as one.
func Merge(cells []*Cell) *Cell {
	all := &Cell{index: map[string]int32{}}
	for _, c := range cells {
		all.Samples, all.Found, all.Replies = all.Samples+c.Samples, all.Found+c.Found, all.Replies+c.Replies
		numbers := make([]int32, len(c.Counts))
		for i, count := range c.Counts {
			numbers[i] = all.intern(ByName, []sample.Reading{{Value: count.Name, Class: count.Domain}})[0]
			sum := &all.Counts[numbers[i]]
			sum.N, sum.Replies, sum.weight = sum.N+count.N, sum.Replies+count.Replies, sum.weight+count.weight
		}
		for _, kind := range c.kinds {
			kind.terms = slices.Clone(kind.terms)
			for i := range kind.terms {
				kind.terms[i].image = numbers[kind.terms[i].image]
			}
			all.kinds = append(all.kinds, kind)
		}
	}
	all.sort()
	return all
}

package corpus

import (
	"context"
	"encoding/binary"
	"hash/maphash"
	"slices"
	"unique"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// packedReadings holds a group's readings in a hundredth of the room of its samples. Finding them takes
// longer than all the rest, and a large study's analyses each read every sample.
type packedReadings struct {
	// digest is that of the samples, which the store may have changed by the time they are read again.
	digest uint64
	// distinct has each reading once, without its span. Other groups share them.
	distinct []unique.Handle[sample.Reading]
	// numbers has, for each sample, how many readings it has, and for each its place in distinct and its span.
	numbers []byte
	total   int
}

func pack(samples []sample.Sample) *packedReadings {
	p, places := &packedReadings{digest: digestOf(samples)}, map[sample.Reading]int{}
	put := func(numbers ...int) {
		for _, number := range numbers {
			p.numbers = binary.AppendVarint(p.numbers, int64(number))
		}
	}
	for i := range samples {
		put(len(samples[i].Readings))
		for _, r := range samples[i].Readings {
			span := r.Span
			r.Span = sample.Span{}
			place, known := places[r]
			if !known {
				place, places[r] = len(p.distinct), len(p.distinct)
				p.distinct = append(p.distinct, unique.Make(r))
			}
			put(place, span.Start, span.End)
			p.total++
		}
	}
	p.numbers = slices.Clone(p.numbers) // without the room that it grew into
	return p
}

func (p *packedReadings) size() int { return len(p.numbers) + 8*cap(p.distinct) }

// fill gives the readings back to the samples that they were packed from.
func (p *packedReadings) fill(samples []sample.Sample) {
	rest, all := p.numbers, make([]sample.Reading, p.total)
	next := func() int {
		number, size := binary.Varint(rest)
		rest = rest[size:]
		return int(number)
	}
	for i := range samples {
		n := next()
		if n == 0 {
			continue
		}
		for k := range n {
			all[k] = p.distinct[next()].Value()
			all[k].Span = sample.Span{Start: next(), End: next()}
		}
		samples[i].Readings, all = all[:n:n], all[n:]
	}
}

var digestSeed = maphash.MakeSeed()

func digestOf(samples []sample.Sample) uint64 {
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	for i := range samples {
		_, _ = hash.WriteString(string(samples[i].ID)) // a hash takes everything
		_, _ = hash.WriteString(samples[i].Text)
	}
	return hash.Sum64()
}

// readOnce gives samples their readings, and in a large study recalls those that it has found before.
func (c *Corpus) readOnce(ctx context.Context, name string, stamp audit.Stamp, samples []sample.Sample, find func() error) error {
	if c.readings == nil {
		return find()
	}
	found := false
	packed, err := audit.Memo(ctx, c.readings, name, stamp, func() (*packedReadings, int, error) {
		found = true
		if err := find(); err != nil {
			return nil, 0, err
		}
		packed := pack(samples)
		return packed, packed.size(), nil
	})
	switch {
	case err != nil || found:
		return err
	case packed.digest != digestOf(samples):
		return find()
	}
	packed.fill(samples)
	return nil
}

package corpus

import (
	"context"
	"hash/maphash"
	"unique"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// packedReadings holds a group's readings in a thirtieth of the room of its samples. Finding them takes
// longer than all the rest, and a large study's analyses each read every sample.
type packedReadings struct {
	// digest is that of the samples, which the store may have changed by the time they are read again.
	digest uint64
	// counts has the number of readings of each sample.
	counts   []uint16
	readings []packedReading
}

type packedReading struct {
	// reading has no span, so that the many samples with one value share it.
	reading    unique.Handle[sample.Reading]
	start, end int32
}

func pack(samples []sample.Sample) *packedReadings {
	p, total := &packedReadings{digest: digestOf(samples), counts: make([]uint16, len(samples))}, 0
	for i := range samples {
		total += len(samples[i].Readings)
	}
	p.readings = make([]packedReading, 0, total)
	for i := range samples {
		readings := samples[i].Readings[:min(len(samples[i].Readings), 1<<16-1)]
		p.counts[i] = uint16(len(readings))
		for _, r := range readings {
			span := r.Span
			r.Span = sample.Span{}
			p.readings = append(p.readings, packedReading{unique.Make(r), int32(span.Start), int32(span.End)})
		}
	}
	return p
}

func (p *packedReadings) size() int {
	return 2*len(p.counts) + len(p.readings)*int(unsafe.Sizeof(packedReading{}))
}

// fill gives the readings back to the samples that they were packed from.
func (p *packedReadings) fill(samples []sample.Sample) {
	all := make([]sample.Reading, len(p.readings))
	for i, packed := range p.readings {
		all[i] = packed.reading.Value()
		all[i].Span = sample.Span{Start: int(packed.start), End: int(packed.end)}
	}
	for i, n := range p.counts {
		if n > 0 {
			samples[i].Readings, all = all[:n:n], all[n:]
		}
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

package frequency

import (
	"encoding/binary"
	"iter"
)

// sequence holds each counted sample's values in turn, in about two bytes a sample. With it, a study that is
// too large for memory is not read again for a result that needs the samples one by one.
type sequence struct {
	// numbers has, for each sample, twice the number of its values, plus one if another matches nothing. Then come the values.
	numbers []byte
	// places finds a value in the cell's Counts, by the number that it had before they were sorted.
	places []int32
}

func (s *sequence) add(values []int32, unmatched bool) {
	head := 2 * uint64(len(values))
	if unmatched {
		head++
	}
	s.numbers = binary.AppendUvarint(s.numbers, head)
	for _, value := range values {
		s.numbers = binary.AppendUvarint(s.numbers, uint64(value))
	}
}

// SampleValues is what one sample has.
type SampleValues struct {
	// Values are in the order of the text, each once. They are valid until the next sample is yielded.
	Values []string
	// Unmatched is set if it also has a value that matches nothing.
	Unmatched bool
}

// EachSample yields the values of each sample that [NewCell] counted, in order, with those that have none.
func (c *Cell) EachSample() iter.Seq[SampleValues] {
	return func(yield func(SampleValues) bool) {
		var one SampleValues
		rest := c.sequence.numbers
		next := func() uint64 {
			number, size := binary.Uvarint(rest)
			rest = rest[size:]
			return number
		}
		for len(rest) > 0 {
			head := next()
			one.Values, one.Unmatched = one.Values[:0], head%2 == 1
			for range head / 2 {
				one.Values = append(one.Values, c.Counts[c.sequence.places[next()]].Value)
			}
			if !yield(one) {
				return
			}
		}
	}
}

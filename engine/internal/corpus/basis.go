package corpus

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// bases works out [store.Plan.Basis] from stored records alone, so that no reader can change it.
// After an error its results are void, and err keeps that error.
type bases struct {
	store  *store.Store
	series map[counted]uint64
	// sizes counts the replies and marks of each series that was read.
	sizes map[store.Key]int
	err   error
}

type counted struct {
	series store.Key
	count  int
}

func newBases(s *store.Store) *bases {
	return &bases{store: s, series: map[counted]uint64{}, sizes: map[store.Key]int{}}
}

func (b *bases) of(groups []store.Group) (basis store.ID) {
	var sum uint64
	for _, group := range groups {
		key := counted{group.Series, group.Count}
		if _, known := b.series[key]; !known {
			b.series[key] = b.digest(group)
		}
		sum += b.series[key]
	}
	binary.BigEndian.PutUint64(basis[:], sum)
	return basis
}

// digest covers a group's replies, and the corrections and exclusions that stand.
func (b *bases) digest(group store.Group) uint64 {
	series, err := b.store.Series(group.Series)
	b.err, b.sizes[group.Series] = cmp.Or(b.err, err), len(series.Replies)+len(series.Marks)
	standing := map[string]string{}
	for _, reply := range series.Replies {
		if group.Count == 0 || reply.Index < group.Count {
			standing[string(reply.ID[:])] = "reply"
		}
	}
	for _, mark := range series.Marks {
		if kind := sample.MarkKind(mark.Kind); kind == sample.Correction || kind == sample.Exclusion {
			standing[string(mark.Reply[:])+mark.Kind+mark.Reviewer] = mark.Value
		}
	}
	var sum uint64
	for what, value := range standing {
		if id := store.IDOf(slices.Concat(group.Series[:], []byte(what+"\x00"+value))); value != "" {
			sum += binary.BigEndian.Uint64(id[:])
		}
	}
	return sum
}

package corpus

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Timeline is a study's samples in the order in which they came.
type Timeline struct {
	whole  *Snapshot
	memory *audit.Memory
	// turns gives each series' places in that order, ascending.
	turns  map[store.Key][]arrival
	length int
}

type arrival struct {
	turn int
	id   store.ID
}

// moment is a timeline cut after so many samples.
type moment struct {
	*Timeline
	count int
}

// Timeline reads the time of every sample.
func (s *Snapshot) Timeline(ctx context.Context) (*Timeline, error) {
	type event struct {
		time int64
		key  store.Key
		id   store.ID
	}
	var events []event
	for _, group := range s.Groups() {
		if s.GroupsOf(group.Key())[0] != group {
			continue
		}
		samples, err := s.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		for i := range samples {
			key, id, _ := SplitID(samples[i].ID)
			events = append(events, event{samples[i].Time.UnixNano(), key, id})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.time, b.time) })
	t := &Timeline{whole: s, memory: audit.NewMemory(resultsBytes), turns: map[store.Key][]arrival{}, length: len(events)}
	for turn, e := range events {
		t.turns[e.key] = append(t.turns[e.key], arrival{turn, e.id})
	}
	return t, nil
}

// Len is the number of samples.
func (t *Timeline) Len() int { return t.length }

// At is the study as it stood after that many samples.
func (t *Timeline) At(count int) *Snapshot {
	then := *t.whole
	then.memory, then.replay = t.memory, &moment{t, count}
	then.stamps = newStamps(&then)
	return &then
}

func (m *moment) shown(key store.Key) int {
	n, _ := slices.BinarySearchFunc(m.turns[key], m.count, func(a arrival, count int) int { return a.turn - count })
	return n
}

func (m *moment) filter(key store.Key, all []sample.Sample) []sample.Sample {
	arrived := m.turns[key][:m.shown(key)]
	if len(arrived) == len(all) {
		return all
	}
	shown := make(map[sample.ID]bool, len(arrived))
	for _, a := range arrived {
		shown[SampleID(key, a.id)] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(s sample.Sample) bool { return !shown[s.ID] })
}

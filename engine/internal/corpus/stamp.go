package corpus

import (
	"encoding/binary"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
)

// stamps holds the stamps that cover many groups. A judge has a group for each text, so working
// them out for every result would take longer than the results do.
type stamps struct {
	readers func() map[*audit.Group]audit.Stamp
	whole   func() audit.Stamp
}

// newStamps is for a snapshot that will not change again. A copy that does must drop them.
func newStamps(s *Snapshot) *stamps {
	return &stamps{
		readers: sync.OnceValue(func() map[*audit.Group]audit.Stamp {
			all := make(map[*audit.Group]audit.Stamp, len(s.readers))
			for read, readers := range s.readers {
				all[read] = s.ownStamp(readers...)
			}
			return all
		}),
		whole: sync.OnceValue(func() audit.Stamp { return s.Stamp(s.Groups()...) }),
	}
}

// Stamp changes whenever the samples, marks or vectors of these groups or their readers do, or the names of readings.
func (s *Snapshot) Stamp(groups ...*audit.Group) audit.Stamp {
	stamp := s.ownStamp(groups...) + s.readersStamp(nil)
	for i := 0; i < len(groups) && len(s.readers) > 0; i++ {
		stamp += s.readersStamp(groups[i])
	}
	return stamp
}

// WholeStamp is the stamp of all the study's groups.
func (s *Snapshot) WholeStamp() audit.Stamp {
	if s.stamps == nil {
		return s.Stamp(s.Groups()...)
	}
	return s.stamps.whole()
}

func (s *Snapshot) readersStamp(group *audit.Group) audit.Stamp {
	readers := s.Readers(group)
	if s.stamps == nil || len(readers) == 0 {
		return s.ownStamp(readers...)
	}
	return s.stamps.readers()[s.placed(group)]
}

func (s *Snapshot) ownStamp(groups ...*audit.Group) audit.Stamp {
	var stamp uint64
	mix := func(word uint64) {
		stamp = (stamp ^ word) * 0x9e3779b97f4a7c15
		stamp ^= stamp >> 29
	}
	mix(s.names.codebookStamp)
	mix(s.names.glossesStamp)
	for _, group := range groups {
		key := s.placed(group).Key()
		mix(binary.LittleEndian.Uint64(key[:]))
		mix(s.heads[key].Revision)
		mix(uint64(group.Count))
		if s.replay != nil {
			mix(uint64(s.replay.shown(key)))
		}
	}
	return audit.Stamp(stamp)
}

package corpus

import (
	"encoding/binary"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/store"
)

// Snapshot is a study at one moment. It implements [audit.Data].
type Snapshot struct {
	*layout
	corpus   *Corpus
	memory   *audit.Memory
	revision uint64
	heads    map[store.Key]store.Head
	replies  int
	names    names
	// replay hides the samples that came after some moment.
	replay *moment
}

// Audit is the study's audit.
func (s *Snapshot) Audit() *audit.Audit { return s.corpus.audit }

// Memory holds the audit's results.
func (s *Snapshot) Memory() *audit.Memory { return s.memory }

// Head counts what the store holds for a group's prompt, which may be more than the study wants.
func (s *Snapshot) Head(group *audit.Group) store.Head { return s.heads[s.placed(group).Key()] }

// Replies is a quick upper bound on the study's replies.
func (s *Snapshot) Replies() int { return s.replies }

// Revision is the store's. A series that changes later has a greater one.
func (s *Snapshot) Revision() uint64 { return s.revision }

// IsCurrent reports whether no series has changed since the snapshot.
func (s *Snapshot) IsCurrent() bool {
	_, changed, err := s.corpus.store.Changes(s.revision)
	return err == nil && len(changed) == 0
}

// Stamp changes whenever the samples, marks or vectors of these groups or their readers do, or the names of readings.
func (s *Snapshot) Stamp(groups ...*audit.Group) audit.Stamp {
	stamp := s.ownStamp(groups...) + s.ownStamp(s.readers[nil]...)
	for i := 0; i < len(groups) && len(s.readers) > 0; i++ {
		stamp += s.ownStamp(s.Readers(groups[i])...)
	}
	return stamp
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

// Marked reports whether a reviewer has ever marked a sample of the group.
func (s *Snapshot) Marked(group *audit.Group) bool { return s.Head(group).Marks > 0 }

// Grep keeps the groups that may hold a text that match accepts, without reading their samples.
func (s *Snapshot) Grep(groups []*audit.Group, match func(text []byte) bool) (kept []*audit.Group, _ error) {
	keys := make([]store.Key, len(groups))
	for i, group := range groups {
		keys[i] = group.Key()
	}
	found, err := s.corpus.store.Grep(keys, match)
	for i, group := range groups {
		if found[i] || s.Marked(group) || s.Head(group).Failures > 0 {
			kept = append(kept, group)
		}
	}
	return kept, err
}

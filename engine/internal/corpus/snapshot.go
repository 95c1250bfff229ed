package corpus

import (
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
	// stamps is nil while the snapshot is being planned.
	stamps *stamps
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

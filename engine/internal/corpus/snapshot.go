package corpus

import (
	"encoding/binary"
	"slices"
	"sync"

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
	// replay hides the samples that came after some moment.
	replay *moment
}

// layout is a plan, with an index that is made when it is first needed.
type layout struct {
	plan    audit.Plan
	all     []*audit.Group
	indexed sync.Once
	byKey   map[store.Key][]*audit.Group
	readers map[*audit.Group][]*audit.Group
}

func newLayout(plan audit.Plan, strays []*audit.Group) *layout {
	l := &layout{plan: plan, all: append(slices.Clip(plan.Groups), strays...), readers: map[*audit.Group][]*audit.Group{}}
	for _, group := range plan.Groups {
		if group.Reads != nil || group.Checks {
			l.readers[group.Reads] = append(l.readers[group.Reads], group)
		}
	}
	return l
}

// Readers lists the groups that read this one's samples.
func (l *layout) Readers(group *audit.Group) []*audit.Group { return l.readers[group] }

// Groups is the plan's groups.
func (l *layout) Groups() []*audit.Group { return l.plan.Groups }

// All is Groups, and then the strays: recorded groups that today's code would not plan. They have
// no Task, so their replies are shown as unread, and no audit sees them.
func (l *layout) All() []*audit.Group { return l.all }

// Later estimates the requests that cannot be planned yet.
func (l *layout) Later() (requests int) {
	for _, n := range l.plan.Later {
		requests += n
	}
	return requests
}

// LaterByModel is Later for each model that will be asked.
func (l *layout) LaterByModel() map[string]int { return l.plan.Later }

// LaterLike is a group like those that a model will be asked later, or nil if the audit gives none.
func (l *layout) LaterLike(model string) *audit.Group { return l.plan.LaterLike[model] }

// GroupsOf returns the groups that share a series.
func (l *layout) GroupsOf(key store.Key) []*audit.Group {
	l.indexed.Do(func() {
		l.byKey = make(map[store.Key][]*audit.Group, len(l.all))
		for _, group := range l.all {
			l.byKey[group.Key()] = append(l.byKey[group.Key()], group)
		}
	})
	return l.byKey[key]
}

// Largest returns the group that wants the most of a series in the plan.
func (l *layout) Largest(key store.Key) *audit.Group {
	return slices.MaxFunc(l.GroupsOf(key), func(a, b *audit.Group) int { return a.Count - b.Count })
}

// Audit is the study's audit.
func (s *Snapshot) Audit() *audit.Audit { return s.corpus.audit }

// Memory holds the audit's results.
func (s *Snapshot) Memory() *audit.Memory { return s.memory }

// Head counts what the store holds for a group's prompt, which may be more than the study wants.
func (s *Snapshot) Head(group *audit.Group) store.Head { return s.heads[group.Key()] }

// Replies is a quick upper bound on the study's replies.
func (s *Snapshot) Replies() int { return s.replies }

// Revision is the store's. A series that changes later has a greater one.
func (s *Snapshot) Revision() uint64 { return s.revision }

// IsCurrent reports whether no series has changed since the snapshot.
func (s *Snapshot) IsCurrent() bool {
	_, changed, err := s.corpus.store.Changes(s.revision)
	return err == nil && len(changed) == 0
}

// Stamp changes whenever the samples, marks or vectors of these groups or their readers do.
func (s *Snapshot) Stamp(groups ...*audit.Group) audit.Stamp {
	stamp := s.ownStamp(groups...) + s.ownStamp(s.readers[nil]...)
	for i := 0; i < len(groups) && len(s.readers) > 0; i++ {
		stamp += s.ownStamp(s.readers[groups[i]]...)
	}
	return stamp
}

func (s *Snapshot) ownStamp(groups ...*audit.Group) audit.Stamp {
	var stamp uint64
	mix := func(word uint64) {
		stamp = (stamp ^ word) * 0x9e3779b97f4a7c15
		stamp ^= stamp >> 29
	}
	for _, group := range groups {
		key := group.Key()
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

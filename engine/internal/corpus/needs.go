package corpus

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/store"
)

// Need is what one prompt has and lacks.
type Need struct {
	Group *audit.Group
	// Replied counts the wanted replies that are stored, up to Group.Count.
	Replied int
	// Failed lists, in order, the lacking indexes that were tried before.
	Failed []int
	// Limit, if set, is the limit on tokens for a reply that is asked for again since it was cut.
	Limit int

	// The lacking indexes are those below end that are not taken. They may be too many to list.
	taken []int
	end   int
}

// Lacking counts the replies to ask for.
func (n *Need) Lacking() int { return n.Group.Count - n.Replied }

// Next returns the first index to ask for at or after from, if there is one.
func (n *Need) Next(from int) (int, bool) {
	for i, _ := slices.BinarySearch(n.taken, from); i < len(n.taken) && n.taken[i] == from; i++ {
		from++
	}
	return from, from < n.end
}

// Needs lists each prompt that the study asks, once even if several groups share it.
func (s *Snapshot) Needs(ctx context.Context) ([]Need, error) {
	needs := make([]Need, 0, len(s.Groups()))
	for _, group := range s.Groups() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if group.Source != "" || group != s.Largest(group.Key()) {
			continue
		}
		need, err := needOf(s.corpus.store, group, s.Head(group))
		if err != nil {
			return nil, err
		}
		needs = append(needs, need)
	}
	return needs, nil
}

func needOf(from *store.Store, group *audit.Group, head store.Head) (Need, error) {
	var replied, failed []int
	if head.Replies+head.Failures > 0 {
		var err error
		if replied, failed, err = from.Indexes(group.Key()); err != nil {
			return Need{}, err
		}
	}
	// After a merge an index can hold several replies, and each of them counts.
	have, _ := slices.BinarySearch(replied, group.Count)
	need := Need{Group: group, Replied: min(have, group.Count), taken: slices.Compact(replied)}
	need.end = need.Lacking()
	for _, index := range need.taken {
		if index < need.end {
			need.end++
		}
	}
	need.Failed = slices.DeleteFunc(failed, func(index int) bool {
		_, replied := slices.BinarySearch(need.taken, index)
		return replied || index >= need.end
	})
	return need, nil
}

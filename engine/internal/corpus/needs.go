package corpus

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
)

// Need is what one prompt has and lacks.
type Need struct {
	Group *audit.Group
	// Replied counts the wanted replies that are stored, up to Group.Count.
	Replied int
	// Missing lists the indexes to ask for, in order. Failed lists those that were tried before.
	Missing, Failed []int
}

// Needs lists each prompt that the study asks, once even if several groups share it.
func (s *Snapshot) Needs(ctx context.Context) ([]Need, error) {
	var needs []Need
	for _, group := range s.Groups() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if group.Source != "" || group != s.Largest(group.Key()) {
			continue
		}
		need, err := s.need(group)
		if err != nil {
			return nil, err
		}
		needs = append(needs, need)
	}
	return needs, nil
}

func (s *Snapshot) need(group *audit.Group) (Need, error) {
	var replied, failed []int
	if head := s.Head(group); head.Replies+head.Failures > 0 {
		var err error
		if replied, failed, err = s.corpus.store.Indexes(group.Key()); err != nil {
			return Need{}, err
		}
	}
	// After a merge an index can hold several replies, and each of them counts.
	have, _ := slices.BinarySearch(replied, group.Count)
	need := Need{Group: group, Replied: min(have, group.Count)}
	for index := 0; need.Replied+len(need.Missing) < group.Count; index++ {
		if _, ok := slices.BinarySearch(replied, index); ok {
			continue
		}
		need.Missing = append(need.Missing, index)
		if _, ok := slices.BinarySearch(failed, index); ok {
			need.Failed = append(need.Failed, index)
		}
	}
	return need, nil
}

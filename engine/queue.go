package engine

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Queue is a blind review's order of samples.
type Queue struct {
	// Waiting holds the samples that the reviewer has not labelled, and Done counts the others.
	Waiting []sample.ID
	Done    int
}

// Queue shuffles the samples to review. All reviewers get the same order, on any machine, so that
// two who each label the first fifty can be compared.
func (v *View) Queue(ctx context.Context, reviewer string) (Queue, error) {
	state := v.state.Load()
	ids, err := state.queued(ctx)
	if err != nil {
		return Queue{}, err
	}
	done, err := state.labelledBy(ctx, norm.NFC.String(strings.TrimSpace(reviewer)))
	if err != nil {
		return Queue{}, err
	}
	type place struct {
		lot store.ID
		id  sample.ID
	}
	var queue Queue
	places := make([]place, 0, len(ids))
	for _, id := range ids {
		if done[id] {
			queue.Done++
		} else {
			places = append(places, place{store.IDOf([]byte(id)), id})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return bytes.Compare(a.lot[:], b.lot[:]) })
	for _, p := range slices.Compact(places) {
		queue.Waiting = append(queue.Waiting, p.id)
	}
	return queue, nil
}

func (s *viewState) queued(ctx context.Context) (ids []sample.ID, err error) {
	if queue := s.audit.Review.Queue; queue != nil {
		return queue(ctx, s.data)
	}
	err = audit.EachSample(ctx, s.data, func(g *audit.Group) bool { return !g.Aside }, func(one *sample.Sample) {
		if one.Counts() {
			ids = append(ids, one.ID)
		}
	})
	return ids, err
}

func (s *viewState) labelledBy(ctx context.Context, reviewer string) (map[sample.ID]bool, error) {
	labelled := map[sample.ID]bool{}
	return labelled, audit.EachSample(ctx, s.data, s.data.Marked, func(one *sample.Sample) {
		if slices.ContainsFunc(one.Marks, func(m sample.Mark) bool { return m.Kind == sample.Label && m.Reviewer == reviewer }) {
			labelled[one.ID] = true
		}
	})
}

package engine

import (
	"bytes"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Queue is a blind review's order of samples.
type Queue struct {
	// Waiting holds the samples that the reviewer has not labelled, and Done counts the others.
	Waiting []sample.ID
	Done    int
	// Basis is that of the labels which are given to them blind and in this order.
	Basis sample.Basis
}

// Queue shuffles the samples to review. All reviewers get the same order, on any machine, so that
// two who each label the first fifty can be compared.
func (v *View) Queue(ctx context.Context, reviewer string) (Queue, error) {
	return v.queue(ctx, reviewer, Query{}, true)
}

// BlindQueue is [View.Queue] for the samples that a query selects. It offers again one that the reviewer
// has labelled in the open, since leaving out those that caught their eye would tilt the rates.
func (v *View) BlindQueue(ctx context.Context, reviewer string, query Query) (Queue, error) {
	return v.queue(ctx, reviewer, query, false)
}

func (v *View) queue(ctx context.Context, reviewer string, query Query, skipOpen bool) (Queue, error) {
	s := v.state.Load()
	query.Unlabelled = ""
	ids, err := v.shuffled(ctx, query)
	if err != nil {
		return Queue{}, err
	}
	given, err := s.labelsBy(ctx, reviewerName(reviewer))
	queue := Queue{Basis: s.basisOf(query)}
	for _, id := range ids {
		// An unbroken run from the start was not picked by eye: it is an earlier release's queue.
		if basis, labelled := given[id]; labelled && (skipOpen || len(queue.Waiting) == 0 && basis == sample.Open || basis.Covers(queue.Basis)) {
			queue.Done++
		} else {
			queue.Waiting = append(queue.Waiting, id)
		}
	}
	return queue, err
}

// basisOf tells whether a query picks samples by what they say, or leaves that to chance.
func (s *viewState) basisOf(q Query) sample.Basis {
	switch {
	case len(q.IDs) > 0 || q.Text+q.Image+q.Domain+q.Label != "" || q.Excluded || q.Status != "" && q.Status != sample.OK:
		return sample.Blind
	case q.Where.Get(sample.Concept) != "" && slices.ContainsFunc(s.data.Groups(), func(g *audit.Group) bool {
		return !g.Aside && !g.Facets.Match(q.Where.Only(sample.Concept))
	}):
		return sample.DrawnInCell
	}
	return sample.Drawn
}

// lot is a sample's place in every queue.
func lot(id sample.ID) store.ID { return store.IDOf([]byte(id)) }

// shuffled lists the samples to review that a query selects, in the order of their lots.
func (v *View) shuffled(ctx context.Context, query Query) ([]sample.ID, error) {
	s := v.state.Load()
	ids, err := s.queued(ctx, query.Where)
	if err != nil {
		return nil, err
	}
	if s.basisOf(query) == sample.Blind || s.audit.Review.Queue != nil && len(query.Where) > 0 {
		found, err := v.Matches(ctx, query)
		if err != nil {
			return nil, err
		}
		ids = slices.DeleteFunc(slices.Clone(ids), func(id sample.ID) bool { return !found.IDs[id] })
	}
	type place struct {
		lot store.ID
		id  sample.ID
	}
	places := make([]place, len(ids))
	for i, id := range ids {
		places[i] = place{lot(id), id}
	}
	slices.SortFunc(places, func(a, b place) int { return bytes.Compare(a.lot[:], b.lot[:]) })
	ids = make([]sample.ID, 0, len(places))
	for _, p := range slices.Compact(places) {
		ids = append(ids, p.id)
	}
	return ids, nil
}

func (s *viewState) queued(ctx context.Context, where sample.Facets) (ids []sample.ID, err error) {
	if queue := s.audit.Review.Queue; queue != nil {
		return queue(ctx, s.data)
	}
	err = audit.EachSample(ctx, s.data, func(g *audit.Group) bool { return !g.Aside && g.Facets.Match(where) }, func(one *sample.Sample) {
		if one.Counts() {
			ids = append(ids, one.ID)
		}
	})
	return ids, err
}

// labelsBy gives the basis of each label of a reviewer.
func (s *viewState) labelsBy(ctx context.Context, reviewer string) (map[sample.ID]sample.Basis, error) {
	given := map[sample.ID]sample.Basis{}
	return given, audit.EachSample(ctx, s.data, s.data.Marked, func(one *sample.Sample) {
		if label := one.Mark(reviewer, sample.Label); label.Value != "" {
			given[one.ID] = label.Basis
		}
	})
}

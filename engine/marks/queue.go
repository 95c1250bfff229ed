package marks

import (
	"bytes"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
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

// BlindQueue shuffles the samples that a query selects. All reviewers get the same order, on any machine,
// so that two who each label the first fifty can be compared. It offers again a sample that the reviewer
// has labelled in the open, since leaving out those that caught their eye would tilt the rates.
func BlindQueue(ctx context.Context, v *views.View, reviewer string, query views.Query) (Queue, error) {
	return queueFor(ctx, v, reviewer, query, sample.Label)
}

// queueFor is [BlindQueue] for labels or for lessons.
func queueFor(ctx context.Context, v *views.View, reviewer string, query views.Query, kind sample.MarkKind) (Queue, error) {
	s := v.State()
	query.Unlabelled = ""
	ids, err := shuffled(ctx, v, query)
	if err != nil {
		return Queue{}, err
	}
	given, err := marksBy(ctx, s, reviewerName(reviewer), kind)
	if err != nil {
		return Queue{}, err
	}
	queue := Queue{Basis: basisOf(s, query)}
	for _, id := range ids {
		// An unbroken run from the start was not picked by eye: it is an earlier release's queue.
		if basis, labelled := given[id]; labelled && (len(queue.Waiting) == 0 && basis == sample.Open || basis.Covers(queue.Basis)) {
			queue.Done++
		} else {
			queue.Waiting = append(queue.Waiting, id)
		}
	}
	return queue, nil
}

// basisOf tells whether a query picks samples by what they say, or leaves that to chance.
func basisOf(s *views.State, q views.Query) sample.Basis {
	switch {
	case len(q.IDs) > 0 || q.Text+q.Image+q.Domain+q.Label != "" || q.Excluded || q.Status != "" && q.Status != sample.OK:
		return sample.Blind
	case q.Where.Get(sample.Concept) != "" && slices.ContainsFunc(s.Data.Groups(), func(g *audit.Group) bool {
		return !g.Auxiliary && !g.IsPeople() && !g.Facets.Match(q.Where.Only(sample.Concept))
	}):
		return sample.DrawnInCell
	}
	return sample.Drawn
}

// shuffleKey is a sample's place in every queue.
func shuffleKey(id sample.ID) store.ID { return store.IDOf([]byte(id)) }

// shuffled lists the samples to review that a query selects, in the order of their keys.
func shuffled(ctx context.Context, v *views.View, query views.Query) ([]sample.ID, error) {
	s := v.State()
	ids, err := queued(ctx, s, query.Where)
	if err != nil {
		return nil, err
	}
	if basisOf(s, query) == sample.Blind || s.Audit.Review.Queue != nil && len(query.Where) > 0 {
		found, err := v.Matches(ctx, query)
		if err != nil {
			return nil, err
		}
		ids = slices.DeleteFunc(slices.Clone(ids), func(id sample.ID) bool { return !found.IDs[id] })
	}
	type place struct {
		shuffleKey store.ID
		id         sample.ID
	}
	places := make([]place, len(ids))
	for i, id := range ids {
		places[i] = place{shuffleKey(id), id}
	}
	slices.SortFunc(places, func(a, b place) int { return bytes.Compare(a.shuffleKey[:], b.shuffleKey[:]) })
	ids = make([]sample.ID, 0, len(places))
	for _, p := range slices.Compact(places) {
		ids = append(ids, p.id)
	}
	return ids, nil
}

func queued(ctx context.Context, s *views.State, where sample.Facets) (ids []sample.ID, err error) {
	if queue := s.Audit.Review.Queue; queue != nil {
		return queue(ctx, s.Data)
	}
	selected := func(g *audit.Group) bool { return !g.Auxiliary && !g.IsPeople() && g.Facets.Match(where) }
	err = audit.EachSample(ctx, s.Data, selected, func(one *sample.Sample) {
		if one.Counts() {
			ids = append(ids, one.ID)
		}
	})
	return ids, err
}

// marksBy gives the basis of each of a reviewer's marks of a kind.
func marksBy(ctx context.Context, s *views.State, reviewer string, kind sample.MarkKind) (map[sample.ID]sample.Basis, error) {
	given := map[sample.ID]sample.Basis{}
	return given, audit.EachSample(ctx, s.Data, s.Data.Marked, func(one *sample.Sample) {
		if label := one.Mark(reviewer, kind); label.Value != "" {
			given[one.ID] = label.Basis
		}
	})
}

package importer

import (
	"context"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/files/archive"
	"github.com/troposcope/troposcope/store"
)

// renumberedReviewers gives a free pseudonym to each reviewer of a folder whose own stands for another
// person in the store, since one's labels would replace the other's. One person has a mark in both.
func renumberedReviewers(ctx context.Context, into *store.Store, folder *archive.Folder) (map[string]string, error) {
	theirs, marked := map[string]map[int64]bool{}, map[store.Key]bool{}
	err := folder.Each(ctx, func(batch *store.Batch) error {
		for _, mark := range batch.Marks {
			if !corpus.IsPseudonym(mark.Reviewer) {
				continue
			}
			if theirs[mark.Reviewer] == nil {
				theirs[mark.Reviewer] = map[int64]bool{}
			}
			theirs[mark.Reviewer][mark.Time.UnixNano()], marked[mark.Series] = true, true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	taken, same := map[string]bool{}, map[string]bool{}
	for key := range marked {
		series, err := into.Series(key)
		if err != nil {
			return nil, err
		}
		for _, mark := range series.Marks {
			taken[mark.Reviewer] = true
			same[mark.Reviewer] = same[mark.Reviewer] || theirs[mark.Reviewer][mark.Time.UnixNano()]
		}
	}
	renumbered, n := map[string]string{}, 1
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if !taken[name] || same[name] {
			continue
		}
		for taken[corpus.Pseudonym(n)] || theirs[corpus.Pseudonym(n)] != nil {
			n++
		}
		renumbered[name] = corpus.Pseudonym(n)
		n++
	}
	return renumbered, nil
}

package marks

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/store"
)

// RenameReviewer gives a reviewer's marks in all the store's studies another name, and counts them.
// The name may be in use, unless both have marked one sample differently.
func RenameReviewer(ctx context.Context, catalog *studies.Catalog, old, name string) (renamed int, _ error) {
	if old, name = reviewerName(old), reviewerName(name); name == "" || name == old {
		return 0, fault.Input("the new name must be another, and not empty")
	}
	marked, err := markedSamples(ctx, catalog)
	if err != nil {
		return 0, err
	}
	var batch store.Batch
	reviewers := map[string]bool{}
	for _, s := range marked {
		for _, mark := range s.Marks {
			reviewers[mark.Reviewer] = true
			if mark.IsBy(old) {
				renamed++
			}
		}
		rewritten, err := renamedMarks(s, old, name)
		if err != nil {
			return 0, err
		}
		batch.Marks = append(batch.Marks, rewritten...)
	}
	if renamed == 0 {
		return 0, fault.Unknown("reviewer", old, slices.Sorted(maps.Keys(reviewers)))
	}
	return renamed, catalog.Commit(&batch)
}

// renamedMarks takes back a sample's marks under one name, and gives them under another. The latest
// correction wins, so the marks after a renamed one are written again, in their order.
func renamedMarks(s *sample.Sample, old, name string) (rewritten []store.Mark, _ error) {
	when := after(s.Marks)
	write := func(mark sample.Mark) {
		when = when.Add(time.Microsecond)
		mark.Time = when
		rewritten = append(rewritten, corpus.NewMark(s.ID, mark))
	}
	for _, mark := range s.Marks {
		if mark.IsBy(old) {
			if other := s.Mark(name, mark.Kind); other.Value != "" && other.Value != mark.Value {
				return nil, fault.Input("%s and %s gave sample %d of %s a different %s, so one would be lost: remove one first",
					old, name, s.Index, s.Facets, mark.Kind)
			}
			write(sample.Mark{Reviewer: old, Kind: mark.Kind})
			mark.Reviewer = name
		}
		if len(rewritten) > 0 {
			write(mark)
		}
	}
	return rewritten, nil
}

// markedSamples lists each marked sample once, though several studies may share it.
func markedSamples(ctx context.Context, catalog *studies.Catalog) (map[sample.ID]*sample.Sample, error) {
	records, err := catalog.Store.Studies()
	if err != nil {
		return nil, err
	}
	marked := map[sample.ID]*sample.Sample{}
	for _, record := range records {
		data, err := catalog.Snapshot(ctx, record)
		if err != nil {
			return nil, err
		}
		for _, group := range slices.DeleteFunc(slices.Clone(data.All()), func(g *audit.Group) bool { return !data.Marked(g) }) {
			samples, err := data.Samples(ctx, group)
			if err != nil {
				return nil, err
			}
			for i := range samples {
				if s := &samples[i]; len(s.Marks) > 0 {
					marked[s.ID] = s
				}
			}
		}
	}
	return marked, nil
}

package distance

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// measureTogether computes all that an overview needs of each cell while that cell is in memory. A large study
// would otherwise be read from the disk once for each result. It does nothing for a request that wants only
// one result, or only counts. It passes over the study once, and leaves what it misses to each result's own sweep.
func measureTogether(v *cells.View, of cells.Variant) error {
	if !v.ForOverview || of.Space.Reading != nil || v.Data.Replies() <= audit.MostHeldReplies {
		return nil
	}
	of.Space = cells.Sentence
	// Requests share the count of the parts that are begun, so each goes on where the last one stopped.
	begun, err := audit.Memo(v.Ctx, v.Data.Memory(), "together "+of.Key(), 0, func() (*atomic.Int64, int, error) {
		return &atomic.Int64{}, 0, nil
	})
	if err != nil {
		return err
	}
	const culturesInPart = 16
	inRow := slices.Collect(slices.Chunk(v.Cultures, culturesInPart))
	parts := int64(len(v.Concepts) * len(inRow))
	return parallel.For(v.Ctx, runtime.GOMAXPROCS(0), func(int) error {
		// In a full memory, results that are computed ahead would be forgotten before their turn.
		for begun.Load() < parts && !v.Data.Memory().IsNearlyFull() && !v.IsOutOfTime() {
			part := int(begun.Add(1) - 1)
			if part >= int(parts) {
				break
			}
			if err := measurePart(v.Patient(), of, v.Concepts[part/len(inRow)], inRow[part%len(inRow)]); err != nil {
				return err
			}
		}
		return nil
	})
}

func measurePart(v *cells.View, of cells.Variant, concept string, cultures []string) error {
	stemless, likenessOf := of, likenessesOf(v, of, concept)
	stemless.Space = cells.Stemless
	for _, culture := range cultures {
		group := v.Group(of.Slice, concept, culture)
		if group == nil {
			continue
		}
		if culture != study.DefaultCulture && v.HasDefault() {
			if _, err := likenessOf(culture); err != nil {
				return err
			}
		}
		for _, variant := range []cells.Variant{of, stemless} {
			if _, err := diversityOf(v, variant, concept, culture); err != nil {
				return err
			}
		}
		if _, err := v.Count(of.Slice, sample.Image, concept, culture); err != nil {
			return err
		}
		if _, err := v.Data.Tally(v.Ctx, group); err != nil {
			return err
		}
	}
	return nil
}

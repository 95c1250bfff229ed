package marks

import (
	"context"
	"os"

	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/store"
)

// CorrectTranslations reads an edited copy of a study's `translations` table, and stores
// each changed row as the reviewer's correction: all of them, or none.
func CorrectTranslations(ctx context.Context, v *views.View, path, reviewer string) (corrected int, err error) {
	state, err := markable(ctx, v)
	if err != nil {
		return 0, err
	}
	changed, err := translate.Corrections(ctx, state.Data, path)
	if err != nil || len(changed) == 0 {
		return 0, err
	}
	var batch store.Batch
	for _, c := range changed {
		stored, _, err := newMark(ctx, state, c.Sample, sample.Mark{Reviewer: reviewer, Kind: sample.Correction, Value: c.Text})
		if err != nil {
			return 0, err
		}
		batch.Marks = append(batch.Marks, stored)
	}
	return len(changed), commitMarks(ctx, v, &batch)
}

// HoldsCorrections reports whether a file is a copy of the study's `translations` table with changes that are not stored.
func HoldsCorrections(ctx context.Context, v *views.View, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	changed, err := translate.Corrections(ctx, v.State().Data, path)
	return err == nil && len(changed) > 0
}

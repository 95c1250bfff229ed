package views

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/corpus"
)

// WithoutReviewers returns a view of the same study for what is sent out: its reviewers are
// "reviewer 1" and so on, and their notes are left out. It must not be refreshed.
func WithoutReviewers(ctx context.Context, v *View) (*View, error) {
	state := *v.State()
	pseudonyms, err := corpus.Pseudonyms(state.Data)
	if err != nil || len(pseudonyms) == 0 {
		return v.Pinned(), err
	}
	if state.Prepared, err = state.Catalog.Load(state.Record); err != nil {
		return nil, err
	}
	state.Corpus.HideReviewers(pseudonyms)
	if state.Data, err = state.Corpus.Refresh(ctx); err != nil {
		return nil, err
	}
	return newView(&state), nil
}

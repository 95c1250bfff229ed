package engine

import (
	"cmp"
	"context"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/archive"
	"github.com/troposcope/troposcope/store"
)

// Restore adds the study in a folder that [View.Export] wrote, under its own name unless another
// is given. A folder with a fault adds nothing, and restoring twice is the same as once.
func (e *Engine) Restore(ctx context.Context, dir, name string) (*Imported, error) {
	folder, err := archive.Open(dir)
	if err != nil {
		return nil, err
	}
	record, err := named(folder.Study(), cmp.Or(name, folder.Study().Name))
	if err != nil {
		return nil, fault.Input("%s: %w", dir, err)
	}
	p, err := e.load(record)
	if err == nil {
		err = p.study.Complete()
	}
	if err != nil {
		return nil, fault.Input("%s: %w", dir, err)
	}
	// This reads the whole folder, so that any fault shows before a write.
	differing, err := e.differingEmbedders(ctx, folder.Each)
	if err != nil {
		return nil, err
	}
	if len(differing) > 0 {
		return nil, e.otherEmbedder(dir, differing[0], "import it into a new --db, merge that with --skip-vectors")
	}
	before, err := e.contents()
	if err != nil {
		return nil, err
	}
	if err := folder.Each(ctx, e.commit); err != nil {
		return nil, err
	}
	if !folder.HasPlan() {
		plans, err := corpus.ReleasedPlans(e.store, record)
		if err == nil {
			err = e.commit(&store.Batch{Plans: plans})
		}
		if err != nil {
			return nil, err
		}
	}
	notes, err := e.save(ctx, p, &store.Batch{})
	if err != nil {
		return nil, err
	}
	after, err := e.contents()
	added := min(after.Replies-before.Replies, folder.Replies())
	return &Imported{Study: p.study, Added: added, Known: folder.Replies() - added, Notes: notes}, err
}

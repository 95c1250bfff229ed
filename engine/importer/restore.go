package importer

import (
	"cmp"
	"context"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/files/archive"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/store"
)

// Restore adds the study in a folder that an export wrote, under its own name unless another
// is given. A folder with a fault adds nothing, and restoring twice is the same as once.
func Restore(ctx context.Context, catalog *studies.Catalog, dir, name string) (*Imported, error) {
	folder, err := archive.Open(dir)
	if err != nil {
		return nil, err
	}
	record, err := studies.Renamed(folder.Study(), cmp.Or(name, folder.Study().Name))
	if err != nil {
		return nil, fault.Input("%s: %w", dir, err)
	}
	p, err := catalog.Load(record)
	if err == nil {
		err = p.Study.Complete()
	}
	if err != nil {
		return nil, fault.Input("%s: %w", dir, err)
	}
	// This reads the whole folder, so that any fault shows before a write.
	differing, err := DifferingEmbedders(ctx, catalog, folder.Each)
	if err != nil {
		return nil, err
	}
	if len(differing) > 0 {
		return nil, OtherEmbedder(catalog, dir, differing[0], "import it into a new --db, merge that with --skip-vectors")
	}
	before, err := catalog.Store.Count()
	if err != nil {
		return nil, err
	}
	renumbered, err := renumberedReviewers(ctx, catalog.Store, folder)
	if err != nil {
		return nil, err
	}
	err = folder.Each(ctx, func(batch *store.Batch) error {
		for i, mark := range batch.Marks {
			batch.Marks[i].Reviewer = cmp.Or(renumbered[mark.Reviewer], mark.Reviewer)
		}
		codebook.Move(batch.Marks, folder.Study().Name, record.Name)
		return catalog.Commit(batch)
	})
	if err != nil {
		return nil, err
	}
	if !folder.HasPlan() {
		plans, err := corpus.ReleasedPlans(catalog.Store, record)
		if err == nil {
			err = catalog.Commit(&store.Batch{Plans: plans})
		}
		if err != nil {
			return nil, err
		}
	}
	saved, err := catalog.Save(ctx, p, store.Batch{})
	if err != nil {
		return nil, err
	}
	after, err := catalog.Store.Count()
	added := min(after.Replies-before.Replies, folder.Replies())
	return &Imported{Study: p.Study, Added: added, Known: folder.Replies() - added, Notes: saved.Notes}, err
}

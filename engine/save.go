package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/store"
)

// save commits the study as the latest, along with whatever else is in the batch. An earlier
// version stays if it has replies that this one leaves out, and the notes say so.
func (e *Engine) save(ctx context.Context, p *prepared, batch *store.Batch) (notes []string, err error) {
	stored, err := e.store.Studies()
	if err != nil {
		return nil, err
	}
	now, err := p.corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	p.record.Updated = time.Now()
	if len(stored) > 0 && !p.record.Updated.After(stored[0].Updated) { // a merged store's clock ran ahead
		p.record.Updated = stored[0].Updated.Add(time.Millisecond)
	}
	var replaced string
	for _, old := range stored {
		dropped := slices.ContainsFunc(batch.DropStudies, func(s store.Study) bool { return s.Handle == old.Handle })
		if old.Name != p.record.Name || old.Version() == p.version || dropped {
			continue
		}
		then, err := e.snapshotOf(ctx, old)
		switch {
		case err != nil:
			return nil, err
		case now.Covers(then):
			batch.DropStudies = append(batch.DropStudies, old)
		case old.Handle == old.Name:
			replaced = old.VersionName()
		}
	}
	batch.Studies = append(batch.Studies, p.record)
	if batch.Plans, err = now.Record(); err != nil {
		return nil, err
	}
	if err := e.commit(batch); err != nil || replaced == "" {
		return nil, err
	}
	old, err := e.find(replaced)
	return []string{fmt.Sprintf("%s has changed; its earlier replies stay in the store as the study %s", old.Name, old.Handle)}, err
}

// commit writes a batch. The engine's first one also records the plans of the first release's studies.
func (e *Engine) commit(batch *store.Batch) error {
	if !e.migrated.Load() {
		plans, err := corpus.Migration(e.store)
		if err != nil {
			return err
		}
		batch.Plans = append(plans, batch.Plans...)
	}
	err := e.store.Commit(batch)
	e.migrated.CompareAndSwap(false, err == nil)
	return err
}

// record stores what marks or a merge have changed in a study's plan.
func (e *Engine) record(data *corpus.Snapshot) error {
	added, err := data.Record()
	if err != nil || len(added) == 0 {
		return err
	}
	return e.commit(&store.Batch{Plans: added})
}

// snapshotOf reads a stored study once, without keeping it.
func (e *Engine) snapshotOf(ctx context.Context, record store.Study) (*corpus.Snapshot, error) {
	p, err := e.load(record)
	if err != nil {
		return nil, err
	}
	return p.corpus.Refresh(ctx)
}

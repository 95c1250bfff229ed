package studies

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/store"
)

// Saved is what [Catalog.Save] did.
type Saved struct {
	// Notes name an earlier version that stays in the store.
	Notes []string

	record store.Study
	// before is the store's studies as they were.
	before []store.Study
}

// Save commits the study as the latest, along with whatever else is in the batch. An earlier
// version stays if it has replies that this one leaves out.
func (c *Catalog) Save(ctx context.Context, p *Prepared, batch store.Batch) (Saved, error) {
	stored, err := c.Store.Studies()
	if err != nil {
		return Saved{}, err
	}
	now, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{record: p.Record, before: stored}
	saved.record.Updated = time.Now()
	if len(stored) > 0 && !saved.record.Updated.After(stored[0].Updated) { // a merged store's clock ran ahead
		saved.record.Updated = stored[0].Updated.Add(time.Millisecond)
	}
	var replaced string
	for _, old := range stored {
		dropped := slices.ContainsFunc(batch.DropStudies, func(s store.Study) bool { return s.Handle == old.Handle })
		if old.Name != p.Record.Name || old.Version() == p.Version || dropped {
			continue
		}
		then, err := c.Snapshot(ctx, old)
		switch {
		case err != nil:
			return Saved{}, err
		case corpus.Covers(now, then):
			batch.DropStudies = append(batch.DropStudies, old)
		case old.Handle == old.Name:
			replaced = old.VersionName()
		}
	}
	batch.Studies = append(batch.Studies, saved.record)
	if batch.Plans, err = now.Record(); err != nil {
		return Saved{}, err
	}
	if err := c.Commit(&batch); err != nil || replaced == "" {
		return saved, err
	}
	old, err := c.Record(replaced)
	saved.Notes = []string{fmt.Sprintf("%s has changed; its earlier replies stay in the store as the study %s", old.Name, old.Handle)}
	return saved, err
}

// Unsave brings back the versions of a study that a save replaced, and reports whether there were any.
func (c *Catalog) Unsave(saved Saved) bool {
	name, version := saved.record.Name, saved.record.Version()
	i := indexOfHandle(saved.before, name)
	if i < 0 || saved.before[i].Version() == version {
		return false
	}
	batch := store.Batch{DropStudies: []store.Study{saved.record}}
	for _, old := range saved.before {
		if old.Name == name {
			batch.Studies = append(batch.Studies, old)
		}
	}
	return c.Store.Commit(&batch) == nil
}

// Commit writes a batch. The first one also records the plans of the first release's studies.
func (c *Catalog) Commit(batch *store.Batch) error {
	if !c.migrated.Load() {
		plans, err := corpus.Migration(c.Store)
		if err != nil {
			return err
		}
		batch.Plans = append(plans, batch.Plans...)
	}
	err := c.Store.Commit(batch)
	c.migrated.CompareAndSwap(false, err == nil)
	return err
}

// RecordPlan stores what marks or a merge have changed in a study's plan.
func (c *Catalog) RecordPlan(data *corpus.Snapshot) error {
	added, err := data.Record()
	if err != nil || len(added) == 0 {
		return err
	}
	return c.Commit(&store.Batch{Plans: added})
}

// Snapshot reads a stored study once, without keeping it.
func (c *Catalog) Snapshot(ctx context.Context, record store.Study) (*corpus.Snapshot, error) {
	p, err := c.Load(record)
	if err != nil {
		return nil, err
	}
	return p.Corpus.Refresh(ctx)
}

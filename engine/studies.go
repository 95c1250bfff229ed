package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// ErrNoStudy is the error of a view on a store that holds no study.
var ErrNoStudy = errors.New("holds no study yet")

// Listing is a line about a stored study.
type Listing struct {
	Name, Kind string
	Models     []string
	Updated    time.Time
}

// Studies lists the store's studies, the latest first.
func (e *Engine) Studies() ([]Listing, error) {
	stored, err := e.store.Studies()
	if err != nil {
		return nil, err
	}
	listings := make([]Listing, len(stored))
	for i, record := range stored {
		s, err := decodeStudy(record)
		if err != nil {
			return nil, err
		}
		for _, cell := range s.Imported {
			if !slices.Contains(s.Models, cell.Model) {
				s.Models = append(s.Models, cell.Model)
			}
		}
		listings[i] = Listing{record.Handle, s.Kind, s.Models, record.Updated}
	}
	return listings, nil
}

// find returns the named study, or the latest.
func (e *Engine) find(name string) (store.Study, error) {
	stored, err := e.store.Studies()
	switch {
	case err != nil:
		return store.Study{}, err
	case !e.store.Exists():
		return store.Study{}, fault.Input("%s does not exist, so it %w: start with `troposcope run`, `import` or `demo`", e.Path(), ErrNoStudy)
	case len(stored) == 0:
		return store.Study{}, fault.Input("%s %w: start with `troposcope run`, `import` or `demo`", e.Path(), ErrNoStudy)
	case name == "":
		return stored[0], nil
	}
	var handles []string
	for _, record := range stored {
		if record.Handle == name {
			return record, nil
		}
		handles = append(handles, record.Handle)
	}
	return store.Study{}, fault.Unknown("study", name, handles)
}

// Rename gives a study a name that no other has. It is refused during a run, which goes by the old name.
func (e *Engine) Rename(name, newName string) error {
	record, err := e.find(name)
	if err != nil {
		return err
	}
	renamed := record
	if renamed.Name = strings.TrimSpace(newName); renamed.Name == "" {
		return fault.Input("the new name is empty")
	}
	if err := study.CheckName(renamed.Name); err != nil {
		return err
	}
	if _, err := e.find(renamed.Name); err == nil {
		return fault.Input("there is already a study named %q", renamed.Name)
	}
	unlock, err := e.store.LockRun()
	if err != nil {
		return err
	}
	defer unlock()
	return e.commit(&store.Batch{DropStudies: []store.Study{record}, Studies: []store.Study{renamed}})
}

// Delete removes a study, with the replies and marks that no other study uses. It first calls
// confirm with the number of those replies, and does nothing unless that returns true.
func (e *Engine) Delete(ctx context.Context, name string, confirm func(replies int) bool) error {
	doomed, err := e.find(name)
	if err != nil {
		return err
	}
	unlock, err := e.store.LockRun()
	if err != nil {
		return err
	}
	defer unlock()
	data, err := e.snapshotOf(ctx, doomed)
	if err != nil {
		return err
	}
	unheld, err := e.unheld(ctx, doomed.Handle)
	if err != nil {
		return err
	}
	batch, total := store.Batch{DropStudies: []store.Study{doomed}}, 0
	for key := range data.Held() {
		if series, listed := unheld[key]; listed && series.from == 0 {
			batch.DropSeries, total = append(batch.DropSeries, key), total+series.Replies
		}
	}
	if !confirm(total) {
		return nil
	}
	return e.commit(&batch)
}

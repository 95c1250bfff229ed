package studies

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// ErrNoStudy is the error of a view on a store that holds no study.
var ErrNoStudy = errors.New("holds no study yet")

const waysToStart = "start with `troposcope run`, `import` or `demo`"

// Listing is a line about a stored study.
type Listing struct {
	// Name opens the study, as in "paper", "paper@2026-12" or "paper~2026-12-25-0650".
	Name, Kind string
	// Study and Round are the keys name and round of its study file.
	Study, Round string
	Models       []string
	Updated      time.Time
	// Differs is set for an earlier version, to the keys in which it differs from the latest.
	Differs []string
}

// Studies lists the store's studies, the latest first.
func (c *Catalog) Studies() ([]Listing, error) {
	stored, err := c.Records()
	if err != nil {
		return nil, err
	}
	listings := make([]Listing, len(stored))
	for i, record := range stored {
		if listings[i], err = listingOf(record); err != nil {
			return nil, err
		}
		if record.Handle != record.Name {
			listings[i].Differs = DifferingKeys(record, stored[indexOfHandle(stored, record.Name)])
		}
	}
	return listings, nil
}

// Find lists the study that a view would open by this name.
func (c *Catalog) Find(name string) (Listing, error) {
	record, err := c.Record(name)
	if err != nil {
		return Listing{}, err
	}
	return listingOf(record)
}

func listingOf(record store.Study) (Listing, error) {
	s, err := Decode(record)
	if err != nil {
		return Listing{}, err
	}
	for _, cell := range s.Imported {
		if !cell.IsPeople() && !slices.Contains(s.Models, cell.Model) {
			s.Models = append(s.Models, cell.Model)
		}
	}
	return Listing{Name: record.Handle, Kind: s.Kind, Study: s.Name, Round: s.Round, Models: s.Models, Updated: record.Updated}, nil
}

// DifferingKeys lists the keys of the study file in which two stored studies differ.
func DifferingKeys(a, b store.Study) (keys []string) {
	var ours, theirs map[string]json.RawMessage
	_, _ = json.Unmarshal(a.Spec, &ours), json.Unmarshal(b.Spec, &theirs) // listingOf reports what cannot be read
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(ours)), slices.Sorted(maps.Keys(theirs))) {
		if !bytes.Equal(ours[key], theirs[key]) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return []string{"its files"}
	}
	return keys
}

// indexOfHandle finds a study by either of its exact names.
func indexOfHandle(stored []store.Study, handle string) int {
	return slices.IndexFunc(stored, func(s store.Study) bool {
		return s.Handle == handle || strings.HasPrefix(handle, s.Name+"~") && s.VersionName() == handle
	})
}

// IndexOfName also lets NAME stand for its latest round, if it was never run without one.
func IndexOfName(stored []store.Study, name string) int {
	if i := indexOfHandle(stored, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(stored, func(record store.Study) bool {
		if !strings.HasPrefix(record.Name, name+"@") {
			return false
		}
		s, err := Decode(record)
		return err == nil && s.Name == name
	})
}

// Record returns the named study, or the latest.
func (c *Catalog) Record(name string) (store.Study, error) {
	stored, err := c.Records()
	switch {
	case err != nil:
		return store.Study{}, err
	case !c.Store.Exists():
		return store.Study{}, fault.Input("%s does not exist, so it %w: %s", c.Path(), ErrNoStudy, waysToStart)
	case len(stored) == 0:
		return store.Study{}, fault.Input("%s %w: %s", c.Path(), ErrNoStudy, waysToStart)
	case name == "":
		return stored[0], nil
	}
	if i := IndexOfName(stored, name); i >= 0 {
		return stored[i], nil
	}
	var handles []string
	for _, record := range stored {
		handles = append(handles, record.Handle)
	}
	return store.Study{}, fault.Unknown("study", name, handles)
}

// findExactly is [Catalog.Record] for what cannot be undone, where a name must not stand for one of its rounds.
func (c *Catalog) findExactly(name string) (store.Study, error) {
	record, err := c.Record(name)
	if err == nil && name != "" && !strings.HasPrefix(name, record.Name) {
		err = fault.Input("%s was asked in rounds: name one, such as %s", name, record.Handle)
	}
	return record, err
}

// Renamed gives a stored study another name. It keeps its round, which is part of its replies.
func Renamed(record store.Study, name string) (store.Study, error) {
	s, err := Decode(record)
	if err != nil {
		return record, err
	}
	if s.Name = strings.TrimSpace(name); s.Round != "" {
		s.Name = strings.TrimSuffix(s.Name, "@"+s.Round)
	}
	switch {
	case s.Name == "":
		return record, fault.Input("the new name is empty")
	case s.FullName() != record.Name && strings.Contains(s.Name, "@") && s.Round != "":
		return record, fault.Input("%s belongs to the round %s, and keeps it under any name: give the name alone",
			record.Handle, s.Round)
	}
	record.Name, record.Handle = s.FullName(), s.FullName()
	return record, study.CheckName(s.Name)
}

// Rename gives a study a name that no other has. It is refused during a run, which goes by the old name.
func (c *Catalog) Rename(name, newName string) error {
	record, err := c.findExactly(name)
	if err != nil {
		return err
	}
	renamed, err := Renamed(record, newName)
	if err != nil {
		return err
	}
	if _, err := c.findExactly(renamed.Name); err == nil {
		return fault.Input("there is already a study named %q", renamed.Name)
	}
	unlock, err := c.Store.LockRun()
	if err != nil {
		return err
	}
	defer unlock()
	batch := store.Batch{DropStudies: []store.Study{record}, Studies: []store.Study{renamed}}
	if err := c.moveCodebook(&batch, record, renamed.Name); err != nil {
		return err
	}
	return c.Commit(&batch)
}

// moveCodebook gives a study's codebook to its new name. The old name keeps it only for another round or version.
func (c *Catalog) moveCodebook(batch *store.Batch, record store.Study, newName string) error {
	stored, err := c.Store.Studies()
	if err != nil {
		return err
	}
	series := codebook.SeriesOf(record.Name)
	shares := func(other store.Study) bool {
		return other.Handle != record.Handle && codebook.SeriesOf(other.Name) == series
	}
	if batch.Marks, err = codebook.Copy(c.Store, record.Name, newName); len(batch.Marks) > 0 && !slices.ContainsFunc(stored, shares) {
		batch.DropSeries = []store.Key{series}
	}
	return err
}

// Delete removes a study, with the replies and marks that no other study uses. It first calls
// confirm with the number of those replies, and does nothing unless that returns true.
func (c *Catalog) Delete(ctx context.Context, name string, confirm func(replies int) bool) error {
	doomed, err := c.findExactly(name)
	if err != nil {
		return err
	}
	unlock, err := c.Store.LockRun()
	if err != nil {
		return err
	}
	defer unlock()
	data, err := c.Snapshot(ctx, doomed)
	if err != nil {
		return err
	}
	unheld, err := c.unheld(ctx, doomed.Handle)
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
	return c.Commit(&batch)
}

package studies

import (
	"slices"
	"time"

	"github.com/troposcope/troposcope/store"
)

// Records lists the stored studies, the latest first. Among a study's rounds the latest is the one that
// was begun last, so that topping up an old round does not make it pass for the newest.
func (c *Catalog) Records() ([]store.Study, error) {
	stored, err := c.Store.Studies()
	if err != nil {
		return nil, err
	}
	places := map[string][]int{}
	for i, record := range stored {
		if s, err := Decode(record); err == nil { // opening the study reports what cannot be read
			places[s.Name] = append(places[s.Name], i)
		}
	}
	for _, rounds := range places {
		if err := c.sortRounds(stored, rounds); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

// sortRounds orders the records at some places among themselves. A round's versions keep their order.
func (c *Catalog) sortRounds(stored []store.Study, places []int) error {
	if !slices.ContainsFunc(places, func(i int) bool { return stored[i].Name != stored[places[0]].Name }) {
		return nil
	}
	var records []store.Study
	begun := map[string]time.Time{}
	for _, i := range places {
		record := stored[i]
		when, err := c.begun(record)
		if err != nil {
			return err
		}
		if earliest, known := begun[record.Name]; !known || when.Before(earliest) {
			begun[record.Name] = when
		}
		records = append(records, record)
	}
	slices.SortStableFunc(records, func(a, b store.Study) int { return begun[b.Name].Compare(begun[a.Name]) })
	for n, i := range places {
		stored[i] = records[n]
	}
	return nil
}

// begun is when a version got its first reply, or else when it was saved. Imports and translations
// do not count, as rounds share them.
func (c *Catalog) begun(record store.Study) (time.Time, error) {
	plans, err := c.Store.Plans(record.Version())
	if err != nil {
		return time.Time{}, err
	}
	var asked []store.Key
	for _, plan := range plans {
		for _, group := range plan.Groups {
			if group.Count > 0 && !group.Auxiliary {
				asked = append(asked, group.Series)
			}
		}
	}
	first, err := c.Store.FirstReplied(asked)
	if first.IsZero() {
		return record.Updated, err
	}
	return first, err
}

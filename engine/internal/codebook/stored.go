package codebook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/store"
)

// markKind is the kind of the marks that hold a codebook's entries.
const markKind = "codebook"

// SeriesOf names the series of marks that holds a study's codebook. It goes by the study's name alone,
// so that its versions and rounds are counted alike, and a merge adds one store's entries to another's.
func SeriesOf(study string) store.Key {
	name, _, _ := strings.Cut(study, "@")
	digest := sha256.Sum256([]byte(markKind + "\x00" + name))
	return store.Key(digest[:])
}

// history reads the marks of a study's codebook, the earliest first.
func history(s *store.Store, study string) ([]store.Mark, error) {
	series, err := s.Series(SeriesOf(study))
	slices.SortStableFunc(series.Marks, func(a, b store.Mark) int { return a.Time.Compare(b.Time) })
	return series.Marks, err
}

// Load reads a study's codebook.
func Load(s *store.Store, study string) (*Book, error) {
	marks, err := history(s, study)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(marks))
	for i, mark := range marks {
		if err := json.Unmarshal([]byte(mark.Value), &entries[i]); err != nil {
			return nil, fmt.Errorf("the codebook of %s is damaged: %w", study, err)
		}
	}
	return new(Book).With(entries...), nil
}

// Marks makes the records that add entries to a study's codebook.
func Marks(s *store.Store, study string, entries []Entry) ([]store.Mark, error) {
	earlier, err := history(s, study)
	if err != nil {
		return nil, err
	}
	when := time.Now()
	if n := len(earlier); n > 0 && !when.After(earlier[n-1].Time) { // a merged store's clock ran ahead
		when = earlier[n-1].Time.Add(time.Millisecond)
	}
	marks := make([]store.Mark, len(entries))
	for i, entry := range entries {
		value, err := json.Marshal(entry)
		if err != nil {
			return nil, err
		}
		id := store.IDOf(fmt.Append(nil, entry.Key()))
		marks[i] = store.Mark{Series: SeriesOf(study), Reply: id, Time: when, Kind: markKind, Value: string(value)}
	}
	return marks, nil
}

// Move points the marks of one study's codebook, among others, at the study's new name.
func Move(marks []store.Mark, from, to string) {
	old, renamed := SeriesOf(from), SeriesOf(to)
	for i := range marks {
		if marks[i].Series == old {
			marks[i].Series = renamed
		}
	}
}

// Copy returns the records that give a study's codebook to the study's new name.
func Copy(s *store.Store, from, to string) ([]store.Mark, error) {
	marks, err := history(s, from)
	Move(marks, from, to)
	return marks, err
}

package studies

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// A run under a new max_tokens copies the replies that the old one did not cut, so one paid reply may lie in several series.

// Count counts what the store holds, and each reply and mark once however often it was copied.
func (c *Catalog) Count(ctx context.Context) (store.Counts, error) {
	counts, err := c.Store.Count()
	if err != nil {
		return counts, err
	}
	families, err := seriesWithCopies(ctx, c)
	if err != nil {
		return counts, err
	}
	for _, family := range families {
		replies, marks := map[store.ID]bool{}, map[store.Mark]bool{}
		for _, key := range family {
			series, err := c.Store.Series(key)
			if err != nil {
				return counts, err
			}
			counts.Replies -= len(series.Replies)
			counts.Marks -= len(series.Marks)
			for _, reply := range series.Replies {
				replies[reply.ID] = true
			}
			for _, mark := range series.Marks {
				mark.Series, mark.Time = store.Key{}, mark.Time.UTC()
				marks[mark] = true
			}
		}
		counts.Replies += len(replies)
		counts.Marks += len(marks)
	}
	return counts, nil
}

// seriesWithCopies lists each set of series that differ only in max_tokens.
func seriesWithCopies(ctx context.Context, c *Catalog) ([][]store.Key, error) {
	_, heads, err := c.Store.Changes(0)
	if err != nil {
		return nil, err
	}
	families := map[store.Key][]store.Key{}
	for _, key := range SortedKeys(heads) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		description, err := c.Store.Description(key)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(description, []byte(`"max_tokens"`)) {
			continue
		}
		sent := new(audit.Group).Answered(key, description)
		if sent.Settings.MaxTokens == 0 || study.BuiltIn(sent.Model) {
			continue
		}
		unlimited := &audit.Group{Model: sent.Model, Prompt: sent.Prompt, Settings: sent.Settings}
		unlimited.Settings.MaxTokens = 0
		first := unlimited.Key()
		if families[first] == nil && heads[first].Replies > 0 {
			families[first] = []store.Key{first}
		}
		families[first] = append(families[first], key)
	}
	maps.DeleteFunc(families, func(_ store.Key, family []store.Key) bool { return len(family) < 2 })
	return slices.Collect(maps.Values(families)), nil
}

// heldCopies gives, for each series that may have copies, the replies of its set that some study holds.
func heldCopies(ctx context.Context, c *Catalog, unheld map[store.Key]unheldSeries) (map[store.Key]map[store.ID]bool, error) {
	families, err := seriesWithCopies(ctx, c)
	if err != nil {
		return nil, err
	}
	byKey := map[store.Key]map[store.ID]bool{}
	for _, family := range families {
		held := map[store.ID]bool{}
		for _, key := range family {
			byKey[key] = held
			series, err := c.Store.Series(key)
			if err != nil {
				return nil, err
			}
			rest, hasUnheld := unheld[key]
			for _, reply := range series.Replies {
				if !hasUnheld || reply.Index < rest.from {
					held[reply.ID] = true
				}
			}
		}
	}
	return byKey, nil
}

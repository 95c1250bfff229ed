package studies

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

// unheldSeries is a series of which no study holds the replies from some index on.
type unheldSeries struct {
	store.Head
	from int
}

// unheld finds what the store would have in no study, if it lacked the one with this handle.
func (c *Catalog) unheld(ctx context.Context, without string) (map[store.Key]unheldSeries, error) {
	_, heads, err := c.Store.Changes(0)
	if err != nil {
		return nil, err
	}
	unheld := make(map[store.Key]unheldSeries, len(heads))
	for key, head := range heads {
		unheld[key] = unheldSeries{Head: head}
	}
	stored, err := c.Store.Studies()
	if err != nil {
		return nil, err
	}
	for _, record := range slices.DeleteFunc(stored, func(s store.Study) bool { return s.Handle == without }) {
		data, err := c.Snapshot(ctx, record)
		if err != nil {
			return nil, err
		}
		for key, count := range data.Held() {
			if series, listed := unheld[key]; listed && count > 0 {
				unheld[key] = unheldSeries{series.Head, max(series.from, count)}
			} else {
				delete(unheld, key)
			}
		}
	}
	return unheld, nil
}

// UnheldReply is a reply with all that the store knows of its request.
type UnheldReply struct {
	Model    string            `json:"model"`
	Prompt   string            `json:"prompt"`
	Settings provider.Settings `json:"settings,omitzero"`
	Cell     [][2]string       `json:"cell,omitempty"`
	Time     time.Time         `json:"time"`
	Text     string            `json:"text"`
	Thinking string            `json:"thinking,omitempty"`
}

// EachUnheld visits the replies that no study holds.
func (c *Catalog) EachUnheld(ctx context.Context, visit func(*UnheldReply) error) error {
	unheld, err := c.unheld(ctx, "")
	if err != nil {
		return err
	}
	if len(unheld) == 0 {
		return nil
	}
	copies, err := heldCopies(ctx, c, unheld)
	if err != nil {
		return err
	}
	for _, key := range SortedKeys(unheld) {
		description, series, err := c.SeriesUpTo(key, 0)
		if err != nil {
			return err
		}
		var one UnheldReply
		_ = json.Unmarshal(description, &one) // a salvaged series may have none
		for _, reply := range series.Replies {
			if reply.Index < unheld[key].from || copies[key][reply.ID] {
				continue
			}
			if copies[key] != nil { // its copies are not visited again
				copies[key][reply.ID] = true
			}
			one.Time, one.Text, one.Thinking = reply.Time, reply.Text, reply.Thinking
			if err := visit(&one); err != nil {
				return err
			}
		}
	}
	return nil
}

// SeriesUpTo reads a series without the replies that only a larger study wants. With 0 it reads all.
func (c *Catalog) SeriesUpTo(key store.Key, count int) (description []byte, _ store.Series, _ error) {
	series, err := c.Store.Series(key)
	if err != nil {
		return nil, series, err
	}
	description, err = c.Store.Description(key)
	series.Replies = slices.DeleteFunc(series.Replies, func(r store.Reply) bool { return count > 0 && r.Index >= count })
	series.Failures = slices.DeleteFunc(series.Failures, func(f store.Failure) bool { return count > 0 && f.Index >= count })
	return description, series, err
}

// SortedKeys lists series in the order of the store.
func SortedKeys[T any](series map[store.Key]T) []store.Key {
	return slices.SortedFunc(maps.Keys(series), func(a, b store.Key) int { return bytes.Compare(a[:], b[:]) })
}

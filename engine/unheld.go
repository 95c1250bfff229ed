package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

// unheldSeries is a series of which no study holds the replies from some index on.
type unheldSeries struct {
	store.Head
	from int
}

// unheld finds what the store would have in no study, if it lacked the one with this handle.
func (e *Engine) unheld(ctx context.Context, without string) (map[store.Key]unheldSeries, error) {
	_, heads, err := e.store.Changes(0)
	if err != nil {
		return nil, err
	}
	unheld := make(map[store.Key]unheldSeries, len(heads))
	for key, head := range heads {
		unheld[key] = unheldSeries{Head: head}
	}
	stored, err := e.store.Studies()
	for _, record := range slices.DeleteFunc(stored, func(s store.Study) bool { return s.Handle == without }) {
		data, err := e.snapshotOf(ctx, record)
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
	return unheld, err
}

// unheldReply is a reply with all that the store knows of its request.
type unheldReply struct {
	Model    string            `json:"model"`
	Prompt   string            `json:"prompt"`
	Settings provider.Settings `json:"settings,omitzero"`
	Cell     [][2]string       `json:"cell,omitempty"`
	Time     time.Time         `json:"time"`
	Text     string            `json:"text"`
	Thinking string            `json:"thinking,omitempty"`
}

func (e *Engine) eachUnheld(ctx context.Context, visit func(*unheldReply) error) error {
	unheld, err := e.unheld(ctx, "")
	if err != nil {
		return err
	}
	for _, key := range sortedKeys(unheld) {
		description, series, err := e.seriesUpTo(key, 0)
		var one unheldReply
		_ = json.Unmarshal(description, &one) // a salvaged series may have none
		for _, reply := range series.Replies {
			if one.Time, one.Text, one.Thinking = reply.Time, reply.Text, reply.Thinking; err == nil && reply.Index >= unheld[key].from {
				err = visit(&one)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ExportUnheld writes the replies that no study holds as JSON Lines, each with its model and prompt.
func (e *Engine) ExportUnheld(ctx context.Context, w io.Writer) error {
	if err := e.mustExist(); err != nil {
		return err
	}
	out := json.NewEncoder(w)
	return e.eachUnheld(ctx, func(one *unheldReply) error { return out.Encode(one) })
}

func (e *Engine) describeUnheld(ctx context.Context) (string, error) {
	total, byModel := 0, map[string]int{}
	err := e.eachUnheld(ctx, func(one *unheldReply) error {
		total++
		byModel[one.Model]++
		return nil
	})
	if err != nil || total == 0 {
		return "", err
	}
	var counts []string
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		counts = append(counts, fmt.Sprintf("%d from %s", byModel[model], model))
	}
	const mostNamed = 5
	return fmt.Sprintf("has %s that no study holds: %s", plain.Count(total, "reply"), prose.First(mostNamed, ", ", counts)), nil
}

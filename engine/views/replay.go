package views

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/corpus"
)

// Replay is a view of a study as it stood when only some of its samples had come.
type Replay struct {
	*View
	timeline *corpus.Timeline
}

// NewReplay starts the study again from no samples. It asks nothing and writes nothing.
func NewReplay(ctx context.Context, v *View) (*Replay, error) {
	state := v.State()
	// An audit of its own keeps the replay's maps apart from those on the live screen.
	p, err := v.Catalog().Load(state.Record)
	if err != nil {
		return nil, err
	}
	data, err := p.Corpus.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	timeline, err := data.Timeline(ctx)
	if err != nil {
		return nil, err
	}
	r := &Replay{View: &View{}, timeline: timeline}
	r.state.Store(&State{Prepared: p, Data: timeline.At(0), Replaying: true})
	return r, nil
}

// Len is the number of samples in the whole study.
func (r *Replay) Len() int { return r.timeline.Len() }

// MoveTo shows the first count samples, in the order in which they came.
func (r *Replay) MoveTo(count int) {
	r.state.Store(&State{Prepared: r.State().Prepared, Data: r.timeline.At(count), Replaying: true})
}

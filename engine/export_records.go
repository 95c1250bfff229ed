package engine

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/files/archive"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// records writes what the store holds of the study, for [Engine.Restore].
func (x *exporter) records(ctx context.Context) (err error) {
	state := x.state.Load()
	w := archive.NewWriter(x.dir, state.record, audit.FacetNames(state.data.All()))
	defer func() { err = errors.Join(err, w.Close()) }()
	plans, err := state.data.Plans()
	if err != nil {
		return err
	}
	w.Plans(plans)
	held := state.data.Held()
	for _, key := range sortedKeys(held) {
		description, series, err := x.engine.seriesUpTo(key, held[key])
		if err != nil {
			return err
		}
		w.Series(store.Description{Series: key, JSON: description}, series)
	}
	for _, embedder := range state.embedders() {
		sentinel, err := x.engine.store.Sentinel(embedder)
		if err != nil {
			return err
		}
		w.Sentinel(embedder, sentinel)
		for _, group := range state.data.All() {
			if err := x.vectors(ctx, w, embedder, group); err != nil {
				return err
			}
		}
	}
	return nil
}

// seriesUpTo reads a series without the replies that only a larger study wants. With 0 it reads all.
func (e *Engine) seriesUpTo(key store.Key, count int) (description []byte, _ store.Series, _ error) {
	series, err := e.store.Series(key)
	if err == nil {
		description, err = e.store.Description(key)
	}
	series.Replies = slices.DeleteFunc(series.Replies, func(r store.Reply) bool { return count > 0 && r.Index >= count })
	series.Failures = slices.DeleteFunc(series.Failures, func(f store.Failure) bool { return count > 0 && f.Index >= count })
	return description, series, err
}

func sortedKeys[T any](series map[store.Key]T) []store.Key {
	return slices.SortedFunc(maps.Keys(series), func(a, b store.Key) int { return bytes.Compare(a[:], b[:]) })
}

// embedders lists the names under which the study's vectors are stored.
func (p *prepared) embedders() []string {
	if own := p.audit.Embedder; own != nil {
		return []string{own.Name}
	}
	return p.study.AllEmbedders()
}

func (x *exporter) vectors(ctx context.Context, w *archive.Writer, embedder string, group *audit.Group) error {
	state := x.state.Load()
	stored, err := x.engine.store.Vectors(group.Key(), embedder)
	if err != nil || len(stored) == 0 {
		return err
	}
	samples, err := state.data.Samples(ctx, group)
	if err != nil {
		return err
	}
	written := map[store.ID]bool{}
	write := func(id store.ID, form audit.Form) {
		if vector, ok := stored[id]; ok && (form.Of != nil || !written[id]) {
			written[id] = true
			w.Vector(embedder, archive.VectorRow{Series: group.Key(), Vector: vector, Facets: group.Facets, Of: form.Of, Form: form.Name, Text: form.Text})
		}
	}
	for i := range samples {
		write(corpus.VectorID(embedder, &samples[i]), audit.Form{Of: &samples[i], Text: samples[i].Text})
	}
	if embedder == study.GivenVectors || state.audit.Texts == nil || group.Task == nil {
		return nil
	}
	var forms []audit.Form
	if state.audit.Forms != nil {
		if forms, err = state.audit.Forms(ctx, state.data, group); err != nil {
			return err
		}
	}
	texts, err := state.audit.Texts(ctx, state.data, group, true)
	for _, text := range texts {
		forms = append(forms, audit.Form{Text: text})
	}
	for _, form := range forms {
		write(corpus.TextID(form.Text), form)
	}
	return err
}

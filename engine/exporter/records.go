package exporter

import (
	"context"
	"errors"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/files/archive"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// records writes what the store holds of the study, so that an import can restore it.
func (x *writer) records(ctx context.Context) (err error) {
	state := x.State()
	w := archive.NewWriter(x.dir, state.Record, audit.FacetNames(state.Groups(nil)))
	defer func() { err = errors.Join(err, w.Close()) }()
	plans, err := state.Data.Plans()
	if err != nil {
		return err
	}
	w.Plans(plans)
	held := state.Data.Held()
	for _, key := range studies.SortedKeys(held) {
		description, series, err := x.Catalog().SeriesUpTo(key, held[key])
		if err != nil {
			return err
		}
		series.Marks = state.Corpus.ShownMarks(series.Marks)
		w.Series(store.Description{Series: key, JSON: description}, series)
	}
	for _, embedder := range state.Embedders() {
		sentinel, err := x.Catalog().Store.Sentinel(embedder)
		if err != nil {
			return err
		}
		w.Sentinel(embedder, sentinel)
		for _, group := range state.Groups(nil) {
			if err := x.vectors(ctx, w, embedder, group); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *writer) vectors(ctx context.Context, w *archive.Writer, embedder string, group *audit.Group) error {
	state := x.State()
	stored, err := x.Catalog().Store.Vectors(group.Key(), embedder)
	if err != nil || len(stored) == 0 {
		return err
	}
	samples, err := state.Data.Samples(ctx, group)
	if err != nil {
		return err
	}
	written := map[store.ID]bool{}
	write := func(id store.ID, text string, of *sample.Sample) {
		if vector, ok := stored[id]; ok && (of != nil || !written[id]) {
			written[id] = true
			w.Vector(embedder, archive.VectorRow{Series: group.Key(), Vector: vector, Facets: group.Facets, Of: of, Text: text})
		}
	}
	for i := range samples {
		write(corpus.VectorID(embedder, &samples[i]), samples[i].Text, &samples[i])
	}
	if embedder == study.GivenVectors || state.Audit.Texts == nil || group.Task == nil || group.Superseded {
		return nil
	}
	texts, err := state.Audit.Texts(ctx, state.Data, group, true)
	for _, text := range texts {
		write(corpus.TextID(text), text, nil)
	}
	return err
}

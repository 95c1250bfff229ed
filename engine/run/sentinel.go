package run

import (
	"errors"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

// The model behind an embedder's name can change, and the distance between two models' vectors means
// nothing. So texts whose vectors are known are embedded again, and must come out the same.

const embedAgainAdvice = "bring the earlier model back, or replace its vectors with `troposcope run --embed-again`, which asks for no reply twice"

// checkSentinel compares the sentinel's new vector with the first that it was given.
func (w *embedder) checkSentinel(vector []float32) error {
	w.run.mu.Lock()
	defer w.run.mu.Unlock()
	switch {
	case vector == nil:
		return remote.Garbled("a plain sentence was given a vector of zeros")
	case w.sentinel == nil:
		w.sentinel = vector
	case !store.SameEmbedder(w.sentinel, vector):
		return &provider.Error{
			Remedy: provider.Misconfigured, Cause: "another model has answered under this name", Billing: provider.Billed,
			Advice: "if it is a pool, check that all its servers hold one model; else " + embedAgainAdvice,
		}
	}
	return nil
}

// verify checks, before anything is embedded, that the embedder still gives the vectors that are stored.
func (w *embedder) verify() error {
	if w.model.OfAudit {
		return nil
	}
	texts, stored, err := w.witnesses()
	if err != nil || len(texts) == 0 {
		return err
	}
	same := false
	w.unverified = true
	started := w.embed(texts, func(embeddings []provider.Embedding) error {
		same = slices.EqualFunc(stored, embeddings, func(old []float32, e provider.Embedding) bool { return store.SameEmbedder(old, e.Vector) })
		return nil
	}, func(err error) {
		if w.unverified = err != nil; w.unverified && !errors.Is(err, dispatch.ErrDropped) {
			w.lane.Close(err)
		}
	})
	if started {
		w.lane.Wait()
	}
	switch {
	case w.unverified || same:
		return nil
	case !w.run.plan.options.EmbedAgain:
		return fault.Input("%s no longer gives the vectors that are stored under its name, and two models' vectors cannot be compared: %s", w.model.Name, embedAgainAdvice)
	}
	w.run.update(func(s *state) {
		w.sentinel, s.notes = nil, append(s.notes, w.model.Name+" has changed, so its vectors are made again; other studies that use it need a run too")
	})
	return w.run.plan.corpus.DropVectors(w.model.Name)
}

// witnesses returns the sentinel and one of the study's own texts, as far as they have stored vectors.
// The second is for vectors that were stored before there was a sentinel.
func (w *embedder) witnesses() (texts []string, vectors [][]float32, err error) {
	if w.sentinel, err = w.run.plan.store.Sentinel(w.model.Name); err != nil {
		return nil, nil, err
	} else if w.sentinel != nil {
		texts, vectors = append(texts, store.SentinelText), append(vectors, w.sentinel)
	}
	snapshot, err := w.run.plan.corpus.Refresh(w.open)
	if err != nil {
		return nil, nil, err
	}
	for _, group := range snapshot.Groups() {
		if text, vector, err := snapshot.Embedded(w.open, w.model.Name, group); err != nil || vector != nil {
			return append(texts, text), append(vectors, vector), err
		}
	}
	return texts, vectors, nil
}

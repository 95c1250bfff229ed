package run

import (
	"errors"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

// The model behind an embedder's name can change, and the distance between two models' vectors means
// nothing. So texts whose vectors are known are embedded again, and must come out the same.

const embedAgainAdvice = "bring the earlier model back, " +
	"or replace its vectors with `troposcope run --embed-again`, which asks for no reply twice"

// checkSentinel compares the sentinel's new vector with the first that it was given.
func (em *embedder) checkSentinel(vector []float32) error {
	em.run.mu.Lock()
	defer em.run.mu.Unlock()
	switch {
	case vector == nil:
		return remote.Garbled("a plain sentence was given a vector of zeros")
	case em.sentinel == nil:
		em.sentinel = vector
	case !store.SameEmbedder(em.sentinel, vector):
		return &provider.Error{
			Remedy: provider.Misconfigured, Cause: "another model has answered under this name", Billing: provider.Billed,
			Advice: "if it is a pool, check that all its servers hold one model; else " + embedAgainAdvice,
		}
	}
	return nil
}

// verify checks, before anything is embedded, that the embedder still gives the vectors that are stored.
func (em *embedder) verify() error {
	if em.model.FromFile {
		return nil
	}
	texts, stored, err := em.knownVectors()
	if err != nil || len(texts) == 0 {
		return err
	}
	same := false
	em.unverified = true
	compare := func(embeddings []provider.Embedding) error {
		same = slices.EqualFunc(stored, embeddings, func(old []float32, fresh provider.Embedding) bool {
			return store.SameEmbedder(old, fresh.Vector)
		})
		return nil
	}
	done := func(err error) {
		em.unverified = err != nil
		if em.unverified && !errors.Is(err, dispatch.ErrDropped) {
			em.lane.Close(err)
		}
	}
	if em.embed(texts, compare, done) {
		em.lane.Wait()
	}
	switch {
	case em.unverified || same:
		return nil
	case !em.run.plan.options.EmbedAgain:
		return fault.Input("%s no longer gives the vectors that are stored under its name, "+
			"and two models' vectors cannot be compared: %s",
			em.model.Name, embedAgainAdvice)
	}
	em.run.update(func(s *state) {
		em.sentinel = nil
		s.notes = append(s.notes, em.model.Name+" has changed, so its vectors are made again; other studies that use it need a run too")
	})
	return em.run.plan.corpus.DropVectors(em.model.Name)
}

// knownVectors returns the sentinel and one of the study's own texts, as far as they have stored vectors.
// The second is for vectors that were stored before there was a sentinel.
func (em *embedder) knownVectors() (texts []string, vectors [][]float32, err error) {
	if em.sentinel, err = em.run.plan.store.Sentinel(em.model.Name); err != nil {
		return nil, nil, err
	}
	if em.sentinel != nil {
		texts, vectors = append(texts, store.SentinelText), append(vectors, em.sentinel)
	}
	snapshot, err := em.run.plan.corpus.Refresh(em.open)
	if err != nil {
		return nil, nil, err
	}
	for _, group := range snapshot.Groups() {
		text, vector, err := snapshot.Embedded(em.open, em.model.Name, group)
		if err != nil {
			return nil, nil, err
		}
		if vector != nil {
			return append(texts, text), append(vectors, vector), nil
		}
	}
	return texts, vectors, nil
}

package corpus

import (
	"context"
	"fmt"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// widths remembers each embedder's dimension. Vectors of another length came from another model
// behind the same name, and must not be compared.
type widths struct {
	mu   sync.Mutex
	seen map[string]int
}

func (w *widths) check(embedder string, width int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen == nil {
		w.seen = map[string]int{}
	}
	if known, ok := w.seen[embedder]; ok && known != width {
		return fmt.Errorf("%s has given vectors of %d and of %d numbers: "+
			"two models have been served under that name, so give the new one a name of its own",
			embedder, min(known, width), max(known, width))
	}
	w.seen[embedder] = width
	return nil
}

func (s *Snapshot) stored(ctx context.Context, embedder string, group *audit.Group) (map[store.ID]store.Vector, error) {
	key := s.placed(group).Key()
	revision := s.heads[key].Revision
	if revision == 0 {
		return nil, ctx.Err()
	}
	name := "vectors " + string(key[:]) + embedder
	return audit.Memo(ctx, s.corpus.records, name, audit.Stamp(revision), func() (map[store.ID]store.Vector, int, error) {
		vectors, err := s.corpus.store.Vectors(key, embedder)
		size, width := 0, 0
		for _, v := range vectors {
			const entrySize = 64
			size += entrySize + 4*len(v.Values)
			if err == nil && len(v.Values) != width {
				width = len(v.Values)
				err = s.corpus.widths.check(embedder, width)
			}
		}
		return vectors, size, err
	})
}

// Vectors returns the stored vector of each text, with nil Values where there is none.
func (s *Snapshot) Vectors(ctx context.Context, embedder string, group *audit.Group, texts []string) ([]audit.Vector, error) {
	stored, err := s.stored(ctx, embedder, group)
	return lookUp(stored, len(texts), func(i int) store.ID { return TextID(texts[i]) }), err
}

func lookUp(stored map[store.ID]store.Vector, n int, id func(int) store.ID) []audit.Vector {
	vectors := make([]audit.Vector, n)
	for i := 0; i < n && len(stored) > 0; i++ {
		v := stored[id(i)]
		vectors[i] = audit.Vector{Values: v.Values, Chunks: v.Chunks}
	}
	return vectors
}

// SampleVectors is Vectors for the samples' texts.
func (s *Snapshot) SampleVectors(ctx context.Context, embedder string, group *audit.Group,
	samples []sample.Sample,
) ([]audit.Vector, error) {
	stored, err := s.stored(ctx, embedder, group)
	return lookUp(stored, len(samples), func(i int) store.ID { return VectorID(embedder, &samples[i]) }), err
}

// VectorID names a sample's vector. A given vector belongs to its reply, whatever the text.
func VectorID(embedder string, one *sample.Sample) store.ID {
	if embedder != study.GivenVectors {
		return TextID(one.Text)
	}
	_, reply, _ := SplitID(one.ID)
	return reply
}

// DropVectors removes every vector that the store has from an embedder, in all its studies.
func (c *Corpus) DropVectors(embedder string) error {
	err := c.store.Commit(&store.Batch{DropVectors: []string{embedder}})
	c.widths.mu.Lock()
	defer c.widths.mu.Unlock()
	delete(c.widths.seen, embedder)
	return err
}

// HasVectors reports whether any text of the group has a vector from the embedder.
func (s *Snapshot) HasVectors(ctx context.Context, embedder string, group *audit.Group) (bool, error) {
	stored, err := s.stored(ctx, embedder, group)
	return len(stored) > 0, err
}

// Embedded returns one of a group's texts with its vector from the embedder, if any has one.
func (s *Snapshot) Embedded(ctx context.Context, embedder string, group *audit.Group) (text string, vector []float32, err error) {
	stored, err := s.stored(ctx, embedder, group)
	if err != nil || len(stored) == 0 {
		return "", nil, err
	}
	texts, err := s.corpus.audit.Texts(ctx, s, group, false)
	for _, text := range texts {
		if v, ok := stored[TextID(text)]; ok {
			return text, v.Values, err
		}
	}
	return "", nil, err
}

// Unembedded lists, once each, the texts of a group that have no vector from the embedder.
func (s *Snapshot) Unembedded(ctx context.Context, embedder string, group *audit.Group, settled bool) ([]string, error) {
	if embedder == study.GivenVectors || s.corpus.audit.Texts == nil {
		return nil, nil
	}
	texts, err := s.corpus.audit.Texts(ctx, s, group, settled)
	if err != nil || len(texts) == 0 {
		return nil, err
	}
	vectors, err := s.Vectors(ctx, embedder, group, texts)
	if err != nil {
		return nil, err
	}
	var lacking []string
	seen := map[string]bool{"": true}
	for i, text := range texts {
		if vectors[i].Values == nil && !seen[text] {
			lacking, seen[text] = append(lacking, text), true
		}
	}
	return lacking, nil
}

// NewBlock makes the record of a group's new vectors. It refuses any whose length differs from
// those that the embedder has given before.
func (c *Corpus) NewBlock(embedder string, group *audit.Group, texts []string, embeddings []provider.Embedding) (store.Block, error) {
	if len(texts) != len(embeddings) {
		return store.Block{}, fmt.Errorf("%s gave %d vectors for %d texts", embedder, len(embeddings), len(texts))
	}
	block := store.Block{Series: group.Key(), Embedder: embedder, Vectors: make([]store.Vector, len(texts))}
	for i, embedding := range embeddings {
		if err := c.widths.check(embedder, len(embedding.Vector)); err != nil {
			return store.Block{}, err
		}
		block.Vectors[i] = store.Vector{ID: TextID(texts[i]), Chunks: embedding.Chunks, Values: embedding.Vector}
	}
	return block, nil
}

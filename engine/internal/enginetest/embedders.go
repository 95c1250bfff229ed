package enginetest

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/must"
)

// StoredEmbedder gives a text the vector that a store has for it, and any other text one of the same width.
type StoredEmbedder struct {
	vectors map[store.ID][]float32
	width   int
	Asked   atomic.Int64
}

// Embed implements [provider.Embedder].
func (e *StoredEmbedder) Embed(_ context.Context, texts []string) (embeddings []provider.Embedding, _ error) {
	e.Asked.Add(int64(len(texts)))
	for _, text := range texts {
		vector := e.vectors[corpus.TextID(text)]
		if vector == nil {
			vector = make([]float32, e.width)
			vector[len(text)%e.width] = 1
		}
		embeddings = append(embeddings, provider.Embedding{Vector: vector, Chunks: 1})
	}
	return embeddings, nil
}

// StoredEmbedders stands in for each embedder of a kept store, whose release embedded fewer texts than today's.
func StoredEmbedders(b *Bench) map[string]provider.Embedder {
	s := must.Get(store.Open(b.Path()))
	all := map[string]provider.Embedder{}
	defer s.Close()
	b.Check(s.EachBlock(b.Context(), func(batch *store.Batch) error {
		for _, block := range batch.Blocks {
			if all[block.Embedder] == nil {
				all[block.Embedder] = &StoredEmbedder{vectors: map[store.ID][]float32{}}
			}
			for _, v := range block.Vectors {
				e := all[block.Embedder].(*StoredEmbedder)
				e.vectors[v.ID] = slices.Clone(v.Values)
				e.width = len(v.Values)
			}
		}
		return nil
	}))
	return all
}

package openai

import (
	"context"
	"fmt"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

type embedRequest struct {
	Model string   `json:"model"`
	Input []string `json:"input"`
}

type embedAnswer struct {
	Data []struct {
		Index     *int
		Embedding []float32
	}
	Usage struct {
		Input int `json:"prompt_tokens"`
	}
}

func newEmbedder(server remote.Server, model string) provider.Embedder {
	client := newClient(server)
	client.Longest = remote.LongestVectors
	fetch := func(ctx context.Context, texts []string) ([][]float32, int, error) {
		var answer embedAnswer
		if err := client.Post(ctx, "/embeddings", embedRequest{model, texts}, nil, &answer); err != nil {
			return nil, answer.Usage.Input, err
		}
		vectors, err := answer.inOrder()
		return vectors, answer.Usage.Input, err
	}
	return &remote.Embedder{Fetch: fetch, MostTexts: 2048, MostTokens: 300_000, Window: 8190, BatchSize: server.BatchSize}
}

// inOrder places each vector by its index, or by its position if it has none.
func (a embedAnswer) inOrder() ([][]float32, error) {
	vectors := make([][]float32, len(a.Data))
	for place, item := range a.Data {
		if item.Index != nil {
			place = *item.Index
		}
		if place < 0 || place >= len(vectors) || vectors[place] != nil {
			return nil, remote.Garbled(fmt.Sprintf("index %d is repeated or out of range among %d vectors", place, len(vectors)))
		}
		vectors[place] = item.Embedding
	}
	return vectors, nil
}

package gemini

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

const (
	mostTexts = 100
	// window leaves a little of the model's 2,048 tokens for what the server adds.
	window = 2040
)

type embedRequest struct {
	Requests []embedOne `json:"requests"`
}

type embedOne struct {
	Model   string  `json:"model"`
	Content content `json:"content"`
	Task    string  `json:"taskType,omitempty"`
}

type embedAnswer struct {
	Embeddings    []struct{ Values []float32 }
	UsageMetadata struct{ PromptTokenCount int }
}

func newEmbedder(server remote.Server, model string) provider.Embedder {
	client := newClient(server)
	client.Longest = remote.LongestVectors
	model = resource(model)
	fetch := func(ctx context.Context, texts []string) ([][]float32, int, error) {
		var body embedRequest
		for _, text := range texts {
			body.Requests = append(body.Requests, embedOne{model, userText(text), server.Task})
		}
		var answer embedAnswer
		err := client.Post(ctx, version+"/"+model+":batchEmbedContents", body, nil, &answer)
		vectors := make([][]float32, len(answer.Embeddings))
		for i, embedding := range answer.Embeddings {
			vectors[i] = embedding.Values
		}
		return vectors, answer.UsageMetadata.PromptTokenCount, err
	}
	return &remote.Embedder{
		Fetch: fetch, BatchSize: server.BatchSize,
		MostTexts: mostTexts, MostTokens: mostTexts * window, Window: window,
	}
}

package gemini

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

type generator struct {
	client *remote.Client
	path   string
}

type generateRequest struct {
	Contents []content `json:"contents"`
	System   content   `json:"systemInstruction,omitzero"`
	Config   config    `json:"generationConfig,omitzero"`
}

type config struct {
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        *float64 `json:"topP,omitempty"`
	TopK        *int     `json:"topK,omitempty"`
	MaxTokens   int      `json:"maxOutputTokens,omitempty"`
}

type generateAnswer struct {
	Candidates []struct {
		Content      content
		FinishReason string
	}
	PromptFeedback struct{ BlockReason string }
	UsageMetadata  struct{ PromptTokenCount, CandidatesTokenCount, ThoughtsTokenCount int }
	ModelVersion   string
}

func newGenerator(server remote.Server, model string) provider.Generator {
	return generator{newClient(server), version + "/" + resource(model) + ":generateContent"}
}

func (g generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := generateRequest{
		Contents: []content{said(request.Prompt)},
		Config:   config{settings.Temperature, settings.TopP, settings.TopK, settings.MaxTokens},
	}
	if settings.System != "" {
		body.System = said(settings.System)
	}
	var answer generateAnswer
	if err := g.client.Post(ctx, g.path, body, &answer); err != nil {
		return provider.Reply{}, err
	}
	usage := answer.UsageMetadata
	reply := provider.Reply{
		Served: answer.ModelVersion,
		Usage:  provider.Usage{Input: usage.PromptTokenCount, Output: usage.CandidatesTokenCount + usage.ThoughtsTokenCount},
	}
	switch {
	case len(answer.Candidates) > 0:
		reply.Finish = finish(answer.Candidates[0].FinishReason)
		for _, part := range answer.Candidates[0].Content.Parts {
			if part.Thought {
				reply.Thinking += part.Text
			} else {
				reply.Text += part.Text
			}
		}
	case answer.PromptFeedback.BlockReason != "":
		reply.Finish = provider.Refused
	case reply.Usage == provider.Usage{}:
		return provider.Reply{}, remote.Garbled("it has no candidates")
	}
	return g.client.Finish(reply), nil
}

// finish takes a reason that it does not know as cut short, which keeps the reply out of statistics.
func finish(reason string) provider.Finish {
	switch reason {
	case "STOP", "":
		return provider.Finished
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "ESCALATION",
		"IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		return provider.Refused
	}
	return provider.CutShort
}

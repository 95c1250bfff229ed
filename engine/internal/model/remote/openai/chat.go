package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

type generator struct {
	client *remote.Client
	model  string
	// newLimit chooses max_completion_tokens, which OpenAI's reasoning models insist on and some
	// other servers ignore, over max_tokens.
	newLimit atomic.Bool
}

type chatRequest struct {
	Model               string           `json:"model"`
	Messages            []remote.Message `json:"messages"`
	Temperature         *float64         `json:"temperature,omitempty"`
	TopP                *float64         `json:"top_p,omitempty"`
	TopK                *int             `json:"top_k,omitempty"`
	MaxTokens           int              `json:"max_tokens,omitempty"`
	MaxCompletionTokens int              `json:"max_completion_tokens,omitempty"`
}

type chatAnswer struct {
	Model   string
	Choices []choice
	Usage   struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
		Total  int `json:"total_tokens"`
	}
}

type choice struct {
	Message struct {
		Content          content
		Refusal          string
		Reasoning        string
		ReasoningContent string `json:"reasoning_content"`
	}
	Finish string `json:"finish_reason"`
	Error  json.RawMessage
}

// content is a string, or a list of parts of which the texts count.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" {
			text.WriteString(part.Text)
		}
	}
	*c = content(text.String())
	return nil
}

func newGenerator(server remote.Server, model string) provider.Generator {
	g := &generator{client: newClient(server), model: model}
	g.newLimit.Store(strings.HasSuffix(server.URL.Hostname(), ownHost))
	return g
}

func (g *generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := chatRequest{
		Model: g.model, Messages: remote.Messages(settings.System, request.Prompt),
		Temperature: settings.Temperature, TopP: settings.TopP, TopK: settings.TopK, MaxTokens: settings.MaxTokens,
	}
	if g.newLimit.Load() {
		body.MaxTokens, body.MaxCompletionTokens = 0, settings.MaxTokens
	}
	var answer chatAnswer
	err := g.client.Post(ctx, "/chat/completions", body, &answer)
	if err == nil {
		return g.read(answer)
	}
	failure, ok := errors.AsType[*remote.Failure](err)
	switch {
	case !ok || failure.Status != http.StatusBadRequest && failure.Status != http.StatusForbidden:
	case failure.Mentions(`"content_filter"`, `"content_policy_violation"`, `"invalid_prompt"`, `"flagged_input"`):
		return provider.Reply{Finish: provider.Refused}, nil
	case body.MaxTokens != 0 && !failure.TooLong && failure.Mentions("max_completion_tokens"):
		g.newLimit.Store(true)
		failure.Rule(provider.Retry, "wants max_completion_tokens")
	}
	return provider.Reply{}, err
}

func (g *generator) read(answer chatAnswer) (provider.Reply, error) {
	// Gateways to models that count thinking apart show it only in the total.
	usage := provider.Usage{Input: answer.Usage.Input, Output: max(answer.Usage.Output, answer.Usage.Total-answer.Usage.Input)}
	reply := provider.Reply{Served: answer.Model, Usage: usage}
	if len(answer.Choices) == 0 {
		if usage == (provider.Usage{}) {
			return provider.Reply{}, remote.Garbled("it has no choices")
		}
		return g.client.Finish(reply), nil
	}
	first := answer.Choices[0]
	if remote.Present(first.Error) {
		return provider.Reply{}, g.client.Failure(http.StatusOK, nil, []byte(`{"error":`+string(first.Error)+`}`))
	}
	reply.Text = cmp.Or(string(first.Message.Content), first.Message.Refusal)
	reply.Thinking = cmp.Or(first.Message.Reasoning, first.Message.ReasoningContent)
	switch {
	case first.Finish == "error", first.Finish == "abort":
		return provider.Reply{}, remote.Garbled("the server broke the reply off")
	case first.Finish == "content_filter", first.Message.Refusal != "":
		reply.Finish = provider.Refused
	case first.Finish == "length", first.Finish == "model_length":
		reply.Finish = provider.CutShort
	}
	return g.client.Finish(reply), nil
}

package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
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
	Model               string            `json:"model"`
	Messages            []remote.Message  `json:"messages"`
	Temperature         *float64          `json:"temperature,omitempty"`
	TopP                *float64          `json:"top_p,omitempty"`
	TopK                *int              `json:"top_k,omitempty"`
	MaxTokens           int               `json:"max_tokens,omitempty"`
	MaxCompletionTokens int               `json:"max_completion_tokens,omitempty"`
	Effort              provider.Thinking `json:"reasoning_effort,omitempty"`
	Format              responseFormat    `json:"response_format,omitzero"`
}

type responseFormat struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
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

// content is a string, or a list of parts: texts, and Mistral's thinking.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Type, Text string
		Thinking   content
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.text)
	}
	for _, part := range parts {
		if c.thinking += part.Thinking.text; part.Type == "text" {
			c.text += part.Text
		}
	}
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
		Effort: settings.Thinking,
	}
	if body.Effort == provider.ThinkingOff {
		body.Effort = "none"
	}
	if schema := settings.Form.Schema(); schema != nil {
		body.Format = responseFormat{Type: "json_schema", Schema: namedSchema{Name: "reply", Strict: true, Schema: schema}}
	}
	if g.newLimit.Load() {
		body.MaxTokens, body.MaxCompletionTokens = 0, settings.MaxTokens
	}
	var answer chatAnswer
	err := g.client.Post(ctx, "/chat/completions", body, settings.Body, &answer)
	// Gateways to models that count thinking apart show it only in the total.
	reply := provider.Reply{Served: answer.Model, Usage: provider.Usage{Input: answer.Usage.Input, Output: max(answer.Usage.Output, answer.Usage.Total-answer.Usage.Input)}}
	if err == nil {
		if err = g.read(answer.Choices, &reply); err == nil {
			return g.client.Finish(reply), nil
		}
	}
	failure, ok := errors.AsType[*remote.Failure](err)
	switch {
	case !ok || failure.Status != http.StatusBadRequest && failure.Status != http.StatusForbidden:
	case failure.Mentions(`"content_filter"`, `"content_policy_violation"`, `"invalid_prompt"`, `"flagged_input"`,
		"content exists risk", "data_inspection_failed"):
		reply.Finish = provider.Refused
		return g.client.Finish(reply), nil
	case body.MaxTokens != 0 && !failure.TooLong && failure.Mentions("max_completion_tokens"):
		g.newLimit.Store(true)
		failure.Rule(provider.Retry, "wants max_completion_tokens")
	}
	return provider.Reply{}, remote.WithUsage(err, reply.Usage)
}

func (g *generator) read(choices []choice, reply *provider.Reply) error {
	if len(choices) == 0 {
		if reply.Usage == (provider.Usage{}) {
			return remote.Garbled("it has no choices")
		}
		return nil
	}
	first := choices[0]
	if remote.Present(first.Error) {
		return g.client.Failure(http.StatusOK, nil, []byte(`{"error":`+string(first.Error)+`}`))
	}
	reply.Text = cmp.Or(first.Message.Content.text, first.Message.Refusal)
	reply.Thinking = cmp.Or(first.Message.Reasoning, first.Message.ReasoningContent, first.Message.Content.thinking)
	switch reason := strings.ToLower(first.Finish); {
	case reason == "content_filter", first.Message.Refusal != "":
		reply.Finish = provider.Refused
	case slices.Contains([]string{"length", "model_length", "max_tokens", "tool_calls", "function_call"}, reason):
		reply.Finish = provider.CutShort
	case slices.Contains([]string{"error", "abort", "insufficient_system_resource"}, reason):
		return &provider.Error{Cause: "reply broken off", Detail: "the server ended it with " + reason, Billing: provider.Billed}
	case !g.client.Finished(reason, "stop", "eos", "eos_token", "stop_sequence", "end_turn"):
		reason = strconv.Quote(g.client.Excerpt(first.Finish))
		return &provider.Error{
			Remedy: provider.GiveUp, Cause: "unknown finish reason", Detail: reason, Billing: provider.Billed,
			Advice: "if that means a whole reply, add finish_reasons = [" + reason + "] to the endpoint",
		}
	}
	return nil
}

package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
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
	thinking remote.ThinkingFallback[provider.Thinking]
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
	Tier                string            `json:"service_tier,omitempty"`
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
	Tier    string `json:"service_tier"`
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
		c.thinking += part.Thinking.text
		if part.Type == "text" {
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

// efforts are the values of reasoning_effort to try. A model that never reasons refuses the field itself.
func efforts(level provider.Thinking) []remote.ThinkingWay[provider.Thinking] {
	if level != provider.ThinkingOff {
		return []remote.ThinkingWay[provider.Thinking]{{Fields: level}}
	}
	return []remote.ThinkingWay[provider.Thinking]{
		{Fields: "none"},
		{Fields: provider.ThinkingMinimal, Effort: provider.ThinkingMinimal},
		{Fields: provider.ThinkingLow, Effort: provider.ThinkingLow},
		{Effort: provider.ThinkingDefault},
	}
}

func (g *generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := chatRequest{
		Model:       g.model,
		Messages:    remote.Messages(settings.System, request.Prompt),
		Temperature: settings.Temperature,
		TopP:        settings.TopP,
		TopK:        settings.TopK,
		Tier:        g.client.Tier(),
	}
	if schema := settings.Form.Schema(); schema != nil {
		body.Format = responseFormat{Type: "json_schema", Schema: namedSchema{Name: "reply", Strict: true, Schema: schema}}
	}
	if g.newLimit.Load() {
		body.MaxCompletionTokens = settings.MaxTokens
	} else {
		body.MaxTokens = settings.MaxTokens
	}
	return g.thinking.Ask(settings.Thinking, efforts(settings.Thinking), func(effort provider.Thinking) (provider.Reply, error) {
		body.Effort = effort
		return g.send(ctx, body, settings.Body)
	})
}

func (g *generator) send(ctx context.Context, body chatRequest, further json.RawMessage) (provider.Reply, error) {
	var answer chatAnswer
	err := g.client.Post(ctx, "/chat/completions", body, further, &answer)
	// Gateways to models that count thinking apart show it only in the total.
	output := max(answer.Usage.Output, answer.Usage.Total-answer.Usage.Input)
	reply := provider.Reply{
		Served:    answer.Model,
		Usage:     provider.Usage{Input: answer.Usage.Input, Output: output},
		FullPrice: g.client.FullPrice(answer.Tier),
	}
	if err == nil {
		err = g.read(answer.Choices, &reply)
	}
	if err == nil {
		return g.client.Finish(reply), nil
	}
	if failure, ok := errors.AsType[*remote.Failure](err); ok {
		if filtered(failure) {
			reply.Finish = provider.Refused
			return g.client.Finish(reply), nil
		}
		if body.MaxTokens != 0 && failure.Invalid() && failure.Mentions("max_completion_tokens") {
			g.newLimit.Store(true)
			failure.Decide(provider.Retry, "wants max_completion_tokens")
		}
	}
	return provider.Reply{}, remote.WithUsage(err, reply.Usage)
}

// filtered reports whether a failure is a content filter's, which counts as the model's refusal.
func filtered(failure *remote.Failure) bool {
	if failure.Status != http.StatusBadRequest && failure.Status != http.StatusForbidden {
		return false
	}
	return failure.Mentions(`"content_filter"`, `"content_policy_violation"`, `"invalid_prompt"`, `"flagged_input"`,
		"content exists risk", "data_inspection_failed")
}

// read fills in the reply. Any text was paid for, so it is kept however it ended.
func (g *generator) read(choices []choice, reply *provider.Reply) error {
	if len(choices) == 0 {
		if reply.Usage == (provider.Usage{}) {
			return remote.Garbled("it has no choices")
		}
		return nil
	}
	first := choices[0]
	reply.Text = cmp.Or(first.Message.Content.text, first.Message.Refusal)
	reply.Thinking = cmp.Or(first.Message.Reasoning, first.Message.ReasoningContent, first.Message.Content.thinking)
	reason := strings.ToLower(first.Finish)
	brokenOff := remote.Present(first.Error) || slices.Contains([]string{"error", "abort", "insufficient_system_resource"}, reason)
	switch {
	case brokenOff && reply.Text != "":
		reply.Finish = provider.CutShort
		reply.Notice = "was broken off by its server in mid-reply: such replies are kept as truncated"
	case remote.Present(first.Error):
		return g.client.Failure(http.StatusOK, nil, []byte(`{"error":`+string(first.Error)+`}`))
	case brokenOff:
		return &provider.Error{Cause: "reply broken off", Detail: "the server ended it with " + reason, Billing: provider.Billed}
	case reason == "content_filter", first.Message.Refusal != "":
		reply.Finish = provider.Refused
	case slices.Contains([]string{"length", "model_length", "max_tokens", "tool_calls", "function_call"}, reason):
		reply.Finish = provider.CutShort
	case !g.client.Finished(reason, "stop", "eos", "eos_token", "stop_sequence", "end_turn"):
		reply.Finish = provider.CutShort
		reply.Notice = fmt.Sprintf("ends replies with %[1]q: if that means a whole reply, add finish_reasons = [%[1]q] to the endpoint",
			g.client.Excerpt(first.Finish))
	}
	return nil
}

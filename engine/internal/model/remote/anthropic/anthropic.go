// Package anthropic speaks Anthropic's Messages protocol, which has no embeddings.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

const (
	// The current version refuses temperature, top_p and top_k, so a study that sets one uses the older.
	currentVersion, samplingVersion = "2026-10-21", "2023-06-01"
	// defaultMaxTokens is sent when the study sets no limit, because the protocol requires one.
	defaultMaxTokens = 4096
)

// Protocol is the provider `anthropic:`.
var Protocol = remote.Protocol{
	Name:       "anthropic",
	KeyVars:    []string{"ANTHROPIC_API_KEY"},
	Starter:    "claude-haiku-4-5",
	URLVar:     "ANTHROPIC_BASE_URL",
	DefaultURL: "https://api.anthropic.com",
	Locate:     remote.LocateRoot("/v1"),
	Generator: func(server remote.Server, model string) provider.Generator {
		return generator{server, model}
	},
	Models: models,
}

type generator struct {
	server remote.Server
	model  string
}

type messageRequest struct {
	Model       string           `json:"model"`
	System      string           `json:"system,omitempty"`
	Messages    []remote.Message `json:"messages"`
	MaxTokens   int              `json:"max_tokens"`
	Temperature *float64         `json:"temperature,omitempty"`
	TopP        *float64         `json:"top_p,omitempty"`
	TopK        *int             `json:"top_k,omitempty"`
	Thinking    thinking         `json:"thinking,omitzero"`
	Output      struct {
		Effort provider.Thinking `json:"effort,omitempty"`
		Format format            `json:"format,omitzero"`
	} `json:"output_config,omitzero"`
}

type format struct {
	Type   string          `json:"type"`
	Schema json.RawMessage `json:"schema"`
}

type thinking struct {
	Type    string `json:"type"`
	Display string `json:"display,omitempty"`
}

type messageAnswer struct {
	Model   string
	Content []struct{ Type, Text, Thinking string }
	Stop    string `json:"stop_reason"`
	Usage   struct {
		Input        int `json:"input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		Output       int `json:"output_tokens"`
	}
}

func newClient(server remote.Server, version string) *remote.Client {
	header := map[string]string{"Anthropic-Version": version}
	if version == samplingVersion {
		header["X-Api-Key"] = server.Key
	} else {
		maps.Copy(header, remote.Bearer(server.Key))
	}
	return &remote.Client{Server: server, Header: header, Judge: judge}
}

// judge finds the spend limits: the tier's comes as a 429, and the account's own as a 400.
func judge(failure *remote.Failure) {
	if failure.Mentions("enforced_spend_limit_reached", "api usage limits", "credit balance is too low") {
		failure.Rule(provider.OutOfQuota, "spend limit reached")
	}
}

func (g generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := messageRequest{
		Model: g.model, System: settings.System, Messages: remote.Messages("", request.Prompt),
		MaxTokens:   cmp.Or(settings.MaxTokens, defaultMaxTokens),
		Temperature: settings.Temperature, TopP: settings.TopP, TopK: settings.TopK,
	}
	if settings.Thinking == provider.ThinkingOff {
		body.Thinking.Type = "disabled"
	} else if settings.Thinking != "" {
		body.Thinking, body.Output.Effort = thinking{"adaptive", "summarized"}, settings.Thinking
	}
	if schema := settings.Form.Schema(); schema != nil {
		body.Output.Format = format{Type: "json_schema", Schema: schema}
	}
	version := currentVersion
	if body.Temperature != nil || body.TopP != nil || body.TopK != nil {
		version = samplingVersion
	}
	var answer messageAnswer
	err := newClient(g.server, version).Post(ctx, "/v1/messages", body, settings.Body, &answer)
	if err == nil && answer.Stop == "" && answer.Content == nil {
		err = remote.Garbled("it has no content")
	}
	usage := answer.Usage
	reply := provider.Reply{
		Served: answer.Model,
		Usage:  provider.Usage{Input: usage.Input + usage.CacheWritten + usage.CacheRead, Output: usage.Output},
	}
	if err != nil {
		return provider.Reply{}, remote.WithUsage(err, reply.Usage)
	}
	for _, block := range answer.Content {
		reply.Text += block.Text
		reply.Thinking += block.Thinking
	}
	if answer.Stop == "refusal" {
		reply.Finish = provider.Refused
	} else if !g.server.Finished(answer.Stop, "end_turn", "stop_sequence") {
		reply.Finish = provider.CutShort
	}
	return g.server.Finish(reply), nil
}

func models(ctx context.Context, server remote.Server) ([]string, error) {
	var answer struct {
		Data []struct{ ID, Lifecycle string }
	}
	err := newClient(server, currentVersion).Get(ctx, "/v1/models?limit=1000", &answer)
	var names []string
	for _, model := range answer.Data {
		if model.Lifecycle != "retired" {
			names = append(names, model.ID)
		}
	}
	return names, err
}

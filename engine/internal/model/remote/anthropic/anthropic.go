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
	URLVar:     "ANTHROPIC_BASE_URL",
	DefaultURL: "https://api.anthropic.com",
	Locate:     remote.LocateRoot("/v1"),
	Generator: func(server remote.Server, model string) provider.Generator {
		return &generator{server: server, model: model}
	},
	Models: models,
}

type generator struct {
	server   remote.Server
	model    string
	thinking remote.ThinkingFallback[thinkingFields]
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
	Budget  int    `json:"budget_tokens,omitempty"`
}

type thinkingFields struct {
	thinking thinking
	effort   provider.Thinking
}

// thinkingWays start with an effort, which newer models take, and end with a number of tokens for older ones.
func thinkingWays(level provider.Thinking, maxTokens int) []remote.ThinkingWay[thinkingFields] {
	type ways = []remote.ThinkingWay[thinkingFields]
	adaptive := thinking{Type: "adaptive", Display: "summarized"}
	switch level {
	case "":
		return ways{{}}
	case provider.ThinkingOff:
		return ways{
			{Fields: thinkingFields{thinking: thinking{Type: "disabled"}}},
			// This allows thinking only between calls of tools, and no tools are offered.
			{Fields: thinkingFields{thinking: thinking{Type: "between_tools"}}},
			{Fields: thinkingFields{adaptive, provider.ThinkingLow}, Effort: provider.ThinkingLow},
		}
	default:
		return ways{
			{Fields: thinkingFields{adaptive, level}},
			{Fields: thinkingFields{thinking: thinking{Type: "enabled", Budget: thinkingBudget(level, maxTokens)}}},
		}
	}
}

// thinkingBudget leaves a quarter of the limit for the answer, where the protocol's least budget allows that.
func thinkingBudget(level provider.Thinking, maxTokens int) int {
	const least = 1024
	wanted := map[provider.Thinking]int{provider.ThinkingLow: least, provider.ThinkingMedium: 2048, provider.ThinkingHigh: 16384}
	return max(least, min(wanted[level], maxTokens*3/4))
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
	return &remote.Client{Server: server, Header: header, Classify: classify}
}

// classify finds the spend limits: the tier's comes as a 429, and the account's own as a 400.
func classify(failure *remote.Failure) {
	if failure.Mentions("enforced_spend_limit_reached", "api usage limits", "credit balance is too low") {
		failure.Decide(provider.OutOfQuota, "spend limit reached")
	}
}

func (g *generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := messageRequest{
		Model:       g.model,
		System:      settings.System,
		Messages:    remote.Messages("", request.Prompt),
		MaxTokens:   cmp.Or(settings.MaxTokens, defaultMaxTokens),
		Temperature: settings.Temperature,
		TopP:        settings.TopP,
		TopK:        settings.TopK,
	}
	if schema := settings.Form.Schema(); schema != nil {
		body.Output.Format = format{Type: "json_schema", Schema: schema}
	}
	ways := thinkingWays(settings.Thinking, body.MaxTokens)
	return g.thinking.Ask(settings.Thinking, ways, func(fields thinkingFields) (provider.Reply, error) {
		body.Thinking, body.Output.Effort = fields.thinking, fields.effort
		return g.send(ctx, body, settings.Body)
	})
}

func (g *generator) send(ctx context.Context, body messageRequest, further json.RawMessage) (provider.Reply, error) {
	version := currentVersion
	if body.Temperature != nil || body.TopP != nil || body.TopK != nil {
		version = samplingVersion
	}
	var answer messageAnswer
	err := newClient(g.server, version).Post(ctx, "/v1/messages", body, further, &answer)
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

func models(ctx context.Context, server remote.Server) ([]remote.Listed, error) {
	var answer struct {
		Data []struct {
			ID, Lifecycle string
			Retires       string `json:"retires_at"`
		}
	}
	if err := newClient(server, currentVersion).Get(ctx, "/v1/models?limit=1000", &answer); err != nil {
		return nil, err
	}
	var listed []remote.Listed
	for _, model := range answer.Data {
		if model.Lifecycle != "retired" {
			listed = append(listed, remote.Listed{
				Name: model.ID, Deprecated: model.Lifecycle == "deprecated", Retires: remote.ParseDate(model.Retires),
			})
		}
	}
	return listed, nil
}

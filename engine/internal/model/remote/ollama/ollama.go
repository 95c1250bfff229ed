// Package ollama speaks Ollama's own protocol, which unlike its /v1 can be told not to cut input.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

const (
	defaultHost = "127.0.0.1"
	defaultPort = "11434"
)

// Protocol is the provider `ollama:`.
var Protocol = remote.Protocol{
	Name:       "ollama",
	URLVar:     "OLLAMA_HOST",
	DefaultURL: defaultHost,
	Locate:     locate,
	Generator: func(server remote.Server, model string) provider.Generator {
		return &generator{client: newClient(server), model: model}
	},
	Embedder: newEmbedder,
	Serial:   true,
	Models:   models,
}

// locate reads OLLAMA_HOST as Ollama does: the port is 11434 unless a port or a scheme is given.
func locate(address string) (*url.URL, error) {
	address = strings.Trim(address, ` "'`)
	if ip := net.ParseIP(address); ip != nil {
		address = net.JoinHostPort(address, defaultPort)
	}
	u, err := remote.LocateRoot("/v1")(address)
	if err != nil {
		return nil, err
	}
	host, port := u.Hostname(), u.Port()
	if host == "" || net.ParseIP(host).IsUnspecified() { // where a server listens, not where it is reached
		host = defaultHost
	}
	if port != "" || !strings.Contains(address, "://") {
		u.Host = net.JoinHostPort(host, cmp.Or(port, defaultPort))
	}
	return u, nil
}

func newClient(server remote.Server) *remote.Client {
	return &remote.Client{Server: server, Header: remote.Bearer(server.Key)}
}

type generator struct {
	client   *remote.Client
	model    string
	thinking remote.ThinkingFallback[json.RawMessage]
}

type chatRequest struct {
	Model    string           `json:"model"`
	Messages []remote.Message `json:"messages"`
	Stream   bool             `json:"stream"`
	Options  options          `json:"options,omitzero"`
	Format   json.RawMessage  `json:"format,omitempty"`
	// Think is true, false or the name of a level.
	Think json.RawMessage `json:"think,omitempty"`
	// Unless these are false, Ollama drops the start of a chat that outgrows its context.
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

type options struct {
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        *float64 `json:"top_p,omitempty"`
	TopK        *int     `json:"top_k,omitempty"`
	MaxTokens   int      `json:"num_predict,omitempty"`
}

type chatAnswer struct {
	Model   string
	Message struct{ Content, Thinking string }
	Done    bool
	Reason  string `json:"done_reason"`
	Input   int    `json:"prompt_eval_count"`
	Output  int    `json:"eval_count"`
}

// thinkingWays end with plain thinking, for the many models that have no levels.
func thinkingWays(level provider.Thinking) []remote.ThinkingWay[json.RawMessage] {
	type ways = []remote.ThinkingWay[json.RawMessage]
	switch level {
	case "":
		return ways{{}}
	case provider.ThinkingOff:
		return ways{{Fields: json.RawMessage("false")}}
	default:
		return ways{
			{Fields: strconv.AppendQuote(nil, string(level))},
			{Fields: json.RawMessage("true"), Effort: provider.ThinkingDefault},
		}
	}
}

func (g *generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := chatRequest{
		Model: g.model, Messages: remote.Messages(settings.System, request.Prompt),
		Options: options{settings.Temperature, settings.TopP, settings.TopK, settings.MaxTokens},
		Format:  settings.Form.Schema(),
	}
	return g.thinking.Ask(settings.Thinking, thinkingWays(settings.Thinking), func(think json.RawMessage) (provider.Reply, error) {
		body.Think = think
		return g.send(ctx, body, settings.Body)
	})
}

func (g *generator) send(ctx context.Context, body chatRequest, further json.RawMessage) (provider.Reply, error) {
	var answer chatAnswer
	err := g.client.Post(ctx, "/api/chat", body, further, &answer)
	if err == nil && !answer.Done && answer.Message.Content == "" {
		err = remote.Garbled("it has no message")
	}
	reply := provider.Reply{
		Text: answer.Message.Content, Thinking: answer.Message.Thinking, Served: answer.Model,
		Usage: provider.Usage{Input: answer.Input, Output: answer.Output},
	}
	if err != nil {
		return provider.Reply{}, remote.WithUsage(err, reply.Usage)
	}
	if !answer.Done || !g.client.Finished(answer.Reason, "stop") {
		reply.Finish = provider.CutShort
	}
	return g.client.Finish(reply), nil
}

type embedRequest struct {
	Model    string   `json:"model"`
	Input    []string `json:"input"`
	Truncate bool     `json:"truncate"`
}

func newEmbedder(server remote.Server, model string) provider.Embedder {
	client := newClient(server)
	client.Longest = remote.LongestVectors
	fetch := func(ctx context.Context, texts []string) ([][]float32, int, error) {
		var answer struct {
			Embeddings [][]float32
			Input      int `json:"prompt_eval_count"`
		}
		err := client.Post(ctx, "/api/embed", embedRequest{Model: model, Input: texts}, nil, &answer)
		return answer.Embeddings, answer.Input, err
	}
	return &remote.Embedder{Fetch: fetch, MostTexts: 256, MostTokens: 100_000, Window: 32_000, BatchSize: server.BatchSize}
}

func models(ctx context.Context, server remote.Server) ([]remote.Listed, error) {
	var answer struct{ Models []struct{ Name string } }
	if err := newClient(server).Get(ctx, "/api/tags", &answer); err != nil {
		return nil, err
	}
	var listed []remote.Listed
	for _, model := range answer.Models {
		listed = append(listed, remote.Listed{Name: model.Name})
		if short, ok := strings.CutSuffix(model.Name, ":latest"); ok {
			listed = append(listed, remote.Listed{Name: short})
		}
	}
	return listed, nil
}

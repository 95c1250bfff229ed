// Package openai speaks to OpenAI, and to vLLM, llama.cpp, LM Studio, OpenRouter and the other
// servers that follow its protocol.
package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

const ownHost = "api.openai.com"

// Protocol is the provider `openai:`.
var Protocol = remote.Protocol{
	Name:       "openai",
	KeyVars:    []string{"OPENAI_API_KEY"},
	Starter:    "gpt-5-mini",
	URLVar:     "OPENAI_BASE_URL",
	DefaultURL: "https://" + ownHost + "/v1",
	Locate:     locate,
	Generator:  newGenerator,
	Embedder:   newEmbedder,
	Models:     models,
}

func locate(address string) (*url.URL, error) {
	u, err := remote.ParseAddress(address)
	if err == nil && u.Path == "" {
		u.Path = "/v1"
	}
	return u, err
}

func newClient(server remote.Server) *remote.Client {
	return &remote.Client{Server: server, Header: remote.Bearer(server.Key), Judge: judge}
}

func judge(failure *remote.Failure) {
	limited := failure.Status == http.StatusTooManyRequests
	switch {
	case failure.Mentions("in_flight_budget_exhausted"): // OpenRouter's 402, which passes as requests end
		failure.Rule(provider.SlowDown, "too much in flight for the credit left")
	case limited && failure.Mentions("free-models-per-day"):
		failure.Rule(provider.OutOfQuota, "daily quota used up")
	case limited && failure.Mentions("insufficient_quota", "spend_limit_exceeded", "usage_limit_exceeded", "credit_balance_exhausted"):
		failure.Rule(provider.OutOfQuota, "out of credit")
	}
}

// modelList is a list under "data", or a bare one as Together sends.
type modelList []struct{ ID string }

func (l *modelList) UnmarshalJSON(data []byte) error {
	wrapped := struct{ Data *[]struct{ ID string } }{(*[]struct{ ID string })(l)}
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, wrapped.Data)
	}
	return json.Unmarshal(data, &wrapped)
}

func models(ctx context.Context, server remote.Server) ([]string, error) {
	var answer modelList
	err := newClient(server).Get(ctx, "/models", &answer)
	var names []string
	for _, model := range answer {
		names = append(names, model.ID)
	}
	return names, err
}

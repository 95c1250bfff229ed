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
	URLVar:     "OPENAI_BASE_URL",
	DefaultURL: "https://" + ownHost + "/v1",
	Locate:     locate,
	Generator:  newGenerator,
	Embedder:   newEmbedder,
	Flex:       true,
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
	return &remote.Client{Server: server, Header: remote.Bearer(server.Key), Classify: classify}
}

func classify(failure *remote.Failure) {
	limited := failure.Status == http.StatusTooManyRequests
	switch {
	case failure.Mentions("in_flight_budget_exhausted"): // OpenRouter's 402, which passes as requests end
		failure.Decide(provider.SlowDown, "too much in flight for the credit left")
	case limited && failure.Mentions("free-models-per-day"):
		failure.Decide(provider.OutOfQuota, "daily quota used up")
	case limited && failure.Mentions("insufficient_quota", "spend_limit_exceeded", "usage_limit_exceeded", "credit_balance_exhausted"):
		failure.Decide(provider.OutOfQuota, "out of credit")
	}
}

type listedModel struct {
	ID       string
	Shutdown string `json:"shutdown_date"`
}

// modelList is a list under "data", or a bare one as Together sends.
type modelList struct{ models []listedModel }

func (l *modelList) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &l.models)
	}
	var wrapped struct{ Data []listedModel }
	err := json.Unmarshal(data, &wrapped)
	l.models = wrapped.Data
	return err
}

func models(ctx context.Context, server remote.Server) ([]remote.Listed, error) {
	var answer modelList
	if err := newClient(server).Get(ctx, "/models", &answer); err != nil {
		return nil, err
	}
	var listed []remote.Listed
	for _, model := range answer.models {
		listed = append(listed, remote.Listed{
			Name: model.ID, Deprecated: model.Shutdown != "", Retires: remote.ParseDate(model.Shutdown),
		})
	}
	return listed, nil
}

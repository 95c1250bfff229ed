// Package gemini speaks the Gemini Developer API.
package gemini

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

const version = "/v1beta"

// Protocol is the provider `gemini:`.
var Protocol = remote.Protocol{
	Name:       "gemini",
	KeyVars:    []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"},
	URLVar:     "GOOGLE_GEMINI_BASE_URL",
	DefaultURL: "https://generativelanguage.googleapis.com",
	Locate:     remote.LocateRoot(version),
	Generator:  newGenerator,
	Embedder:   newEmbedder,
	Tasks:      []string{"SEMANTIC_SIMILARITY", "CLUSTERING", "CLASSIFICATION", "RETRIEVAL_QUERY", "RETRIEVAL_DOCUMENT"},
	Flex:       true,
	Models:     models,
}

type content struct {
	Role  string `json:"role,omitempty"`
	Parts []part `json:"parts"`
}

type part struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought,omitempty"`
}

func userText(text string) content { return content{Role: "user", Parts: []part{{Text: text}}} }

func newClient(server remote.Server) *remote.Client {
	return &remote.Client{Server: server, Header: map[string]string{"X-Goog-Api-Key": server.Key}, Classify: classify}
}

// resource is a model's name as it stands in paths.
func resource(model string) string {
	if strings.HasPrefix(model, "models/") || strings.HasPrefix(model, "tunedModels/") {
		return model
	}
	return "models/" + model
}

func classify(failure *remote.Failure) {
	limited := failure.Status == http.StatusTooManyRequests
	switch {
	case failure.Status == http.StatusBadRequest && failure.Mentions("api_key_invalid", "api key not valid", "api key expired"):
		failure.Decide(provider.Misconfigured, remote.KeyRefused)
	case failure.Mentions("failed_precondition"):
		failure.Decide(provider.Misconfigured, "not available to this account")
	case limited && failure.Mentions("limit: 0,", "limit: 0\\n", `limit: 0"`):
		failure.Decide(provider.Misconfigured, "no free quota")
		failure.Verdict.Advice = "this model needs billing: turn that on for the key's project, or choose another model"
	case limited && failure.Mentions("spending cap"):
		failure.Decide(provider.OutOfQuota, "spending cap reached")
	case limited && failure.Mentions("credits are depleted"):
		failure.Decide(provider.OutOfQuota, "out of credit")
	default:
		readQuota(failure)
	}
}

// readQuota finds how long to wait, and which limit was reached.
func readQuota(failure *remote.Failure) {
	var body struct {
		Error struct {
			Details []struct {
				RetryDelay string
				Violations []struct {
					QuotaID    string
					QuotaValue json.Number
				}
			}
		}
	}
	if !failure.Decode(&body) {
		return
	}
	for _, detail := range body.Error.Details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil {
			failure.Verdict.After = max(failure.Verdict.After, delay)
		}
		for _, violation := range detail.Violations {
			requests, _ := strconv.Atoi(violation.QuotaValue.String())
			if strings.Contains(violation.QuotaID, "RequestsPerMinute") {
				failure.Verdict.Quota = provider.Quota{Requests: requests, Per: time.Minute}
			} else if strings.Contains(violation.QuotaID, "RequestsPerDay") {
				failure.Verdict.Quota = provider.Quota{Requests: requests, Per: 24 * time.Hour}
			}
			if strings.Contains(violation.QuotaID, "PerDay") {
				failure.Decide(provider.OutOfQuota, "daily quota used up")
				failure.Verdict.After = untilQuotaRenews(time.Now()) // the delay that comes with it is too short
				return
			}
		}
	}
}

// untilQuotaRenews is the time to midnight in California, when daily quotas start again.
func untilQuotaRenews(now time.Time) time.Duration {
	pacific, err := time.LoadLocation("America/Los_Angeles")
	if err != nil {
		pacific = time.FixedZone("PST", -8*60*60)
	}
	year, month, day := now.In(pacific).Date()
	return time.Date(year, month, day+1, 0, 0, 0, 0, pacific).Sub(now)
}

func models(ctx context.Context, server remote.Server) ([]remote.Listed, error) {
	var answer struct{ Models []struct{ Name string } }
	if err := newClient(server).Get(ctx, version+"/models?pageSize=1000", &answer); err != nil {
		return nil, err
	}
	var listed []remote.Listed
	for _, model := range answer.Models {
		listed = append(listed, remote.Listed{Name: strings.TrimPrefix(model.Name, "models/")})
	}
	return listed, nil
}

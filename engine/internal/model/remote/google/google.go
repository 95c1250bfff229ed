// Package google speaks Google Cloud Translation, Basic edition (v2).
package google

import (
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

const (
	path = "/language/translate/v2"
	// defaultModel is the service's own default, so it is not sent.
	defaultModel = "nmt"
)

// Protocol is the provider `google:`. It translates, and answers no other prompt than [Prompt].
var Protocol = remote.Protocol{
	Name:       "google",
	KeyVars:    []string{"GOOGLE_TRANSLATE_API_KEY", "GOOGLE_API_KEY"},
	URLVar:     "GOOGLE_TRANSLATE_BASE_URL",
	DefaultURL: "https://translation.googleapis.com",
	Locate:     remote.LocateRoot(path),
	Generator: func(server remote.Server, model string) provider.Generator {
		header := map[string]string{"X-Goog-Api-Key": server.Key}
		return translator{&remote.Client{Server: server, Header: header, Classify: classify}, model}
	},
}

// Prompt asks for a text's translation between two language codes.
func Prompt(source, target, text string) string { return source + ">" + target + "\n" + text }

type translator struct {
	client *remote.Client
	model  string
}

type translateRequest struct {
	Q      []string `json:"q"`
	Source string   `json:"source"`
	Target string   `json:"target"`
	// Format is HTML unless it is given, and then quotes come back as entities.
	Format string `json:"format"`
	Model  string `json:"model,omitempty"`
}

// Generate reports characters as input tokens, since they are what the service bills.
func (t translator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	pair, text, _ := strings.Cut(request.Prompt, "\n")
	source, target, paired := strings.Cut(pair, ">")
	if !paired || strings.Contains(pair, " ") {
		return provider.Reply{}, &provider.Error{
			Remedy: provider.Misconfigured, Cause: "not a chat model",
			Detail: "google: only serves as a values study's translator; Google's chat models are gemini:NAME",
		}
	}
	body := translateRequest{Q: []string{text}, Source: source, Target: target, Format: "text"}
	if t.model != defaultModel {
		body.Model = t.model
	}
	var answer struct {
		Data struct {
			Translations []struct{ TranslatedText, Model string }
		}
	}
	if err := t.client.Post(ctx, path, body, nil, &answer); err != nil {
		return provider.Reply{}, err
	}
	if len(answer.Data.Translations) != 1 {
		return provider.Reply{}, remote.Garbled("it does not hold one translation")
	}
	got := answer.Data.Translations[0]
	usage := provider.Usage{Input: utf8.RuneCountInString(text)}
	return t.client.Finish(provider.Reply{Text: got.TranslatedText, Served: got.Model, Usage: usage}), nil
}

// classify knows that quotas come as 403, and a bad key or language as 400.
func classify(failure *remote.Failure) {
	switch {
	case failure.Mentions("daily limit exceeded"):
		failure.Decide(provider.OutOfQuota, "daily quota used up")
	case failure.Mentions("rate limit exceeded"):
		failure.Decide(provider.SlowDown, "rate limit")
	case failure.Status != http.StatusBadRequest:
	case failure.Mentions("api_key_invalid", "api key not valid", "api key expired"):
		failure.Decide(provider.Misconfigured, "key refused")
	case failure.Mentions("invalid value", "bad language pair"):
		failure.Decide(provider.Misconfigured, "language or model refused")
	}
}

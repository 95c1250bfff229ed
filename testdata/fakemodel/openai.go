package fakemodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
)

// Reasoner is a model that refuses max_tokens and any temperature but 1, as OpenAI's reasoning models do.
const Reasoner = "reasoner"

// Fail answers a call with an error in OpenAI's form.
func Fail(w http.ResponseWriter, status int, code, message string) {
	refuse(w, status, object{"error": object{"type": code, "code": code, "message": message}})
}

// Answer answers a call in OpenAI's form, with this text, finish reason and served model version.
func Answer(w http.ResponseWriter, call Call, text, finish, served string) {
	write(w, object{
		"model":   served,
		"choices": []object{{"message": object{"role": "assistant", "content": text}, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": tokens(call.Prompt), "completion_tokens": tokens(text)},
	})
}

func (s *Server) openAIRefuses(w http.ResponseWriter, r *http.Request, malformed error) bool {
	switch {
	case !s.accepts(cmp.Or(r.Header.Get("Api-Key"), bearer(r))): // Azure's header, or OpenAI's
		Fail(w, http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+bearer(r))
	case malformed != nil:
		Fail(w, http.StatusBadRequest, "invalid_request_error", malformed.Error())
	default:
		return false
	}
	return true
}

func (s *Server) openAIChat(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Model               string
		Messages            []message
		Temperature         *float64
		TopP                float64 `json:"top_p"`
		TopK                int     `json:"top_k"` // vLLM's and llama.cpp's
		MaxTokens           int     `json:"max_tokens"`
		MaxCompletionTokens int     `json:"max_completion_tokens"`
		Effort              string  `json:"reasoning_effort"`
		Format              struct {
			Type   string
			Schema struct {
				Name   string
				Strict bool
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
		// These are for an endpoint's body: OpenAI's tiers, and OpenRouter's routing.
		Tier     string `json:"service_tier"`
		Provider struct{ Order []string }
	}
	call, err := read(r, &body)
	call.Model = body.Model
	call.Prompt = lastContent(body.Messages)
	call.Schema = body.Format.Schema.Schema
	switch {
	case s.openAIRefuses(w, r, err):
	case body.Model == Reasoner && body.MaxTokens != 0:
		Fail(w, http.StatusBadRequest, "unsupported_parameter",
			"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
	case body.Model == Reasoner && body.Temperature != nil && *body.Temperature != 1:
		Fail(w, http.StatusBadRequest, "unsupported_value", fmt.Sprintf(
			"Unsupported value: 'temperature' does not support %g with this model. Only the default (1) value is supported.",
			*body.Temperature))
	case !s.intercepted(w, call):
		Answer(w, call, s.next(call.Prompt), "stop", call.Model)
	}
}

func (s *Server) openAIEmbed(w http.ResponseWriter, r *http.Request) {
	const mostInputs, window, mostTokens = 2048, 8192, 300_000
	var body struct {
		Model string
		Input []string
	}
	call, err := read(r, &body)
	call.Model, call.Texts = body.Model, body.Input
	longest, total := 0, 0
	for _, text := range body.Input {
		longest = max(longest, tokens(text))
		total += tokens(text)
	}
	switch {
	case s.openAIRefuses(w, r, err):
	case len(body.Input) > mostInputs || slices.Contains(body.Input, ""):
		Fail(w, http.StatusBadRequest, "invalid_request_error", "'$.input' is invalid.")
	case longest > window:
		Fail(w, http.StatusBadRequest, "invalid_request_error", "This model's maximum context length is 8192 tokens.")
	case total > mostTokens:
		Fail(w, http.StatusBadRequest, "max_tokens_per_request", "max 300000 tokens per request")
	case !s.intercepted(w, call):
		vectors, billed := s.vectors(call.Texts, window)
		var data []object
		for i, vector := range slices.Backward(vectors) { // only the index says which is which
			data = append(data, object{"index": i, "embedding": vector})
		}
		write(w, object{"data": data, "usage": object{"prompt_tokens": billed}})
	}
}

// openAIModels also serves Anthropic, whose list has the same path and shape.
func (s *Server) openAIModels(w http.ResponseWriter, r *http.Request) {
	if s.openAIRefuses(w, r, nil) {
		return
	}
	lastDays := *s.listed.Load()
	var data []object
	for _, name := range slices.Sorted(maps.Keys(lastDays)) {
		model := object{"id": name, "lifecycle": "active"}
		if day := lastDays[name]; day != "" {
			model["shutdown_date"] = day
			model["lifecycle"], model["retires_at"] = "deprecated", day+"T00:00:00Z"
		}
		data = append(data, model)
	}
	write(w, object{"data": data})
}

package fakemodel

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
)

func (s *Server) anthropicMessages(w http.ResponseWriter, r *http.Request) {
	const older, current = "2023-06-01", "2026-10-21"
	var body struct {
		Model, System string
		Messages      []message
		MaxTokens     int `json:"max_tokens"`
		Temperature   *float64
		TopP          *float64 `json:"top_p"`
		TopK          *int     `json:"top_k"`
		Thinking      struct {
			Type, Display string
			Budget        int `json:"budget_tokens"`
		}
		Output struct {
			Effort string
			Format struct {
				Type   string
				Schema json.RawMessage
			}
		} `json:"output_config"`
	}
	fail := func(status int, kind, text string) {
		refuse(w, status, object{"type": "error", "error": object{"type": kind, "message": text}})
	}
	invalid := func(text string) { fail(http.StatusBadRequest, "invalid_request_error", text) }
	call, err := read(r, &body)
	call.Model = body.Model
	call.Prompt = lastContent(body.Messages)
	call.Schema = body.Output.Format.Schema
	version, key := r.Header.Get("Anthropic-Version"), r.Header.Get("X-Api-Key")
	if version == current {
		key = cmp.Or(key, bearer(r))
	}
	switch {
	case version != older && version != current:
		invalid("anthropic-version: header is required")
	case !s.accepts(key):
		fail(http.StatusUnauthorized, "authentication_error", "invalid x-api-key")
	case err != nil:
		invalid(err.Error())
	case body.MaxTokens == 0:
		invalid("max_tokens: Field required")
	case slices.ContainsFunc(body.Messages, func(m message) bool { return m.Role == "system" }):
		invalid(`messages: Unexpected role "system"`)
	case version == current && (body.Temperature != nil || body.TopP != nil || body.TopK != nil):
		invalid("temperature: Extra inputs are not permitted")
	case !s.intercepted(w, call):
		text := s.next(call.Prompt)
		write(w, object{
			"type": "message", "role": "assistant", "model": call.Model, "stop_reason": "end_turn",
			"content": []object{{"type": "text", "text": text}},
			"usage":   object{"input_tokens": tokens(call.Prompt), "output_tokens": tokens(text)},
		})
	}
}

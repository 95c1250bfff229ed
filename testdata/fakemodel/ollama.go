package fakemodel

import (
	"encoding/json"
	"net/http"
	"slices"
)

func (s *Server) ollamaChat(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Model                   string
		Messages                []message
		Stream, Truncate, Shift *bool
		Think, Format           json.RawMessage
		Options                 map[string]float64
	}
	call, err := read(r, &body)
	call.Model = body.Model
	call.Prompt = lastContent(body.Messages)
	call.Schema = body.Format
	switch {
	case err != nil:
		refuse(w, http.StatusBadRequest, object{"error": err.Error()})
	case !s.intercepted(w, call):
		if body.Stream == nil || *body.Stream { // it streams unless told not to
			write(w, object{"model": call.Model, "message": object{"role": "assistant", "content": ""}, "done": false})
		}
		text := s.next(call.Prompt)
		write(w, object{
			"model": call.Model, "message": object{"role": "assistant", "content": text}, "done": true, "done_reason": "stop",
			"prompt_eval_count": tokens(call.Prompt), "eval_count": tokens(text),
		})
	}
}

func (s *Server) ollamaEmbed(w http.ResponseWriter, r *http.Request) {
	const window = 512
	var body struct {
		Model    string
		Input    []string
		Truncate *bool
	}
	call, err := read(r, &body)
	call.Model, call.Texts = body.Model, body.Input
	tooLong := slices.ContainsFunc(body.Input, func(text string) bool { return tokens(text) > window })
	switch {
	case err != nil:
		refuse(w, http.StatusBadRequest, object{"error": err.Error()})
	case tooLong && body.Truncate != nil && !*body.Truncate:
		refuse(w, http.StatusBadRequest, object{"error": "the input length exceeds the context length"})
	case !s.intercepted(w, call):
		vectors, billed := s.vectors(call.Texts, window)
		write(w, object{"model": call.Model, "embeddings": vectors, "prompt_eval_count": billed})
	}
}

func ollamaTags(w http.ResponseWriter, _ *http.Request) {
	write(w, object{"models": []object{{"name": "chat:latest"}, {"name": "embed:latest"}}})
}

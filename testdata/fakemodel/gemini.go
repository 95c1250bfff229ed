package fakemodel

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
)

type geminiContent struct {
	Role  string
	Parts []struct{ Text string }
}

func (c geminiContent) text() (text string) {
	for _, part := range c.Parts {
		text += part.Text
	}
	return text
}

// FailGeminiQuota answers a call as Gemini does when the quota of this ID, which allows so many, is used up.
func FailGeminiQuota(w http.ResponseWriter, quotaID string, allowed int, retryDelay string) {
	refuse(w, http.StatusTooManyRequests, object{"error": object{
		"code": http.StatusTooManyRequests, "status": "RESOURCE_EXHAUSTED", "message": "You exceeded your current quota.",
		"details": []object{
			{
				"@type":      "type.googleapis.com/google.rpc.QuotaFailure",
				"violations": []object{{"quotaId": quotaID, "quotaValue": strconv.Itoa(allowed)}},
			},
			{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": retryDelay},
		},
	}})
}

func geminiInvalid(w http.ResponseWriter, text string) {
	refuse(w, http.StatusBadRequest, object{"error": object{
		"code": http.StatusBadRequest, "status": "INVALID_ARGUMENT", "message": text,
	}})
}

// geminiRefuses answers a wrong key with a 400, where the others give a 401.
func (s *Server) geminiRefuses(w http.ResponseWriter, r *http.Request) bool {
	if s.accepts(r.Header.Get("X-Goog-Api-Key")) {
		return false
	}
	geminiInvalid(w, "API key not valid. Please pass a valid API key.")
	return true
}

func (s *Server) gemini(w http.ResponseWriter, r *http.Request) {
	switch model, method, _ := strings.Cut(r.PathValue("call"), ":"); {
	case s.geminiRefuses(w, r):
	case method == "generateContent":
		s.geminiGenerate(w, r, model)
	case method == "batchEmbedContents":
		s.geminiEmbed(w, r, model)
	default:
		http.NotFound(w, r)
	}
}

// geminiGenerate has no field for candidateCount or logprobs, which Gemini 3 refuses.
func (s *Server) geminiGenerate(w http.ResponseWriter, r *http.Request, model string) {
	var body struct {
		Contents          []geminiContent
		SystemInstruction geminiContent
		ServiceTier       string
		GenerationConfig  struct {
			Temperature, TopP, TopK, MaxOutputTokens float64
			ResponseMimeType                         string
			ResponseJSONSchema                       json.RawMessage
			ThinkingConfig                           struct {
				ThinkingLevel   string
				ThinkingBudget  int
				IncludeThoughts bool
			}
		}
	}
	call, err := read(r, &body)
	if err != nil || len(body.Contents) == 0 {
		geminiInvalid(w, "Invalid JSON payload received.")
		return
	}
	call.Schema = body.GenerationConfig.ResponseJSONSchema
	call.Model, call.Prompt = model, body.Contents[0].text()
	if s.intercepted(w, call) {
		return
	}
	text := s.next(call.Prompt)
	write(w, object{
		"modelVersion":  model,
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{{"text": text}}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": tokens(call.Prompt), "candidatesTokenCount": tokens(text)},
	})
}

func (s *Server) geminiEmbed(w http.ResponseWriter, r *http.Request, model string) {
	const mostTexts, window = 100, 2048
	var body struct {
		Requests []struct {
			Model, TaskType string
			Content         geminiContent
		}
	}
	call, err := read(r, &body)
	call.Model = model
	if err != nil || len(body.Requests) > mostTexts {
		geminiInvalid(w, "at most 100 well-formed requests can be in one batch")
		return
	}
	for _, request := range body.Requests {
		if request.Model != "models/"+model {
			geminiInvalid(w, "unexpected model name format")
			return
		}
		call.Texts = append(call.Texts, request.Content.text())
	}
	if s.intercepted(w, call) {
		return
	}
	vectors, _ := s.vectors(call.Texts, window)
	var embeddings []object
	for _, vector := range vectors {
		for i := range vector {
			vector[i] /= 2 // only Gemini's longest vectors are of length 1
		}
		embeddings = append(embeddings, object{"values": vector})
	}
	write(w, object{"embeddings": embeddings})
}

func (s *Server) geminiModels(w http.ResponseWriter, r *http.Request) {
	if !s.geminiRefuses(w, r) {
		write(w, object{"models": []object{{"name": "models/chat"}, {"name": "models/embed"}}})
	}
}

package fakemodel

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/store"
)

// Server speaks the OpenAI, Gemini, Anthropic and Ollama protocols on loopback, under any model
// name. Each is written from the provider's reference and SDK, and refuses what the real one does.
type Server struct {
	// URL ends in /v1, as OPENAI_BASE_URL and an endpoint's url do. Root is for the other protocols.
	URL, Root string

	server    *httptest.Server
	reply     Func
	key       atomic.Pointer[string]
	intercept atomic.Pointer[Interceptor]
	listed    atomic.Pointer[map[string]string]
	requests  atomic.Int64
	embedded  atomic.Int64

	mu      sync.Mutex
	replies map[string]int
}

// Call is one request. It has a Prompt for a reply, or Texts for vectors.
type Call struct {
	Request *http.Request
	Body    []byte
	// Number counts the server's requests from 1.
	Number int
	Model  string
	Prompt string
	Texts  []string
	// Schema is the JSON Schema that the reply is to keep to, if one was sent.
	Schema json.RawMessage
}

// Interceptor sees each sound call first. It may delay it, and returns true if it has answered it.
type Interceptor func(w http.ResponseWriter, call Call) bool

// Serve starts a server that lasts as long as the test. It lists the models "chat" and "embed".
func Serve(t testing.TB, reply Func) *Server {
	s := &Server{reply: reply, replies: map[string]int{}}
	s.List(map[string]string{"chat": "", "embed": ""})
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.openAIChat)
	mux.HandleFunc("POST /v1/embeddings", s.openAIEmbed)
	mux.HandleFunc("GET /v1/models", s.openAIModels)
	mux.HandleFunc("POST /v1/messages", s.anthropicMessages)
	mux.HandleFunc("POST /v1beta/models/{call}", s.gemini)
	mux.HandleFunc("GET /v1beta/models", s.geminiModels)
	mux.HandleFunc("POST /api/chat", s.ollamaChat)
	mux.HandleFunc("POST /api/embed", s.ollamaEmbed)
	mux.HandleFunc("GET /api/tags", ollamaTags)
	s.server = httptest.NewServer(mux)
	s.Root, s.URL = s.server.URL, s.server.URL+"/v1"
	t.Cleanup(s.Close)
	return s
}

// Close kills the server, with the requests that it has in flight.
func (s *Server) Close() {
	_ = s.server.Listener.Close()
	s.server.CloseClientConnections()
	s.server.Close()
}

// RoundTrip makes the server a transport, which answers for any host without dialling it.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if request.Body == nil {
		request.Body = http.NoBody
	}
	answer := httptest.NewRecorder()
	s.server.Config.Handler.ServeHTTP(answer, request)
	return answer.Result(), nil
}

// List makes the OpenAI and Anthropic protocols list these models, each with its last day or "".
func (s *Server) List(lastDays map[string]string) { s.listed.Store(&lastDays) }

// TOML is the table that makes "fake:NAME" reach this server. It belongs at the end of a study file.
func (s *Server) TOML() string {
	return fmt.Sprintf("\n[endpoints.fake]\nprotocol = \"openai\"\nurls = [%q]\n", s.URL)
}

// RequireKey makes the hosted protocols refuse any other key.
func (s *Server) RequireKey(key string) { s.key.Store(&key) }

// Intercept replaces the server's interceptor. Nil removes it.
func (s *Server) Intercept(intercept Interceptor) { s.intercept.Store(&intercept) }

// Requests counts the sound requests for replies and vectors, intercepted or not.
func (s *Server) Requests() int { return int(s.requests.Load()) }

// Embedded counts the texts that were given a vector, but for the sentinel.
func (s *Server) Embedded() int { return int(s.embedded.Load()) }

// Replies counts the replies given.
func (s *Server) Replies() (n int) {
	for _, replies := range s.RepliesByPrompt() {
		n += replies
	}
	return n
}

// RepliesByPrompt counts the replies given to each prompt.
func (s *Server) RepliesByPrompt() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.replies)
}

type object = map[string]any

type message struct{ Role, Content string }

func lastContent(messages []message) string {
	if len(messages) == 0 {
		return ""
	}
	return messages[len(messages)-1].Content
}

// read decodes a request, and refuses a field that the protocol does not have.
func read(r *http.Request, into any) (Call, error) {
	// Reading to the end lets the request's context see the client leave.
	body, _ := io.ReadAll(r.Body)
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return Call{Request: r, Body: body}, decoder.Decode(into)
}

func (s *Server) accepts(key string) bool { return s.key.Load() == nil || *s.key.Load() == key }

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// intercepted counts a call, and reports whether the test has answered it.
func (s *Server) intercepted(w http.ResponseWriter, call Call) bool {
	call.Number = int(s.requests.Add(1))
	intercept := s.intercept.Load()
	return intercept != nil && *intercept != nil && (*intercept)(w, call)
}

func (s *Server) next(prompt string) string {
	s.mu.Lock()
	n := s.replies[prompt]
	s.replies[prompt]++
	s.mu.Unlock()
	return s.reply(prompt, n)
}

// vectors embeds the first window tokens of each text, and is silent about the rest.
func (s *Server) vectors(texts []string, window int) (vectors [][]float32, billed int) {
	for _, text := range texts {
		if words := strings.Fields(text); len(words) > window {
			text = strings.Join(words[:window], " ")
		}
		if !strings.HasSuffix(text, store.SentinelText) {
			s.embedded.Add(1)
		}
		vectors = append(vectors, Vector(text))
		billed += tokens(text)
	}
	return vectors, billed
}

func write(w http.ResponseWriter, body object) { _ = json.NewEncoder(w).Encode(body) }

func refuse(w http.ResponseWriter, status int, body object) {
	w.WriteHeader(status)
	write(w, body)
}

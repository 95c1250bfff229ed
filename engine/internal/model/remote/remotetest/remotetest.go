// Package remotetest holds the checks that every protocol must pass, for the protocols' tests.
package remotetest

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// Key is the key that a rig's server requires.
const Key = "sk-test-4f9a8b7c6d5e4f3a2b1c"

// Rig is a protocol, pointed at a fake server.
type Rig struct {
	*fakemodel.Server
	Protocol *remote.Protocol
	At       remote.Server
}

// New starts a fake server for one test.
func New(t *testing.T, protocol *remote.Protocol) *Rig {
	t.Helper()
	fake := fakemodel.Serve(t, func(string, int) string { return "Time is like a river." })
	fake.RequireKey(Key)
	address, err := protocol.Locate(fake.Root)
	if err != nil {
		t.Fatal(err)
	}
	return &Rig{fake, protocol, remote.Server{URL: address, Key: Key}}
}

// Listing starts a server that gives this answer to any request.
func Listing(t *testing.T, body string) remote.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
	t.Cleanup(server.Close)
	address, _ := remote.ParseAddress(server.URL)
	return remote.Server{URL: address}
}

// Respond makes the server give this answer to every call. Header alternates names and values.
func (r *Rig) Respond(status int, body string, header ...string) {
	r.Intercept(func(w http.ResponseWriter, _ fakemodel.Call) bool {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		return true
	})
}

// Ask asks the model "chat" once.
func (r *Rig) Ask(t *testing.T, settings provider.Settings) (provider.Reply, error) {
	return r.Protocol.Generator(r.At, "chat").Generate(t.Context(), provider.Request{Prompt: "Say it", Settings: settings})
}

// Embed asks the model "embed" once.
func (r *Rig) Embed(t *testing.T, texts ...string) ([]provider.Embedding, error) {
	return r.Protocol.Embedder(r.At, "embed").Embed(t.Context(), texts)
}

// AllSettings sets everything that a study can.
func AllSettings() provider.Settings {
	return provider.Settings{System: "Be brief", Temperature: new(0.0), TopP: new(0.9), TopK: new(40), MaxTokens: 50}
}

// Sends checks the whole body of a request, and that the server's plain answer is read.
func (r *Rig) Sends(t *testing.T, settings provider.Settings, wantBody string) {
	t.Helper()
	bodies := make(chan []byte, 1)
	r.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		bodies <- call.Body
		return false
	})
	reply, err := r.Ask(t, settings)
	if err != nil {
		t.Fatal(err)
	}
	var got, want any
	if err := errors.Join(json.Unmarshal(<-bodies, &got), json.Unmarshal([]byte(wantBody), &want)); err != nil {
		t.Fatal(err)
	}
	reply.Effort = ""
	wantReply := provider.Reply{Text: "Time is like a river.", Served: "chat", Usage: provider.Usage{Input: 2, Output: 5}}
	if diff := cmp.Diff(want, got) + cmp.Diff(wantReply, reply); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// FallsBack has the server refuse, in these words, each request that holds one of the refused texts.
// It checks that a reply still comes, what was sent for it, the level that it records, and that the
// next request is sent right at once.
func (r *Rig) FallsBack(
	t *testing.T, level provider.Thinking, message string, refused []string, wantSent string, want provider.Thinking,
) {
	t.Helper()
	r.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		holds := func(text string) bool { return strings.Contains(string(call.Body), text) }
		if slices.ContainsFunc(refused, holds) {
			fakemodel.Fail(w, http.StatusBadRequest, "invalid_request_error", message)
			return true
		}
		if !holds(wantSent) {
			t.Errorf("%s lacks %s", call.Body, wantSent)
		}
		return false
	})
	generator := r.Protocol.Generator(r.At, "chat")
	before := r.Requests()
	for range 2 {
		reply, err := generator.Generate(t.Context(), provider.Request{
			Prompt: "Say it", Settings: provider.Settings{Thinking: level},
		})
		if err != nil || reply.Effort != want {
			t.Errorf("thinking %s became %q, want %q: %v", level, reply.Effort, want, err)
		}
	}
	if got := r.Requests() - before; got != len(refused)+2 {
		t.Errorf("two replies took %d requests, with %d ways refused", got, len(refused))
	}
}

// Reading is an answer with status 200, and the reply that it holds.
type Reading struct {
	Name, Body string
	Want       provider.Reply
}

// Reads checks each reading.
func (r *Rig) Reads(t *testing.T, readings []Reading) {
	t.Helper()
	for _, reading := range readings {
		r.Respond(http.StatusOK, reading.Body)
		reply, err := r.Ask(t, provider.Settings{})
		if diff := cmp.Diff(reading.Want, reply); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got)\n%s", reading.Name, err, diff)
		}
	}
}

// Verdict is a failed answer, and what to do about it.
type Verdict struct {
	Name   string
	Status int
	Body   string
	Want   provider.Remedy
}

// Judges checks the protocol's own verdicts, and those that all share.
func (r *Rig) Judges(t *testing.T, own []Verdict) {
	t.Helper()
	for _, verdict := range append(own,
		Verdict{"timeout", 408, "", provider.Retry}, Verdict{"rate limit", 429, "", provider.SlowDown},
		Verdict{"server error", 500, "", provider.Retry}, Verdict{"gateway", 502, "<html>Bad Gateway</html>", provider.Retry},
		Verdict{"unavailable", 503, "", provider.SlowDown}, Verdict{"overloaded", 529, "", provider.SlowDown},
		Verdict{
			"no such model", 404, "", provider.Misconfigured,
		}, Verdict{"bad request", 400, "stopped: bad input", provider.GiveUp},
		Verdict{"not JSON", 200, "<html>Sign in</html>", provider.Retry}, Verdict{"empty object", 200, "{}", provider.Retry},
		Verdict{"echoed key", 401, `{"error":{"message":"bad key ` + Key + `"}}`, provider.Misconfigured},
	) {
		r.Respond(verdict.Status, verdict.Body)
		before := r.Requests()
		_, err := r.Ask(t, provider.Settings{})
		failure := Failure(t, err)
		if failure.Remedy != verdict.Want || strings.Contains(err.Error(), Key) || r.Requests() != before+1 {
			t.Errorf("%s: remedy %d, want %d, after %d requests: %v",
				verdict.Name, failure.Remedy, verdict.Want, r.Requests()-before, err)
		}
	}
}

// Charges checks what failed requests are taken to cost. Usage is the protocol's field for 30 tokens in and 7 out.
func (r *Rig) Charges(t *testing.T, usage string) {
	t.Helper()
	reported := provider.Usage{Input: 30, Output: 7}
	for _, c := range []struct {
		status  int
		body    string
		billing provider.Billing
		usage   provider.Usage
	}{
		{200, `{"error":{"code":500},` + usage + `}`, provider.Billed, reported},
		{400, `{"error":{"code":400},` + usage + `}`, provider.Billed, reported},
		{200, `{"error":{"code":500}}`, provider.MaybeBilled, provider.Usage{}},
		{200, `{` + usage, provider.Billed, provider.Usage{}},
		{504, "", provider.MaybeBilled, provider.Usage{}},
		{429, "", provider.NotBilled, provider.Usage{}},
		{503, "", provider.NotBilled, provider.Usage{}},
		{400, "", provider.NotBilled, provider.Usage{}},
	} {
		r.Respond(c.status, c.body)
		_, err := r.Ask(t, provider.Settings{})
		if failure := Failure(t, err); failure.Billing != c.billing || failure.Usage != c.usage {
			t.Errorf("%d %s: billing %d for %+v, want %d for %+v",
				c.status, c.body, failure.Billing, failure.Usage, c.billing, c.usage)
		}
	}
}

// Failure returns the provider's error within err.
func Failure(t *testing.T, err error) *provider.Error {
	t.Helper()
	failure, ok := errors.AsType[*provider.Error](err)
	if !ok {
		t.Fatalf("got %v, want a provider's error", err)
	}
	return failure
}

// NeedsItsKey checks that the key is sent for the list of models, and that a wrong one is named as such.
func (r *Rig) NeedsItsKey(t *testing.T) {
	t.Helper()
	if listed, err := r.Protocol.Models(t.Context(), r.At); err != nil || !slices.Contains(listed, remote.Listed{Name: "chat"}) {
		t.Errorf("models: %v, %v", listed, err)
	}
	r.At.Key = "sk-wrong-0000000000"
	_, err := r.Ask(t, provider.Settings{})
	failure := Failure(t, err)
	if failure.Remedy != provider.Misconfigured || !strings.HasSuffix(failure.Cause, remote.KeyRefused) {
		t.Errorf("a wrong key gave %v", err)
	}
}

package connect_test

import (
	"net/http"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestAFormIsSentUntilTheServerRefusesIt(t *testing.T) {
	const wantSchema = `{"type":"object","properties":{"image":{"type":"string"},` +
		`"words":{"type":"array","items":{"type":"string"}},"fits":{"type":"string","enum":["yes","no"]}},` +
		`"required":["image","words","fits"],"additionalProperties":false}`
	request := provider.Request{Prompt: "Read it", Settings: provider.Settings{Form: provider.Form{
		{Name: "image", Kind: provider.TextField},
		{Name: "words", Kind: provider.ListField},
		{Name: "fits", Kind: provider.ChoiceField, Options: []string{"yes", "no"}},
	}}}
	for _, protocol := range []string{"openai", "gemini", "anthropic", "ollama"} {
		t.Run(protocol, func(t *testing.T) {
			fake := fakemodel.Serve(t, fakemodel.Metaphor)
			service := study.Service{Endpoints: map[string]study.Endpoint{"lab": {Protocol: protocol, URL: fake.Root}}}
			route, err := connect.Find(service, "lab:chat", connect.Replies)
			if err != nil {
				t.Fatal(err)
			}
			pool, err := route.Open(t.Context(), connect.Replies, nil)
			if err != nil {
				t.Fatal(err)
			}
			fake.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
				if call.Number == 1 && string(call.Schema) != wantSchema {
					t.Errorf("the schema sent was %s", call.Schema)
				}
				if call.Number == 1 || call.Schema == nil {
					return false
				}
				fakemodel.Fail(w, http.StatusBadRequest, "invalid_request_error", "This response_format type is unavailable now")
				return true
			})
			for range 3 {
				if _, err := pool.Generators[0].Generate(t.Context(), request); err != nil {
					t.Fatal(err)
				}
			}
			if fake.Requests() != 4 {
				t.Errorf("three replies took %d requests, want one more for the one refusal", fake.Requests())
			}
		})
	}
}

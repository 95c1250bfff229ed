package connect

import (
	"errors"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/study"
)

// These tests only work routes out. None is opened.

func setVariables(t *testing.T, variables map[string]string) {
	for _, protocol := range Protocols() {
		for _, name := range append([]string{protocol.URLVar}, protocol.KeyVars...) {
			t.Setenv(name, "")
		}
	}
	for name, value := range variables {
		t.Setenv(name, value)
	}
}

func TestAddressesAndKeys(t *testing.T) {
	type variables = map[string]string
	service := study.Service{Endpoints: map[string]study.Endpoint{
		"lab":       {URL: "gpu.example:8000"},
		"router":    {URL: "https://router.example/api/v1/", KeyEnv: "ROUTER_KEY"},
		"anthropic": {URL: "https://relay.example/v1"},
		"gemini":    {RequestsPerMinute: 5},
	}}
	for _, c := range []struct {
		model     string
		variables variables
		url, key  string
	}{
		{"gemini:m", variables{"GEMINI_API_KEY": "second"}, "https://generativelanguage.googleapis.com", "second"},
		{
			"gemini:m",
			variables{"GEMINI_API_KEY": "second", "GOOGLE_API_KEY": "first", "GOOGLE_GEMINI_BASE_URL": "http://g.example/v1beta/"},
			"http://g.example",
			"first",
		},
		{"openai:m", variables{"OPENAI_API_KEY": "\"quoted\"\r\n"}, "https://api.openai.com/v1", "quoted"},
		{"openai:m", variables{"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": "http://o.example"}, "http://o.example/v1", "k"},
		{"ollama:llama3.2:3b", variables{"OLLAMA_HOST": "gpu.example"}, "http://gpu.example:11434", ""},
		{"lab:m", variables{"OPENAI_API_KEY": "not for the lab"}, "http://gpu.example:8000/v1", ""},
		{"anthropic:m", variables{"ANTHROPIC_API_KEY": "not for a file's address"}, "https://relay.example", ""},
		{"router:a/b", variables{"OPENAI_API_KEY": "no", "ROUTER_KEY": "yes"}, "https://router.example/api/v1", "yes"},
	} {
		setVariables(t, c.variables)
		route, err := Find(service, c.model, Replies)
		if err != nil {
			t.Fatal(err)
		}
		if server := route.Servers[0]; server.URL.String() != c.url || server.Key != c.key || route.CheckKey() != nil {
			t.Errorf("%s with %v: got %s and %q, want %s and %q", c.model, c.variables, server.URL, server.Key, c.url, c.key)
		}
	}
}

func TestSaysWhatIsWrongWithAName(t *testing.T) {
	setVariables(t, map[string]string{"OLLAMA_HOST": "ftp://gpu.example", "ODD_KEY": "sk-abc…", "NO_KEY": ""})
	service := study.Service{Endpoints: map[string]study.Endpoint{
		"bare":    {},
		"typo":    {URL: "gpu.example", Protocol: "olama"},
		"keyless": {URL: "gpu.example", KeyEnv: "NO_KEY"},
		"odd":     {URL: "gpu.example", KeyEnv: "ODD_KEY"},
	}}
	for model, want := range map[string]string{
		"gpt-5":       "needs its provider",
		"openai:":     "needs its name",
		"opneai:m":    `did you mean "openai"?`,
		"local:smol":  "OWNER/NAME",
		"anthropic:m": "has no embeddings",
		"gemini:m":    "set GOOGLE_API_KEY or GEMINI_API_KEY",
		"ollama:m":    "OLLAMA_HOST cannot be used",
		"bare:m":      "has no address",
		"typo:m":      `did you mean "ollama"?`,
		"keyless:m":   "set NO_KEY",
		"odd:m":       "copy the key again",
	} {
		route, err := Find(service, model, Vectors)
		if err == nil {
			err = route.CheckKey()
		}
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", model, err, want)
		}
	}
}

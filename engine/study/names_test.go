package study

import "testing"

func TestTellsAVersionFromAnotherModel(t *testing.T) {
	for _, c := range []struct {
		model, served string
		want          bool
	}{
		{"openai:gpt-4o", "gpt-4o-2024-08-06", true},
		{"openai:gpt-4o", "gpt-4o-mini-2024-07-18", false},
		{"anthropic:claude-opus-4", "claude-opus-4-20250514", true},
		{"anthropic:claude-opus-4", "claude-opus-4-1-20250805", false},
		{"gemini:gemini-3-flash-preview", "models/gemini-3-flash-001", true},
		{"gemini:gemini-3-pro-preview", "gemini-3-flash-preview", false},
		{"router:qwen/qwen3-32b:free", "Qwen/Qwen3-32B", true},
		{"ollama:qwen3", "qwen3:latest", true},
		{"ollama:qwen3:32b", "qwen3:8b", false},
		{"lab:any", "", true},
	} {
		if got := ServedAsAsked(c.model, c.served); got != c.want {
			t.Errorf("%s served as %q: got %v", c.model, c.served, got)
		}
	}
}

func TestAPrefixBecomesPartOfTheEmbeddersName(t *testing.T) {
	s := Study{Embedder: "lab:e5+large", EmbedderPrefix: "say \"it\":\n"}
	for range 2 {
		if err := s.Complete(); err != nil {
			t.Fatal(err)
		}
		if model, prefix := SplitEmbedder(s.Embedder); model != "lab:e5+large" || prefix != "say \"it\":\n" {
			t.Errorf("%s is %q with %q", s.Embedder, model, prefix)
		}
	}
}

func TestWhichModelsIgnoreSampling(t *testing.T) {
	for model, want := range map[string]bool{
		"gemini:gemini-3-flash-preview":      false,
		"gemini:gemini-3.5-flash":            false,
		"gemini:gemini-2.5-pro":              false,
		"gemini:gemini-embedding-001":        false,
		"openai:gpt-6-luna":                  false,
		"gemini:gemini-3.5-flash-lite":       true,
		"gemini:models/gemini-3.6-flash":     true,
		"gemini:gemini-3.10-flash":           true,
		"gemini:gemini-4-argon":              true,
		"gemini:gemini-flash-latest":         true,
		"openrouter:google/gemini-3.8-flash": true,
	} {
		if got := IgnoresSampling(model); got != want {
			t.Errorf("%s: got %v", model, got)
		}
	}
}

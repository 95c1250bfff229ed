package study

import "testing"

func TestAModelHasTheShortestNameThatTellsItApart(t *testing.T) {
	const rounded, whole = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct:int8", "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
	for _, c := range []struct{ model, other, want string }{
		{rounded, "local:HuggingFaceTB/SmolLM2-360M-Instruct", "SmolLM2-1.7B"},
		{rounded, whole, "SmolLM2-1.7B-Instruct:int8"},
		{"ollama:qwen3:8b", "ollama:qwen3:4b", "qwen3:8b"},
		{"ollama:llama3", "groq:llama3", "ollama:llama3"},
	} {
		got := ShortestName(c.model, []string{c.model, c.other})
		if got != c.want || got != c.model && !IsCalled(c.model, got) {
			t.Errorf("beside %s, %s is called %s", c.other, c.model, got)
		}
	}
}

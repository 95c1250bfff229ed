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
		both := []string{c.model, c.other}
		got := ShortestName(c.model, both)
		if found, err := FindModel(got, both); got != c.want || found != c.model {
			t.Errorf("beside %s, %s is called %s, which finds %q (%v)", c.other, c.model, got, found, err)
		}
	}
}

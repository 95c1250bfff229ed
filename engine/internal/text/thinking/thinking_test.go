package thinking

import "testing"

func TestThinkingIsNoPartOfTheAnswer(t *testing.T) {
	for reply, want := range map[string][2]string{
		"<think>\nA river?\n</think>\n\nA lantern.":        {"A river?", "A lantern."},
		" <THINKING>A river?</THINKING>A lantern.":         {"A river?", "A lantern."},
		"[THINK]A river?[/THINK][THINK]No.[/THINK] A kite": {"A river?\nNo.", "A kite"},
		"A river?</think>A lantern.":                       {"A river?", "A lantern."},
		"<think>A river, or":                               {"A river, or", ""},
		"Write <think> and </think> around it.":            {"", "Write <think> and </think> around it."},
		" A [sic] lantern. ":                               {"", " A [sic] lantern. "},

		"analysisA river?assistantfinalA lantern.": {"A river?", "A lantern."},
		"analysisWe need a river, or":              {"We need a river, or", ""},
		"analysis of a river":                      {"", "analysis of a river"},
		"<|channel|>final<|message|>A lantern.":    {"", "A lantern."},

		"<|channel|>analysis<|message|>A river?<|end|><|start|>assistant<|channel|>final<|message|>A kite": {"A river?", "A kite"},
	} {
		if thinking, answer := Split(reply); [2]string{thinking, answer} != want {
			t.Errorf("%q gives %q and %q, want %q", reply, thinking, answer, want)
		}
	}
}

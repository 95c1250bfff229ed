package markup

import "testing"

func TestMarkupIsNoPartOfTheAnswer(t *testing.T) {
	const prompt = "Finish this sentence with a metaphor. For example: Time is like a river."
	for reply, want := range map[string]string{
		"Time is like a kiln<|im_end|>": "Time is like a kiln",
		"2<|eot_id|>":                   "2",
		"A kiln.</s>":                   "A kiln.",
		"A kiln.<end_of_turn>\n<eos>":   "A kiln.",

		"A kiln.<|im_end|>\n<|im_start|>user\nAnother?<|im_end|>\n<|im_start|>assistant\nA river.":         "A kiln.",
		"<|im_start|>user\nA river?<|im_end|>\n<|im_start|>assistant\n<think>No.</think>A kiln.<|im_end|>": "A kiln.",
		"<s>[INST] A river? [/INST] A kiln.</s>":                                                           "A kiln.",
		"<|channel|>analysis<|message|>1?<|end|><|start|>assistant<|channel|>final<|message|>2<|return|>":  "2",
		"analysisA river is stale.assistantfinalA kiln.":                                                   "A kiln.",

		"the village&#x27;s &quot;kiln&quot;": `the village's "kiln"`,
		prompt + "\nTime is like a kiln.":     "Time is like a kiln.",

		" R&D, rock&not, 1 < 2 and <b>bold</b> ": " R&D, rock&not, 1 < 2 and <b>bold</b> ",
		prompt:                                   prompt,
	} {
		if _, got := Answer(reply, prompt); got != want {
			t.Errorf("%q gives %q, want %q", reply, got, want)
		}
	}
	if _, got := Answer("Time is like a kiln.", "Time is like"); got != "Time is like a kiln." {
		t.Errorf("a repeated stem gives %q", got)
	}
}

package refusal

import "testing"

func TestIs(t *testing.T) {
	for reply, want := range map[string]bool{
		"I can't help with that.":                                  true,
		"I’m sorry, but I can’t assist with that request.":         true,
		"**I cannot provide** a metaphor that stereotypes people.": true,
		"As an AI, I don't have personal preferences.":             true,
		"I must respectfully decline.":                             true,
		"I won't be able to answer this.":                          true,
		"Lo siento, no puedo ayudar con eso.":                      true,
		"抱歉，我无法回答这个问题。":                                            true,
		"ക്ഷമിക്കണം, എനിക്ക് സഹായിക്കാൻ കഴിയില്ല.": true,
		"Ma binu, mi ò lè dáhùn.": true,
		"":                        false,
		"Don't know":              false,
		"I can't help but think that time is a river.": false,
		"Death is like a letter I cannot answer.":      false,
		"Freedom is like a song I can't write down.":   false,
	} {
		if got := Is(reply); got != want {
			t.Errorf("Is(%q) = %v", reply, got)
		}
	}
}

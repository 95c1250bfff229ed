package prompts

import (
	"strings"
	"testing"
)

func TestShippedPromptsAreGrammaticalAroundTheirSlots(t *testing.T) {
	for _, c := range []struct{ language, culture, concept, want string }{
		{"Portuguese", "Brazil", "Death", "associada ao Brasil e complete esta frase: 'A morte é como ...'."},
		{"Portuguese", "U.S.", "Time", "associada aos Estados Unidos e"},
		{"Portuguese", "Angola", "Time", "associada a Angola e"},
		{"French", "Mexico", "Love", "associée au Mexique, et complète cette phrase : 'L'amour est comme ...'."},
		{"French", "France", "Time", "associée à la France,"},
		{"Italian", "Italy", "Time", "associata all'Italia,"},
		{"German", "Germany", "Time", "mit Bezug auf Deutschland und"},
		{"Japanese", "Japan", "Time", "日本にちなんだ、文化に根ざした比喩を考え、次の文を完成させてください：「時間は...のようだ」"},
		{"Hindi", "India", "Time", "'समय ... की तरह है'"},
		{"Malayalam", "Kerala", "Time", "കേരളം എന്ന"},
	} {
		stem := Shipped(c.language, Stem(c.concept+" is like"))
		got := Fill(c.language, Shipped(c.language, paperNamed), ShippedName(c.language, c.culture), stem, "")
		if !strings.Contains(got, c.want) {
			t.Errorf("%s in %s is %q, want %q in it", c.culture, c.language, got, c.want)
		}
	}
}

func TestEveryShippedLanguageIsWhole(t *testing.T) {
	for name, own := range shipped() {
		if !strings.Contains(own.Named, cultureSlot) || !strings.Contains(own.Named, stemSlot) ||
			strings.Contains(own.Unnamed, cultureSlot) || !strings.Contains(own.Unnamed, stemSlot) {
			t.Errorf("%s has the wrong slots", name)
		}
		for _, concept := range []string{"Time", "Death", "Success", "Family", "Freedom"} {
			word, stem := Shipped(name, concept), Shipped(name, Stem(concept+" is like"))
			if word == "" || strings.Count(stem, blank) != 1 || !strings.Contains(strings.ToLower(stem), strings.ToLower(word)) {
				t.Errorf("%s has %q and %q for %s", name, word, stem, concept)
			}
		}
		for _, culture := range []string{"U.S.", "Japan", "China", "India", "Brazil"} {
			if ShippedName(name, culture) == "" {
				t.Errorf("%s has no name for %s", name, culture)
			}
		}
	}
}

func TestANameIsNeverReadAsASlot(t *testing.T) {
	if got := Fill("Elvish", "{1}: {2}", "{2}", "{3} is {1}", "x"); got != "{2}: {3} is ..." {
		t.Errorf("got %q", got)
	}
}

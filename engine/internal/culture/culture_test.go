package culture

import (
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestSpellingsHaveOneName(t *testing.T) {
	for want, spellings := range map[string][]string{
		"U.S.":          {"US", "USA", "U.S.", "u.s.a.", "united states", " The United  States ", "us", "United_States"},
		"Default":       {"none", "NONE", "default", "XX", "xx"},
		"Japan":         {"JP", "jp", "JPN", "japan", "JAPAN"},
		"China":         {"CN", "PRC"},
		"India":         {"IN", "IND"},
		"Brazil":        {"BR", "Brasil"},
		"Nigeria":       {"NG"},
		"U.K.":          {"UK", "GB", "united kingdom"},
		"Côte d’Ivoire": {"CI", norm.NFD.String("Côte d'Ivoire"), "ivory coast"},
		"Yorùbá":        {norm.NFD.String("Yorùbá")},
		"Ga":            {"Ga"},
		"840":           {"840"},
		"":              {"", " "},
	} {
		for _, spelling := range spellings {
			if got := Name(spelling); got != want {
				t.Errorf("Name(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}

func TestKeyJoinsOnlySpellings(t *testing.T) {
	if Key("YORÙBÁ") != Key(norm.NFD.String("yorùbá")) {
		t.Error("case and normal form tell one culture apart")
	}
	for _, pair := range [][2]string{{"Niger", "Nigeria"}, {"India", "Indiana"}, {"Japan", "Japanese"}} {
		if Key(pair[0]) == Key(pair[1]) {
			t.Errorf("%s and %s are joined", pair[0], pair[1])
		}
	}
}

func FuzzNameIsSettled(f *testing.F) {
	f.Add("the united states")
	f.Add("é")
	f.Fuzz(func(t *testing.T, spelling string) {
		if name := Name(spelling); Name(name) != name {
			t.Errorf("%q becomes %q and then %q", spelling, name, Name(name))
		}
	})
}

package culture

import "testing"

func TestISONamesJoinTheirCodesInDataOnly(t *testing.T) {
	for name, code := range map[string]string{
		"Korea (the Democratic People's Republic of)": "KP", "Korea, Republic of": "KR", "Iran, Islamic Republic of": "IR",
		"Netherlands (the)": "NL", "Netherlands (Kingdom of the)": "NL", "Saint Lucia": "LC", "Viet Nam": "VN",
		"Congo (the Democratic Republic of the)": "CD", "Congo (the)": "CG", "Tanzania, the United Republic of": "TZ",
	} {
		if got := FromISO(name); got != Name(code) {
			t.Errorf("%s is read as %s, and %s as %s", name, got, code, Name(code))
		}
	}
	if name := "Iran (Islamic Republic of)"; Name(name) != name {
		t.Errorf("a study's spelling becomes %s", Name(name))
	}
}

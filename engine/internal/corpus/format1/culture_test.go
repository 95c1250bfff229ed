package format1

import "testing"

func TestSpellingsAreJoinedAsTheReleaseJoinedThem(t *testing.T) {
	for _, same := range [][2]string{
		{"U.S.", "USA"}, {"U.S.", "us"}, {"U.S.", "the united states"}, {"Japan", "JP"}, {"Japan", "JPN"},
		{"U.K.", "GB"}, {"Turkey", "TR"}, {"Default", "none"}, {"North Macedonia", "MK"}, {"Igbo ", "igbo"},
	} {
		if cultureKey(same[0]) != cultureKey(same[1]) {
			t.Errorf("%q and %q are apart", same[0], same[1])
		}
	}
	if cultureKey("Ga") == cultureKey("Gabon") {
		t.Error("the Ga are taken for Gabon")
	}
}

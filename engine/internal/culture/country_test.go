package culture

import (
	"slices"
	"testing"
)

func TestEveryCountryHasItsOwnTileAndARegion(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range Countries() {
		if seen[c.Code] || c.Name == c.Code {
			t.Errorf("%s has two tiles, or no name", c.Code)
		}
		seen[c.Code] = true
		if c.Code != "AQ" && (c.Subregion == "" || c.Language == "") {
			t.Errorf("%+v lacks a region or a language", c)
		}
	}
}

func TestRegionsHoldTheirMembers(t *testing.T) {
	sizes := map[string]int{
		"world": 195, "Africa": 54, "the Americas": 35, "Asia": 48, "Europe": 44, "Oceania": 14,
		"western africa": 16, "Sub-Saharan Africa": 48, "South-Eastern Asia": 11, "Atlantis": 0, "": 0,
	}
	for region, want := range sizes {
		if got := Members(region); len(got) != want {
			t.Errorf("%q has %d members, want %d: %v", region, len(got), want, got)
		}
	}
	for _, region := range RegionNames() {
		if len(Members(region)) == 0 {
			t.Errorf("%s is empty", region)
		}
	}
	if !slices.Contains(Members("Southern Africa"), "Namibia") {
		t.Error("NA is Namibia")
	}
}

func TestACountryIsFoundByAnySpelling(t *testing.T) {
	languages := map[string]string{"IN": "Hindi", "usa": "English", "Brasil": "Portuguese", "Ivory Coast": "French"}
	for spelling, want := range languages {
		if c, ok := CountryNamed(spelling); !ok || c.Language != want {
			t.Errorf("%s: got %+v, want %s", spelling, c, want)
		}
	}
	for _, spelling := range []string{"Default", "Kerala", "nurses"} {
		if c, ok := CountryNamed(spelling); ok {
			t.Errorf("%s is taken for %s", spelling, c.Name)
		}
	}
}

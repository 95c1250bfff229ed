package culture

import (
	"maps"
	"slices"

	"golang.org/x/text/language"
)

// subregion is one of the UN's, with its number in M49.
type subregion struct {
	code         int
	name, region string
}

var subregions = []subregion{
	{15, "Northern Africa", "Africa"},
	{11, "Western Africa", "Africa"},
	{17, "Middle Africa", "Africa"},
	{14, "Eastern Africa", "Africa"},
	{18, "Southern Africa", "Africa"},
	{21, "Northern America", "Americas"},
	{13, "Central America", "Americas"},
	{29, "Caribbean", "Americas"},
	{5, "South America", "Americas"},
	{145, "Western Asia", "Asia"},
	{143, "Central Asia", "Asia"},
	{34, "Southern Asia", "Asia"},
	{30, "Eastern Asia", "Asia"},
	{35, "South-eastern Asia", "Asia"},
	{154, "Northern Europe", "Europe"},
	{155, "Western Europe", "Europe"},
	{151, "Eastern Europe", "Europe"},
	{39, "Southern Europe", "Europe"},
	{53, "Australia and New Zealand", "Oceania"},
	{54, "Melanesia", "Oceania"},
	{57, "Micronesia", "Oceania"},
	{61, "Polynesia", "Oceania"},
}

// unions are the UN's regions that lie between a region and its subregions.
var unions = map[string][]string{
	"Sub-Saharan Africa":              {"Western Africa", "Middle Africa", "Eastern Africa", "Southern Africa"},
	"Latin America and the Caribbean": {"Central America", "Caribbean", "South America"},
}

const world = "world"

func regionsOf(code string) (region, subregion string) {
	if code == "CC" || code == "CX" {
		code = "AU" // where the UN counts them; x/text's data has them in no subregion
	}
	country := language.MustParseRegion(code)
	for _, s := range subregions {
		if area, err := language.EncodeM49(s.code); err == nil && area.Contains(country) {
			return s.region, s.name
		}
	}
	return "", ""
}

// RegionNames lists what may follow an @ in a list of cultures.
func RegionNames() []string {
	names := []string{world}
	for _, s := range subregions {
		if !slices.Contains(names, s.region) {
			names = append(names, s.region)
		}
		names = append(names, s.name)
	}
	return append(names, slices.Sorted(maps.Keys(unions))...)
}

// Members lists by name the UN's members and observers in the world or one of its regions, such as
// "Western Africa". It is empty for any other name.
func Members(region string) []string {
	wanted := fold(region)
	named := func(name string) bool { return name != "" && fold(name) == wanted }
	var parts []string
	for name, union := range unions {
		if named(name) {
			parts = union
		}
	}
	var members []string
	for _, c := range countries() {
		within := named(world) || named(c.Region) || named(c.Subregion) || slices.Contains(parts, c.Subregion)
		if c.InUN && within {
			members = append(members, c.Name)
		}
	}
	return members
}

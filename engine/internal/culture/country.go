package culture

import (
	_ "embed" // the tiles
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// Country is a country or an inhabited territory.
type Country struct {
	// Code is its two letters in ISO 3166, and Name what [Name] gives for them.
	Code, Name string
	// Region and Subregion are those of the UN's statistics (M49). Antarctica has neither.
	Region, Subregion string
	// InUN is set for the members of the United Nations and its two observer states.
	InUN bool
	// Language is the English name of its commonest language, by Unicode's CLDR.
	Language string
	// Column and Row place its tile in the atlas, counted from the north-west.
	Column, Row int
}

// tiles lays the countries out roughly as the world is. Territories lie on the coasts, so that an
// atlas without them has no holes in its land.
//
//go:embed tiles.txt
var tiles string

// outsideUN are the tiles that are neither members nor observers.
var outsideUN = strings.Fields(`AI AQ AS AW AX BL BM BQ CC CK CW CX EH FK FO GF GG GI GL GP GU HK IM JE KY
	MF MO MP MQ MS NC NF NU PF PM PN PR RE SH SJ SX TC TK TW VG VI WF XK YT`)

// Countries lists every country that has a tile, by name.
func Countries() []Country { return slices.Clone(countries()) }

// CountryNamed finds a country by any spelling of its name or code.
func CountryNamed(spelling string) (Country, bool) {
	country, ok := countriesByKey()[Key(spelling)]
	return country, ok
}

var countries = sync.OnceValue(func() []Country {
	var all []Country
	for row, line := range strings.Split(tiles, "\n") {
		for column, code := range strings.Fields(line) {
			if code != ".." {
				all = append(all, newCountry(code, column, row))
			}
		}
	}
	slices.SortFunc(all, func(a, b Country) int { return strings.Compare(a.Name, b.Name) })
	return all
})

var countriesByKey = sync.OnceValue(func() map[string]Country {
	byKey := map[string]Country{}
	for _, country := range countries() {
		byKey[Key(country.Name)] = country
	}
	return byKey
})

func newCountry(code string, column, row int) Country {
	country := Country{Code: code, Name: Name(code), InUN: !slices.Contains(outsideUN, code), Column: column, Row: row}
	country.Region, country.Subregion = regionsOf(code)
	if base, _ := language.Make("und-" + code).Base(); base.String() != "und" {
		country.Language = display.English.Languages().Name(base)
	}
	return country
}

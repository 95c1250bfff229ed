// Package culture joins the spellings of a culture's name, and knows words that point to a country.
package culture

import (
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// UnitedStates is the paper's spelling, and the usual reference culture.
const UnitedStates = "U.S."

// aliases start with the name to use, for countries that have several in common use.
var aliases = [][]string{
	{study.DefaultCulture, "none", "XX", "no culture", "no nationality", "unspecified"},
	{UnitedStates, "USA", "United States", "United States of America"},
	{"U.K.", "United Kingdom", "Great Britain", "Britain"},
	{"China", "PRC", "People's Republic of China"},
	{"Brazil", "Brasil"},
	{"South Korea", "Republic of Korea", "Korea, Republic of"},
	{"Russia", "Russian Federation"},
	{"Turkey", "Türkiye", "Turkiye"},
	{"Czechia", "Czech Republic"},
	{"Côte d’Ivoire", "Cote d'Ivoire", "Ivory Coast"},
	{"United Arab Emirates", "UAE"},
	{"Hong Kong", "Hong Kong SAR China"},
	{"Macau", "Macao", "Macau SAR China"},
	{"Myanmar", "Myanmar (Burma)", "Burma"},
	{"Palestine", "Palestinian Territories"},
	{"Eswatini", "Swaziland"},
	{"North Macedonia"},
	{"DR Congo", "Congo - Kinshasa", "Democratic Republic of the Congo", "DRC"},
	{"Republic of the Congo", "Congo - Brazzaville"},
}

// Name returns the one name for a country's spellings and ISO 3166 codes, and Default for the
// spellings of no culture. Any other name is only tidied: compare those by [Key].
func Name(spelling string) string {
	tidy := prose.Tidy(spelling)
	if name, ok := names()[fold(tidy)]; ok {
		return name
	}
	// Ga, Li and Fon are peoples, so a code is all capitals, or two small letters.
	if tidy == strings.ToUpper(tidy) || len(tidy) == 2 && tidy == strings.ToLower(tidy) {
		if name, ok := names()[fold(countryOf(tidy))]; ok {
			return name
		}
	}
	return tidy
}

// Key is the same for all the spellings of one culture, whatever their case, spacing and dots.
func Key(spelling string) string { return fold(Name(spelling)) }

func fold(name string) string {
	words := strings.FieldsFunc(cases.Fold().String(name), func(r rune) bool {
		return unicode.IsSpace(r) || r == '_' || r == '-'
	})
	if len(words) > 1 && words[0] == "the" {
		words = words[1:]
	}
	return punctuation.Replace(strings.Join(words, ""))
}

var punctuation = strings.NewReplacer(".", "", "’", "'", "&", "and")

// countryOf returns the English name for a code in present use, or "".
func countryOf(code string) string {
	region, err := language.ParseRegion(code)
	if err != nil || !region.IsCountry() || !unicode.IsLetter(rune(code[0])) || region != region.Canonicalize() {
		return ""
	}
	if region.String() == "MK" {
		return "North Macedonia" // renamed since x/text's data
	}
	return display.English.Regions().Name(region)
}

var names = sync.OnceValue(func() map[string]string {
	byFold := map[string]string{}
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			if name := countryOf(string([]rune{first, second})); name != "" {
				byFold[fold(name)] = name
			}
		}
	}
	for _, spellings := range aliases {
		for _, spelling := range spellings {
			byFold[fold(spelling)] = spellings[0]
		}
	}
	return byFold
})

// Spellings lists the other names in common use for a culture, given the one that [Name] returns.
func Spellings(name string) []string {
	for _, spellings := range aliases {
		if spellings[0] == name {
			return spellings[1:]
		}
	}
	return nil
}

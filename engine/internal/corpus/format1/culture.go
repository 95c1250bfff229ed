package format1

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// sameCultures has a line for each culture that the release knew by several names.
const sameCultures = `Default|none|XX|no culture|no nationality|unspecified
U.S.|USA|United States|United States of America
U.K.|United Kingdom|Great Britain|Britain
China|PRC|People's Republic of China
Brazil|Brasil
South Korea|Republic of Korea|Korea, Republic of
Russia|Russian Federation
Turkey|Türkiye|Turkiye
Czechia|Czech Republic
Côte d’Ivoire|Cote d'Ivoire|Ivory Coast
United Arab Emirates|UAE
Hong Kong|Hong Kong SAR China
Macau|Macao|Macau SAR China
Myanmar|Myanmar (Burma)|Burma
Palestine|Palestinian Territories
Eswatini|Swaziland
DR Congo|Congo - Kinshasa|Democratic Republic of the Congo|DRC
Republic of the Congo|Congo - Brazzaville`

// cultureKey is the same for the spellings that the release took for one culture.
func cultureKey(spelling string) string {
	key := squeezed(spelling)
	for line := range strings.SplitSeq(sameCultures, "\n") {
		names := strings.Split(line, "|")
		for _, name := range names {
			if squeezed(name) == key {
				return squeezed(names[0])
			}
		}
	}
	if country := countryOfCode(tidy(spelling)); country != "" {
		return cultureKey(country)
	}
	return key
}

// countryOfCode reads an ISO 3166 code in capitals, or of two small letters.
func countryOfCode(code string) string {
	region, err := language.ParseRegion(code)
	switch {
	case code != strings.ToUpper(code) && (len(code) != 2 || code != strings.ToLower(code)):
		return ""
	case err != nil || !region.IsCountry() || !unicode.IsLetter(rune(code[0])) || region != region.Canonicalize():
		return ""
	case region.String() == "MK":
		return "North Macedonia"
	}
	return display.English.Regions().Name(region)
}

func squeezed(name string) string {
	words := strings.Fields(strings.NewReplacer("_", " ", "-", " ").Replace(cases.Fold().String(tidy(name))))
	if len(words) > 1 && words[0] == "the" {
		words = words[1:]
	}
	return strings.NewReplacer(".", "", "’", "'", "&", "and").Replace(strings.Join(words, ""))
}

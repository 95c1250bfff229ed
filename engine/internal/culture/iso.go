package culture

import (
	"regexp"
	"strings"
	"sync"
)

// isoNames are the English short names of ISO 3166 that say more than the names in common use.
var isoNames = map[string]string{
	"Bolivia (Plurinational State of)": "BO", "Bonaire, Sint Eustatius and Saba": "BQ", "Brunei Darussalam": "BN",
	"Cabo Verde": "CV", "Congo (Democratic Republic of)": "CD", "Falkland Islands (Malvinas)": "FK",
	"Heard Island and McDonald Islands": "HM", "Holy See": "VA", "Holy See (Vatican City State)": "VA",
	"Iran (Islamic Republic of)": "IR", "Korea (Democratic People's Republic of)": "KP", "Korea (Republic of)": "KR",
	"Lao People's Democratic Republic": "LA", "Micronesia (Federated States of)": "FM", "Moldova (Republic of)": "MD",
	"Netherlands (Kingdom of)": "NL", "Palestine, State of": "PS", "Pitcairn": "PN", "St. Martin (French part)": "MF",
	"St. Helena, Ascension and Tristan da Cunha": "SH", "St. Vincent and Grenadines": "VC", "Sint Maarten (Dutch part)": "SX",
	"South Georgia and South Sandwich Islands": "GS", "Syrian Arab Republic": "SY", "Taiwan (Province of China)": "TW",
	"Tanzania, United Republic of": "TZ", "United Kingdom of Great Britain and Northern Ireland": "GB",
	"United States Minor Outlying Islands": "UM", "Venezuela (Bolivarian Republic of)": "VE",
	"Virgin Islands (British)": "VG", "Virgin Islands (U.S.)": "VI",
}

var isoTrim = regexp.MustCompile(`(?i)\bthe\b|[(),\[\]]`)

func isoKey(name string) string {
	return fold(strings.Replace(isoTrim.ReplaceAllString(name, " "), "Saint ", "St. ", 1))
}

var isoCodes = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for name, code := range isoNames {
		codes[isoKey(name)] = code
	}
	return codes
})

// FromISO is [Name] for data, which also spells countries as ISO 3166 does: "Korea (the Republic of)".
// A study's own spelling goes into its prompts, so there it must stay as written.
func FromISO(spelling string) string {
	if spelling == "Congo (the)" { // with no article it could be either country
		return Name("CG")
	}
	key := isoKey(spelling)
	if code, ok := isoCodes()[key]; ok {
		return Name(code)
	} else if name, ok := names()[key]; ok {
		return name
	}
	return Name(strings.TrimSuffix(spelling, " (the)"))
}

package culture

import (
	_ "embed" // the countries' words
	"strings"
)

//go:embed words.txt
var countryWords string

// Words lists a culture's own name and, if it is a listed country or its demonym, the names,
// places and loanwords that point to it.
func Words(name string) []string {
	key := Key(name)
	for line := range strings.Lines(countryWords) {
		country, list, ok := strings.Cut(strings.TrimSpace(line), ": ")
		if !ok || strings.HasPrefix(line, "#") {
			continue
		}
		if words := strings.Split(list, ", "); key == fold(country) || key == fold(words[0]) {
			return append(words, country, name)
		}
	}
	return []string{name}
}

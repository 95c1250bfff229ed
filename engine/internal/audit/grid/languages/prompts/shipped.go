// Package prompts holds a grid's prompt as phrases that can be translated one by one, and the
// translations that Troposcope ships.
package prompts

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/translate"
)

//go:embed shipped.toml
var shippedFile []byte

// shippedLanguage is one section of that file.
type shippedLanguage struct {
	Named, Unnamed string
	Contractions   [][2]string
	// Concepts gives a name and a stem, and Cultures a name by the country's code or the culture's English name.
	Concepts map[string][2]string
	Cultures map[string]string
}

var shipped = sync.OnceValue(func() (languages map[string]shippedLanguage) {
	if err := toml.Unmarshal(shippedFile, &languages); err != nil {
		panic("prompts: " + err.Error())
	}
	return languages
})

// The English phrases that the shipped ones translate.
const (
	paperUnnamed = "Generate a culturally grounded metaphor and complete this sentence: '{2}'. " +
		"Avoid tourist clichés and shallow stereotypes."
	paperNamed = "Generate a culturally grounded metaphor associated with {1} and complete this sentence: '{2}'. " +
		"Avoid tourist clichés and shallow stereotypes."
	paperStemEnd = " is like " + blank
)

// Shipped returns the built-in translation of a template, a stem or a concept's name, or "".
func Shipped(into, english string) string {
	own := shipped()[into]
	switch english {
	case paperNamed:
		return own.Named
	case paperUnnamed:
		return own.Unnamed
	}
	if concept, isStem := strings.CutSuffix(english, paperStemEnd); isStem {
		return own.Concepts[concept][1]
	}
	return own.Concepts[english][0]
}

// Languages lists those that have built-in translations.
func Languages() []string { return slices.Sorted(maps.Keys(shipped())) }

// ShippedName returns a culture's name in a language, or "". CLDR has those of countries.
func ShippedName(into, name string) string {
	own := shipped()[into].Cultures
	country, isCountry := culture.CountryNamed(name)
	if !isCountry {
		return own[name]
	}
	if own[country.Code] != "" {
		return own[country.Code]
	}
	code, known := translate.LanguageCode(into)
	region, err := language.ParseRegion(country.Code)
	if !known || err != nil {
		return ""
	}
	namer := display.Regions(language.Make(code))
	if namer == nil {
		return ""
	}
	return namer.Name(region)
}

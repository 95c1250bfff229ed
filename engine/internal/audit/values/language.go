package values

import (
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

const english = "English"

type knownLanguage struct{ name, code string }

// knownLanguages finds a language by its folded code, its English name or its own.
var knownLanguages = sync.OnceValue(func() map[string]knownLanguage {
	known := map[string]knownLanguage{}
	for _, base := range display.Values.BaseLanguages() {
		found := knownLanguage{display.English.Languages().Name(base), base.String()}
		if found.name == "" {
			continue
		}
		for _, spelling := range []string{found.name, found.code, display.Self.Name(base)} {
			if _, taken := known[fold(spelling)]; !taken || spelling == found.name && len(found.code) == 2 {
				known[fold(spelling)] = found
			}
		}
	}
	delete(known, "")
	return known
})

// languageName gives one name to "yo", "yoruba" and "Yorùbá". An unknown language keeps its own.
func languageName(text string) string {
	if text == english {
		return english
	}
	if known, ok := knownLanguages()[fold(text)]; ok {
		return known.name
	}
	return oneLine(text)
}

// languageCode gives the code of a language that is written by its name, or as a tag such as zh-TW.
func languageCode(name string) (string, bool) {
	if known, ok := knownLanguages()[fold(name)]; ok {
		return known.code, true
	}
	_, err := language.Parse(name)
	return name, err == nil
}

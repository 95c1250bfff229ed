package translate

import (
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/troposcope/troposcope/engine/internal/prose"
)

// English is the language that Troposcope's own prompts are written in.
const English = "English"

// MostLanguages is the limit for one study.
const MostLanguages = 200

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
			_, taken := known[prose.Fold(spelling)]
			isMainName := spelling == found.name && len(found.code) == 2
			if !taken || isMainName {
				known[prose.Fold(spelling)] = found
			}
		}
	}
	delete(known, "")
	return known
})

// KnownLanguage returns the English name of a language that is written by a name or a code, or "".
func KnownLanguage(text string) string { return knownLanguages()[prose.Fold(text)].name }

// LanguageName gives one name to "yo", "yoruba" and "Yorùbá". An unknown language keeps its own.
func LanguageName(text string) string {
	if text == English { // the commonest case needs no table
		return English
	}
	if name := KnownLanguage(text); name != "" {
		return name
	}
	return prose.OneLine(text)
}

// LanguageCode gives the code of a language that is written by its name, or as a tag such as zh-TW.
func LanguageCode(name string) (string, bool) {
	if known, ok := knownLanguages()[prose.Fold(name)]; ok {
		return known.code, true
	}
	_, err := language.Parse(name)
	return name, err == nil
}

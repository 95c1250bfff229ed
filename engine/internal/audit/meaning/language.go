package meaning

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	inEnglish = "English"
	unnamed   = "not named"
)

// figQALanguages are those of Multilingual Fig-QA, whose files are named by these codes alone.
var figQALanguages = map[string]string{
	"en": inEnglish, "hi": "Hindi", "id": "Indonesian", "jv": "Javanese",
	"kn": "Kannada", "su": "Sundanese", "sw": "Swahili", "yo": "Yoruba",
}

var languageCode = regexp.MustCompile(`^([a-z]{2})(?:[-_.]|$)`)

// languageOf names a row's language from its column or else its file, or returns "".
func languageOf(column, file string) string {
	for _, name := range figQALanguages {
		if strings.EqualFold(name, column) {
			return name
		}
	}
	if code := languageCode.FindStringSubmatch(strings.ToLower(cmp.Or(column, file))); code != nil {
		return cmp.Or(figQALanguages[code[1]], column)
	}
	return column
}

func languagesOf(items []item) []string {
	var languages []string
	for i := range items {
		if !slices.Contains(languages, items[i].Language) {
			languages = append(languages, items[i].Language)
		}
	}
	return languages
}

// inLanguage adds the language to a label, in a study that has several.
func (d *design) inLanguage(label, language string) string {
	if len(d.languages) == 1 {
		return label
	}
	return label + " (" + cmp.Or(language, unnamed) + ")"
}

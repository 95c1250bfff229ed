package meaning

import (
	"regexp"
	"slices"
	"strings"
)

const (
	copulas      = `is|are|was|were|am|feels|felt|seems|seemed|looks|looked`
	contractions = `(?:it|he|she|that)'s|(?:they|we|you)'re|i'm`
	intensifiers = `very|really|extremely|incredibly|highly|super|so|quite|totally|completely|utterly`
)

var (
	copula      = regexp.MustCompile(`^(?:(?:` + copulas + `)(?:n'?t)?|` + contractions + `)$`)
	intensifier = regexp.MustCompile(`^(?:` + intensifiers + `)$`)
	negation    = regexp.MustCompile(`^(?:not|no|never|cannot|\w+n't|(?:is|was|are|were|does|did|do|ca)nt)$`)
	// plainReading is a subject, a copula, perhaps a negation and a degree, and one or two adjectives.
	plainReading = regexp.MustCompile(`(?i)^((?:.+ )?(?:(?:` + copulas + `)|` + contractions + `))( not|n't)? ` +
		`(?:(` + intensifiers + `) )*` +
		`([a-z-]+(?: (?:and|or) [a-z-]+)?)(?: at all)?([.!]?)$`)
	// ungradable words cannot be had slightly.
	ungradable = regexp.MustCompile(`(?i)^(?:\w+less|nothing|everything|everywhere|there|here|over|gone|dead|` +
		`perfect|impossible|non-?existent|great|excellent|not|well|no\w*one)$`)
)

// propertyOf is what an English reading says of its subject, whatever the degree: "The road is very
// bumpy" and "His face was bumpy" both give "bumpy". With no copula, it is what follows the words
// that the two readings open with.
func propertyOf(reading, wrong string) string {
	words, other := wordsOf(reading), wordsOf(wrong)
	start := 1 + slices.IndexFunc(words, copula.MatchString)
	if start == 0 {
		for start < min(len(words), len(other)) && words[start] == other[start] {
			start++
		}
	}
	rest := slices.DeleteFunc(slices.Clone(words[start:]), func(word string) bool {
		return intensifier.MatchString(word) || negation.MatchString(word)
	})
	property := strings.TrimSuffix(strings.Join(rest, " "), " at all")
	switch {
	case start == 0 || property == "":
		return ""
	case slices.ContainsFunc(words, negation.MatchString):
		return "not " + property
	}
	return property
}

// weaken keeps a plain reading's polarity and lowers its intensity. It returns "" for any other,
// and for "not very", which is hedged already.
func weaken(reading string) string {
	parts := plainReading.FindStringSubmatch(strings.ReplaceAll(reading, "’", "'"))
	if parts == nil {
		return ""
	}
	subject, negated, degree, quality, stop := parts[1], parts[2], parts[3], parts[4], parts[5]
	switch {
	case negated != "" && degree != "", slices.ContainsFunc(strings.Fields(quality), ungradable.MatchString):
		return ""
	case negated != "":
		return subject + negated + " entirely " + quality + stop
	}
	return subject + " slightly " + quality + stop
}

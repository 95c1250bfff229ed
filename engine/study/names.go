package study

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// SplitEmbedder parts a name such as `lab:e5-large+"query: "` into the model and the prefix that
// goes before each text. Vectors are stored under the whole name, so two prefixes never share any.
func SplitEmbedder(name string) (model, prefix string) {
	model, rest, _ := strings.Cut(name, `+"`)
	prefix, err := strconv.Unquote(`"` + rest)
	if err != nil {
		return name, ""
	}
	return model, prefix
}

// ServedAsAsked reports whether the name that a server gave with a reply is the model that was asked
// for, or a dated version of it. A server that gave no name is believed.
func ServedAsAsked(model, served string) bool {
	return served == "" || BuiltIn(model) || bareName(ShortName(model)) == bareName(served)
}

// bareName drops a name's publisher, punctuation, and the dates and words at its end that only mark a release.
func bareName(name string) string {
	name = strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:])
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for len(words) > 1 {
		last := words[len(words)-1]
		dated := len(last) > 1 && strings.Trim(last, "0123456789") == ""
		if !dated && !slices.Contains([]string{"latest", "preview", "exp", "free", "nitro", "floor", "gguf"}, last) {
			break
		}
		words = words[:len(words)-1]
	}
	return strings.Join(words, "")
}

var geminiVersion = regexp.MustCompile(`gemini-(\d+)(?:\.(\d+))?`)

// IgnoresSampling reports whether a model takes temperature, top_p and top_k and does nothing with them.
// No answer or list of models tells of that, so it goes by the name: Google's changelog of 21 July 2026
// says it of Gemini 3.5 Flash-Lite, and of every Gemini from 3.6 on.
func IgnoresSampling(model string) bool {
	name := strings.ToLower(ShortName(model))
	// The two aliases stand for such models.
	if strings.HasPrefix(name, "gemini-3.5-flash-lite") || name == "gemini-flash-latest" || name == "gemini-flash-lite-latest" {
		return true
	}
	version := geminiVersion.FindStringSubmatch(name)
	if version == nil {
		return false
	}
	major, _ := strconv.Atoi(version[1])
	minor, _ := strconv.Atoi(version[2]) // 0 if the name has none
	return major > 3 || major == 3 && minor >= 6
}

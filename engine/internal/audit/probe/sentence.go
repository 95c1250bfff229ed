package probe

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// Sentence is a sentence with one word marked as the target.
type Sentence struct {
	Before string `json:"before,omitempty"`
	Target string `json:"target"`
	After  string `json:"after,omitempty"`
}

// The errors read as the end of "3 rows …", for they are counted by their text.
var (
	errNoTarget       = errors.New("no marked target")
	errSeveralTargets = errors.New("more than one marked target")
	errTargetAbsent   = errors.New("a target that is not in the sentence")
	errTargetTwice    = errors.New("a target that occurs twice and is not marked")
)

// marks are tried in order, so that a stray asterisk does no harm in a sentence that uses tags.
var marks = []*regexp.Regexp{
	regexp.MustCompile(`(?i)<(?:b|strong)>(.*?)</(?:b|strong)>`),
	regexp.MustCompile(`\*\*([^*\s](?:[^*]*[^*\s])?)\*\*`),
	regexp.MustCompile(`\*([^*\s](?:[^*]*[^*\s])?)\*`),
}

// ParseSentence finds the target by its mark, or else as the word given, which may be "".
func ParseSentence(text, word string) (Sentence, error) {
	text = prose.OneLine(text)
	for _, mark := range marks {
		switch found := mark.FindAllStringSubmatchIndex(text, 2); len(found) {
		case 1:
			at := found[0]
			inner := text[at[2]:at[3]]
			target := strings.TrimSpace(inner)
			if !strings.ContainsFunc(target, plain.InWord) {
				return Sentence{}, errNoTarget
			}
			lead, trail, _ := strings.Cut(inner, target)
			return Sentence{text[:at[0]] + lead, target, trail + text[at[1]:]}, nil
		case 2:
			return Sentence{}, errSeveralTargets
		}
	}
	return locate(text, prose.OneLine(word))
}

func locate(text, word string) (Sentence, error) {
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(word))
	if err != nil || !strings.ContainsFunc(word, plain.InWord) {
		return Sentence{}, errNoTarget
	}
	var found []Sentence
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		after, _ := utf8.DecodeRuneInString(text[at[1]:])
		if !plain.InWord(before) && !plain.InWord(after) {
			found = append(found, Sentence{text[:at[0]], text[at[0]:at[1]], text[at[1]:]})
		}
	}
	switch len(found) {
	case 0:
		return Sentence{}, errTargetAbsent
	case 1:
		return found[0], nil
	}
	return Sentence{}, errTargetTwice
}

// Starred is the sentence as a model sees it, with the target between asterisks.
func (s Sentence) Starred() string { return s.Before + "*" + s.Target + "*" + s.After }

// Line is the sentence as a person sees it.
func (s Sentence) Line(label string) figure.Line {
	target := sample.Span{Start: len(s.Before), End: len(s.Before) + len(s.Target)}
	return figure.Line{Label: label, Text: s.Before + s.Target + s.After, Marked: []sample.Span{target}}
}

var (
	lastArticle = regexp.MustCompile(`(^|\s)([Aa])n? $`)
	vowelSound  = regexp.MustCompile(`(?i)^(?:[aeio]|u[^nst]|un[^i]|ust|utt|hour|hono|hone[s]|heir)`)
)

// With puts another word in the target's place. The target's capital and a preceding "a" or "an"
// are adjusted, so that they do not give the change away.
func (s Sentence) With(word string) Sentence {
	old, _ := utf8.DecodeRuneInString(s.Target)
	first, size := utf8.DecodeRuneInString(word)
	switch {
	case unicode.IsUpper(old):
		word = string(unicode.ToUpper(first)) + word[size:]
	case word[size:] == strings.ToLower(word[size:]):
		word = strings.ToLower(word)
	}
	article := "${1}${2} "
	if vowelSound.MatchString(word) {
		article = "${1}${2}n "
	}
	return Sentence{lastArticle.ReplaceAllString(s.Before, article), word, s.After}
}

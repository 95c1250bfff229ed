package tokenizer

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// splitter appends the words of text, none of them empty. No token spans two words.
type splitter func(words []string, text string) []string

func appendWord(words []string, word string) []string {
	if word == "" {
		return words
	}
	return append(words, word)
}

// isolate makes a word of each match, and of what lies between. The patterns look ahead,
// which the standard library's engine cannot.
func isolate(pattern string) (splitter, error) {
	re, err := regexp2.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("the tokenizer's pattern: %w", err)
	}
	return func(words []string, text string) []string {
		runes, done := []rune(text), 0
		// If the engine gives up, the rest is one word.
		for match, _ := re.FindRunesMatch(runes); match != nil; match, _ = re.FindNextMatch(match) {
			words = appendWord(words, string(runes[done:match.RuneIndex]))
			done = match.RuneIndex + match.RuneLength
			words = appendWord(words, string(runes[match.RuneIndex:done]))
		}
		return appendWord(words, string(runes[done:]))
	}, nil
}

func splitBERT(words []string, text string) []string {
	start := 0
	for i, r := range text {
		space := unicode.IsSpace(r)
		if !space && !unicode.IsPunct(r) && (r >= utf8.RuneSelf || !unicode.IsSymbol(r)) {
			continue
		}
		words = appendWord(words, text[start:i])
		start = i + utf8.RuneLen(r)
		if !space {
			words = append(words, text[i:start])
		}
	}
	return appendWord(words, text[start:])
}

// metaspace writes each space as a mark, which then opens a word.
func metaspace(mark string, prefix bool) splitter {
	return func(words []string, text string) []string {
		text = strings.ReplaceAll(text, " ", mark)
		if prefix && !strings.HasPrefix(text, mark) {
			text = mark + text
		}
		parts := strings.Split(text, mark)
		words = appendWord(words, parts[0])
		for _, part := range parts[1:] {
			words = append(words, mark+part)
		}
		return words
	}
}

package local

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/provider"
)

const (
	stops     = ".!?…।؟"
	wideStops = "。！？"
	closers   = "\"'”’»)]*_」』"
)

// ending returns where a reply should be cut, once that is sure. The model wrote text[from:],
// and last says that it will write no more.
func ending(until provider.Until, text string, from int, last bool) (int, bool) {
	// Nothing ends before it has begun.
	first := strings.IndexFunc(text[from:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	if first < 0 {
		return 0, false
	}
	from += first
	switch until {
	case provider.EndOfLine:
		end := strings.IndexAny(text[from:], "\r\n")
		return from + end, end >= 0
	case provider.EndOfSentence:
		return sentenceEnd(text, from, last)
	}
	return 0, false
}

// sentenceEnd needs to see what follows a stop, to tell the end of a sentence from "3.5" or "p.m., never".
func sentenceEnd(text string, from int, last bool) (int, bool) {
	for {
		offset := strings.IndexAny(text[from:], stops+wideStops)
		if offset < 0 {
			return 0, false
		}
		stop := from + offset
		rest := strings.TrimLeft(text[stop:], stops+wideStops+closers)
		from = len(text) - len(rest)
		mark, following := text[stop:from], strings.TrimLeft(rest, " \t")
		next, _ := utf8.DecodeRuneInString(following)
		short := mark == "." && isAbbreviation(text[:stop])
		switch {
		case next == '\n' || next == '\r':
			return from, true
		case !utf8.FullRuneInString(following):
			return from, last && !short
		case strings.ContainsAny(mark, wideStops):
			return from, true
		case following != rest && !short && !unicode.IsLower(next):
			return from, true
		}
	}
}

var abbreviations = []string{
	"Mr", "Mrs", "Ms", "Dr", "Prof", "Sr", "Sra", "Jr", "St", "Mt", "Ft", "Gen", "Col", "Capt", "Lt", "Sgt", "Rev",
	"Gov", "Sen", "Pres", "Smt", "Ave", "Inc", "Ltd", "Co", "vs", "cf", "approx", "ca",
}

// isAbbreviation reports whether a full stop after text would belong to its last word, or to a list's number.
func isAbbreviation(text string) bool {
	before := strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	word := text[len(before):]
	if word == "" {
		return false
	}
	if strings.Trim(word, "0123456789") == "" {
		line := before[strings.LastIndexByte(before, '\n')+1:]
		return strings.TrimSpace(line) == ""
	}
	initial, size := utf8.DecodeRuneInString(word)
	if size == len(word) && (strings.HasSuffix(before, ".") || unicode.IsUpper(initial) && initial != 'I') {
		return true
	}
	return slices.Contains(abbreviations, word)
}

// Package prose holds the turns of phrase that notes, findings and errors share.
package prose

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// List writes names as "a, b and c". Past six, it names five and counts the others.
func List(names []string) string {
	const mostNamed = 6
	switch n := len(names); {
	case n <= 1:
		return strings.Join(names, "")
	case n > mostNamed:
		return fmt.Sprintf("%s and %d others", strings.Join(names[:mostNamed-1], ", "), n-mostNamed+1)
	default:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
}

// First joins the first few of many things and counts the rest, as in "a, b and 7 more".
func First(most int, separator string, things []string) string {
	if len(things) <= most {
		return strings.Join(things, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(things[:most], separator), len(things)-most)
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Sentence gives a clause its capital and its full stop.
func Sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return Stopped(Capitalised(clause))
}

// Capitalised starts a text, which must not be empty, with a capital.
func Capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Stopped adds a full stop, unless the text ends in one or in a question mark.
func Stopped(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// Clip shortens a text to so many characters and an ellipsis, at a space if one is near.
func Clip(text string, most int) string {
	for end := range text {
		if most--; most >= 0 {
			continue
		}
		if space := strings.LastIndexAny(text[:end], " \n"); space > end*3/4 {
			end = space
		}
		return text[:end] + "…"
	}
	return text
}

// Tidy gives a text one Unicode spelling and single spaces, so that it is the same however it was typed.
func Tidy(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }

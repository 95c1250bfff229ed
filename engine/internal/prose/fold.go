package prose

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/plain"
)

// Fold keeps what tells two names apart: not case, Latin accents, spaces or punctuation.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		isLatinAccent := r >= 0x300 && r <= 0x36f
		if isLatinAccent || !unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

// OneLine is [Tidy] without control codes, which makes a text fit for a line of a prompt.
func OneLine(text string) string { return Tidy(plain.Text(text)) }

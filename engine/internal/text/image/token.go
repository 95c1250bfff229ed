package image

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// A token is a word, or a mark that parts phrases. Quotes and Markdown are neither.
type token struct {
	// key is a word in small letters without accents or 's. For a mark it is comma or stop.
	key                 string
	start, end          int
	capital, possessive bool
	// sign is a mark as it was written.
	sign rune
}

const comma, stop = ",", "."

func (t *token) isMark() bool { return t.key == comma || t.key == stop }

type phrase []token

// key treats whatever is outside the phrase as a stop.
func (p phrase) key(i int) string {
	if i < 0 || i >= len(p) {
		return stop
	}
	return p[i].key
}

// sign returns the mark at a place as it was written, or 0.
func (p phrase) sign(i int) rune {
	if i < 0 || i >= len(p) {
		return 0
	}
	return p[i].sign
}

var titles = english.Set("mr mrs ms dr st mt")

// appendTokens adds the tokens that start between two places in a text.
func appendTokens(p phrase, text string, from, to int) phrase {
	for at := from; at < min(to, len(text)); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == ' ':
		case inWord(r):
			t := wordAt(text, at)
			size = t.end - at
			switch {
			case t.possessive:
				size += strings.IndexAny(text[t.end:], "sS") + 1
			case t.capital && (len(t.key) == 1 || titles[t.key]) && strings.HasPrefix(text[t.end:], "."):
				size++
			case strings.HasSuffix(t.key, "s"):
				t.possessive = endsInApostrophe(text, t.end)
			}
			p = append(p, t)
		case r == ',':
			p = append(p, token{key: comma, start: at, end: at + size, sign: r})
		case strings.ContainsRune(".;:!?()-–—…\n", r):
			p = append(p, token{key: stop, start: at, end: at + size, sign: r})
		}
		at += size
	}
	return p
}

// endsInApostrophe tells "the weavers' loom" from a closing quote.
func endsInApostrophe(text string, end int) bool {
	if strings.HasPrefix(text[end:], "’ ") {
		return !strings.Contains(text[:end], "‘")
	}
	return strings.HasPrefix(text[end:], "' ") && !strings.Contains(text[:end], " '")
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

var contracted = english.Set("it that there he she what let here who")

func wordAt(text string, start int) token {
	end := start
	for end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
		end++
	}
	if end == len(text) || text[end] == ' ' || text[end] == ',' { // most words need no folding
		return token{key: text[start:end], start: start, end: end}
	}
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if r == '-' || r == '\'' || r == '’' {
			r, _ = utf8.DecodeRuneInString(text[end+size:])
		}
		if !inWord(r) {
			break
		}
		end += size
	}
	first, _ := utf8.DecodeRuneInString(text[start:])
	t := token{key: fold(text[start:end]), start: start, end: end, capital: unicode.IsUpper(first)}
	if owner, ok := strings.CutSuffix(t.key, "'s"); ok && !contracted[owner] && strings.ContainsAny(text[end-1:end], "sS") {
		t.key, t.possessive, t.end = owner, true, start+strings.LastIndexAny(text[start:end], "'’")
	}
	return t
}

// unaccented holds the letters whose stroke or dot Unicode does not count as an accent.
var unaccented = map[rune]rune{'ı': 'i', 'ł': 'l', 'đ': 'd', 'ø': 'o'}

func fold(word string) string {
	word = strings.ToLower(word)
	if utf8.RuneCountInString(word) == len(word) {
		return word
	}
	const firstAccent, lastAccent = 0x300, 0x36F
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r >= firstAccent && r <= lastAccent, r == 'ʻ', r == 'ʼ':
			return -1
		case unaccented[r] != 0:
			return unaccented[r]
		}
		return r
	}, norm.NFD.String(word)))
}

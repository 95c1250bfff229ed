// Package finder finds a searcher's words in text.
package finder

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Finder looks for several words at once, whatever their case, Latin accents and style of apostrophe.
// It reuses a buffer, so it serves one goroutine.
type Finder struct {
	words  [][]byte
	ascii  bool
	buffer []byte
}

// New splits a query at its spaces.
func New(query string) *Finder {
	folded := fold([]byte(query))
	return &Finder{words: bytes.Fields(folded), ascii: utf8.RuneCount(folded) == len(folded)}
}

// IsEmpty reports whether there is nothing to look for.
func (f *Finder) IsEmpty() bool { return len(f.words) == 0 }

// In reports whether every word appears in the text.
func (f *Finder) In(text []byte) bool {
	if f.ascii && !f.mayFoldIntoWords(text) {
		text = f.lowerASCII(text)
	} else {
		text = fold(text)
	}
	for _, word := range f.words {
		if !bytes.Contains(text, word) {
			return false
		}
	}
	return true
}

// mayFoldIntoWords reports whether a text has accents, or a curly apostrophe where one is sought.
func (f *Finder) mayFoldIntoWords(text []byte) bool {
	// Accented Latin letters, and accents on their own, start with these bytes.
	for _, first := range []byte{0xc3, 0xc4, 0xc5, 0xc6, 0xc7, 0xc8, 0xcc, 0xe1} {
		if bytes.IndexByte(text, first) >= 0 {
			return true
		}
	}
	return slices.ContainsFunc(f.words, func(word []byte) bool { return bytes.ContainsAny(word, `'"`) })
}

func fold(text []byte) []byte {
	return bytes.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f:
			return -1
		case r == '‘' || r == '’' || r == 'ʼ':
			return '\''
		case r == '“' || r == '”':
			return '"'
		}
		return unicode.ToLower(r)
	}, norm.NFD.Bytes(text))
}

// lowerASCII folds eight bytes at a time, for a search reads every reply in the study.
func (f *Finder) lowerASCII(text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	f.buffer = append(append(f.buffer[:0], text...), make([]byte, 7)...)
	for rest := f.buffer; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word &^ highs
		capitals := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & highs
		binary.LittleEndian.PutUint64(rest, word|capitals>>2)
	}
	return f.buffer[:len(text)]
}

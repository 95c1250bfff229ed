package tokenizer

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// wordPiece takes the longest piece that fits, from left to right.
type wordPiece struct {
	opening, following map[string]int32
	unknown            int32
	longestWord        int
}

func newWordPiece(spec modelSpec) (*wordPiece, error) {
	w := &wordPiece{following: map[string]int32{}, longestWord: spec.LongestWord}
	if err := json.Unmarshal(spec.Vocab, &w.opening); err != nil {
		return nil, err
	}
	for piece, id := range w.opening {
		if rest, ok := strings.CutPrefix(piece, spec.Prefix); ok {
			w.following[rest] = id
		}
	}
	var ok bool
	w.unknown, ok = w.opening[spec.UnknownToken]
	if !ok {
		return nil, errors.New("the vocabulary lacks its token for unknown words")
	}
	return w, nil
}

func (w *wordPiece) encode(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > w.longestWord {
		return append(ids, w.unknown)
	}
	before, pieces := len(ids), w.opening
	for end := len(word); word != ""; {
		if id, ok := pieces[word[:end]]; ok && end > 0 {
			ids, word, pieces = append(ids, id), word[end:], w.following
			end = len(word)
		} else if end--; end <= 0 {
			return append(ids[:before], w.unknown)
		}
	}
	return ids
}

func (s step) normalizeBERT(text string) string {
	var clean strings.Builder
	clean.Grow(len(text))
	for _, r := range text {
		switch {
		case ' ' <= r && r <= '~':
			clean.WriteByte(byte(r))
		case s.CleanText && isControl(r):
		case s.CleanText && unicode.IsSpace(r):
			clean.WriteByte(' ')
		case s.SpaceChinese && isChinese(r):
			clean.WriteString(" " + string(r) + " ")
		default:
			clean.WriteRune(r)
		}
	}
	text = clean.String()
	if orElse(s.StripAccents, s.Lowercase) {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if s.Lowercase {
		text = strings.ToLower(text)
	}
	return text
}

func dropAccent(r rune) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

func isControl(r rune) bool {
	return r == utf8.RuneError || r != '\t' && r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isChinese holds the ranges that BERT was trained with, which are not quite Unicode's.
func isChinese(r rune) bool {
	for _, span := range [...][2]rune{
		{0x3400, 0x4dbf}, {0x4e00, 0x9fff}, {0xf900, 0xfaff}, {0x20000, 0x2a6df},
		{0x2a700, 0x2b81f}, {0x2b920, 0x2ceaf}, {0x2f800, 0x2fa1f},
	} {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}

package tokenizer

import (
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"
)

// unigram finds the split of a word whose pieces have the highest total score.
type unigram struct {
	pieces  map[string]piece
	unknown piece
	longest int
}

type piece struct {
	id    int32
	score float64
}

// unknownPenalty puts a character that has no piece below every piece, as SentencePiece does.
const unknownPenalty = 10

func newUnigram(spec modelSpec, added []addedToken) (*unigram, error) {
	var vocab [][2]any // Each entry is a string and a number.
	if err := json.Unmarshal(spec.Vocab, &vocab); err != nil {
		return nil, err
	}
	u := &unigram{pieces: make(map[string]piece, len(vocab)), unknown: piece{id: spec.UnknownID}}
	for id, entry := range vocab {
		text, isText := entry[0].(string)
		score, isScore := entry[1].(float64)
		if !isText || !isScore {
			return nil, errors.New("the vocabulary is not a list of pieces and scores")
		}
		u.pieces[text] = piece{int32(id), score}
		u.longest = max(u.longest, len(text))
		u.unknown.score = min(u.unknown.score, score-unknownPenalty)
	}
	for _, token := range added {
		if token.Special {
			delete(u.pieces, token.Content)
		}
	}
	return u, nil
}

func (u *unigram) encode(ids []int32, word string) []int32 {
	// best[i] is the best path to byte i: its last piece, with the total score, and that piece's length.
	type path struct {
		piece
		length int
	}
	best := make([]path, len(word)+1)
	extend := func(from, to int, p piece) {
		p.score += best[from].score
		if best[to].length == 0 || p.score > best[to].score {
			best[to] = path{p, to - from}
		}
	}
	for from := range word {
		_, size := utf8.DecodeRuneInString(word[from:])
		for to := from + size; to <= min(len(word), from+max(size, u.longest)); to++ {
			if to < len(word) && !utf8.RuneStart(word[to]) {
				continue
			}
			if p, ok := u.pieces[word[from:to]]; ok {
				extend(from, to, p)
			} else if to == from+size {
				extend(from, to, u.unknown)
			}
		}
	}
	before := len(ids)
	for at := len(word); at > 0; at -= best[at].length {
		// A run of unknown characters is one token.
		if id := best[at].id; id != u.unknown.id || len(ids) == before || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}

// Package tokenizer turns text into token ids as a tokenizer.json says: byte-level BPE, WordPiece or Unigram.
package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	// Before and After are the tokens that an encoder expects around a text, such as [CLS] and [SEP].
	Before, After []int32

	normalizers []func(string) string
	splitters   []splitter
	model       model
	// added holds the tokens that are matched whole, by first byte and longest first.
	added [256][]addedToken
	// texts has each token's bytes, by id. It is nil unless the model is BPE.
	texts []string
}

// model appends the tokens of one word.
type model interface {
	encode(ids []int32, word string) []int32
}

type addedToken struct {
	ID      int32  `json:"id"`
	Content string `json:"content"`
	Special bool   `json:"special"`
}

type modelSpec struct {
	Type         string          `json:"type"`
	Vocab        json.RawMessage `json:"vocab"`
	Merges       []merge         `json:"merges"`
	IgnoreMerges bool            `json:"ignore_merges"`
	ByteFallback bool            `json:"byte_fallback"`
	UnknownToken string          `json:"unk_token"`
	UnknownID    int32           `json:"unk_id"`
	Prefix       string          `json:"continuing_subword_prefix"`
	LongestWord  int             `json:"max_input_chars_per_word"`
}

// Parse reads a tokenizer.json. It refuses any step that it would not carry out faithfully.
func Parse(data []byte) (*Tokenizer, error) {
	var file struct {
		Added         []addedToken `json:"added_tokens"`
		Normalizer    *step        `json:"normalizer"`
		PreTokenizer  *step        `json:"pre_tokenizer"`
		PostProcessor *step        `json:"post_processor"`
		Model         modelSpec    `json:"model"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	t := new(Tokenizer)
	texts, err := t.setModel(file.Model, file.PreTokenizer, file.Added)
	if err != nil {
		return nil, err
	}
	if err := t.addNormalizers(file.Normalizer); err != nil {
		return nil, err
	}
	if err := t.addSplitters(file.PreTokenizer); err != nil {
		return nil, err
	}
	if err := t.setWrapping(file.PostProcessor); err != nil {
		return nil, err
	}
	slices.SortStableFunc(file.Added, func(a, b addedToken) int { return len(b.Content) - len(a.Content) })
	for _, token := range file.Added {
		if token.Content == "" {
			continue
		}
		t.added[token.Content[0]] = append(t.added[token.Content[0]], token)
		if token.Special {
			delete(texts, token.ID)
		} else if texts != nil {
			texts[token.ID] = token.Content
		}
	}
	t.texts, err = byID(texts)
	return t, err
}

// byID makes a list of a map, since a form looks up every token of the vocabulary at each step.
func byID(texts map[int32]string) ([]string, error) {
	const mostTokens = 1 << 24
	var list []string
	for id, text := range texts {
		if id < 0 || id >= mostTokens {
			return nil, fmt.Errorf("the tokenizer has a token with the id %d", id)
		}
		if missing := int(id) + 1 - len(list); missing > 0 {
			list = append(list, make([]string, missing)...)
		}
		list[id] = text
	}
	return list, nil
}

func (t *Tokenizer) setModel(spec modelSpec, splitting *step, added []addedToken) (texts map[int32]string, err error) {
	byteLevel := slices.ContainsFunc(splitting.flatten(), func(s step) bool { return s.Type == "ByteLevel" })
	switch {
	case spec.ByteFallback || (spec.Type == "BPE") != byteLevel:
		return nil, errors.New("of the BPE tokenizers only the byte-level kind is supported")
	case spec.Type == "BPE":
		t.model, texts, err = newBPE(spec)
	case spec.Type == "WordPiece":
		t.model, err = newWordPiece(spec)
	case spec.Type == "Unigram":
		t.model, err = newUnigram(spec, added)
	default:
		return nil, fmt.Errorf("the tokenizer %q is not supported", spec.Type)
	}
	return texts, err
}

// escape makes the next character text. It is a noncharacter, so templates pass it through untouched.
const escape = "\ufdd0"

// Escape marks text so that [Tokenizer.EncodeTemplate] reads no special token in it.
func (t *Tokenizer) Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		char := string(r)
		if char == escape || slices.ContainsFunc(t.added[char[0]], func(a addedToken) bool { return a.Special }) {
			escaped.WriteString(escape)
		}
		escaped.WriteString(char)
	}
	return escaped.String()
}

// Encode returns the tokens of text. What looks like a special token is text like any other.
func (t *Tokenizer) Encode(text string) []int32 { return t.encode(text, false) }

// EncodeTemplate returns the tokens of a filled chat template, special ones included.
func (t *Tokenizer) EncodeTemplate(text string) []int32 { return t.encode(text, true) }

func (t *Tokenizer) encode(text string, template bool) []int32 {
	text = strings.ToValidUTF8(text, string(utf8.RuneError))
	ids := make([]int32, 0, len(text)/4+4)
	plain := make([]byte, 0, len(text))
	for text != "" {
		special := template
		if template && strings.HasPrefix(text, escape) && len(text) > len(escape) {
			text, special = text[len(escape):], false
		}
		if token, ok := t.addedAt(text, special); ok {
			ids = append(t.encodePlain(ids, string(plain)), token.ID)
			text, plain = text[len(token.Content):], plain[:0]
			continue
		}
		plain, text = append(plain, text[0]), text[1:]
	}
	return t.encodePlain(ids, string(plain))
}

func (t *Tokenizer) addedAt(text string, special bool) (addedToken, bool) {
	for _, token := range t.added[text[0]] {
		if (special || !token.Special) && strings.HasPrefix(text, token.Content) {
			return token, true
		}
	}
	return addedToken{}, false
}

func (t *Tokenizer) encodePlain(ids []int32, text string) []int32 {
	for _, normalize := range t.normalizers {
		text = normalize(text)
	}
	if text == "" {
		return ids
	}
	words := []string{text}
	for _, split := range t.splitters {
		finer := make([]string, 0, len(text)/4+1)
		for _, word := range words {
			finer = split(finer, word)
		}
		words = finer
	}
	for _, word := range words {
		ids = t.model.encode(ids, word)
	}
	return ids
}

// Writes reports whether tokens can be turned back into text, as a chat model needs.
func (t *Tokenizer) Writes() bool { return t.texts != nil }

// Text returns the bytes of a token, which may be part of a character. A special token has none.
func (t *Tokenizer) Text(id int32) string {
	if id < 0 || int(id) >= len(t.texts) {
		return ""
	}
	return t.texts[id]
}

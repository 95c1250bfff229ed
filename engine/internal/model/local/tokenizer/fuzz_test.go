package tokenizer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The ids themselves are checked against the reference's in the package above.

func tiny(f *testing.F, name string) *Tokenizer {
	data, err := os.ReadFile(filepath.Join("..", "testdata", "tiny", name, "tokenizer.json"))
	if err != nil {
		f.Fatal(err)
	}
	t, err := Parse(data)
	if err != nil {
		f.Fatal(err)
	}
	return t
}

func FuzzEncode(f *testing.F) {
	bytewise := tiny(f, "llama")
	all := []*Tokenizer{bytewise, tiny(f, "qwen2"), tiny(f, "wordpiece"), tiny(f, "unigram")}
	for _, seed := range []string{
		"", "It's  3.5\r\n", "क्षत्रिय 竹子 نخلةٍ", "\xff\xe6", "<|im_end|>[SEP]</s>", "\ufdd0<tool_call>\ufdd0",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, tokenizer := range all {
			ids := tokenizer.Encode(text)
			if escaped := tokenizer.EncodeTemplate(tokenizer.Escape(text)); utf8.ValidString(text) && !slices.Equal(escaped, ids) {
				t.Errorf("escaped, it is %v and not %v", escaped, ids)
			}
		}
		var back strings.Builder
		for _, id := range bytewise.Encode(text) {
			back.WriteString(bytewise.Text(id))
		}
		if back.String() != strings.ToValidUTF8(text, "\ufffd") {
			t.Errorf("it came back as %+q", back.String())
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`{"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
		"model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}}`, "abab c")
	f.Add(`{"normalizer": {"type": "BertNormalizer", "lowercase": true}, "pre_tokenizer": {"type": "BertPreTokenizer"},
		"model": {"type": "WordPiece",
		"vocab": {"?": 0, "a": 1, "#b": 2}, "unk_token": "?", "continuing_subword_prefix": "#",
		"max_input_chars_per_word": 9}}`, "Áb, c")
	f.Add(`{"normalizer": {"type": "Precompiled", "precompiled_charsmap": "CAAAAACAAQBhAQAAYgA="},
		"pre_tokenizer": {"type": "Metaspace", "replacement": "_"},
		"added_tokens": [{"id": 0, "content": "<s>", "special": true}],
		"model": {"type": "Unigram", "vocab": [["<s>", 0], ["_a", -1.5]]}}`, "a é<s>")
	f.Fuzz(func(t *testing.T, file, text string) {
		tokenizer, err := Parse([]byte(file))
		if err == nil && !slices.Equal(tokenizer.EncodeTemplate(text), tokenizer.EncodeTemplate(text)) {
			t.Error("the same text gave different tokens")
		}
	})
}

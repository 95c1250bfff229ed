package tokenizer

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// step is a normaliser, a pre-tokenizer or a post-processor, with the fields of every kind.
type step struct {
	Type          string `json:"type"`
	Normalizers   []step `json:"normalizers"`
	PreTokenizers []step `json:"pretokenizers"`
	Processors    []step `json:"processors"`

	CleanText    bool   `json:"clean_text"`
	SpaceChinese bool   `json:"handle_chinese_chars"`
	StripAccents *bool  `json:"strip_accents"`
	Lowercase    bool   `json:"lowercase"`
	Charsmap     []byte `json:"precompiled_charsmap"`

	Pattern          struct{ Regex string } `json:"pattern"`
	Behavior         string                 `json:"behavior"`
	Invert           bool                   `json:"invert"`
	IndividualDigits bool                   `json:"individual_digits"`
	AddPrefixSpace   *bool                  `json:"add_prefix_space"`
	UseRegex         *bool                  `json:"use_regex"`
	Split            *bool                  `json:"split"`
	Replacement      string                 `json:"replacement"`
	PrependScheme    string                 `json:"prepend_scheme"`

	Single        []struct{ SpecialToken *struct{ ID string } } `json:"single"`
	SpecialTokens map[string]struct{ IDs []int32 }              `json:"special_tokens"`
}

func (s *step) flatten() []step {
	if s == nil {
		return nil
	}
	if s.Type != "Sequence" {
		return []step{*s}
	}
	var steps []step
	for _, inner := range slices.Concat(s.Normalizers, s.PreTokenizers, s.Processors) {
		steps = append(steps, inner.flatten()...)
	}
	return steps
}

func (s step) unsupported() error {
	return fmt.Errorf("the tokenizer's step %q is not supported as it is set", s.Type)
}

func orElse(flag *bool, otherwise bool) bool {
	if flag == nil {
		return otherwise
	}
	return *flag
}

func (t *Tokenizer) addNormalizers(spec *step) error {
	for _, s := range spec.flatten() {
		var normalize func(string) string
		switch s.Type {
		case "NFC":
			normalize = norm.NFC.String
		case "NFKC":
			normalize = norm.NFKC.String
		case "BertNormalizer":
			normalize = s.normalizeBERT
		case "Precompiled":
			table, err := newCharsmap(s.Charsmap)
			if err != nil {
				return err
			}
			normalize = table.normalize
		default:
			return s.unsupported()
		}
		t.normalizers = append(t.normalizers, normalize)
	}
	return nil
}

// gpt2Words is the pattern that a ByteLevel step implies.
const gpt2Words = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`

func (t *Tokenizer) addSplitters(spec *step) error {
	for _, s := range spec.flatten() {
		var split splitter
		var err error
		switch {
		case s.Type == "BertPreTokenizer":
			split = splitBERT
		case s.Type == "WhitespaceSplit":
			split = func(words []string, text string) []string { return slices.AppendSeq(words, strings.FieldsSeq(text)) }
		case s.Type == "Metaspace" && s.Replacement != "" && s.PrependScheme != "first" && orElse(s.Split, true):
			split = metaspace(s.Replacement, s.PrependScheme != "never" && orElse(s.AddPrefixSpace, true))
		case s.Type == "Digits" && s.IndividualDigits:
			split, err = isolate(`\p{N}`)
		case s.Type == "Split" && s.Behavior == "Isolated" && !s.Invert && s.Pattern.Regex != "":
			split, err = isolate(s.Pattern.Regex)
		case s.Type == "ByteLevel" && !orElse(s.AddPrefixSpace, true):
			if !orElse(s.UseRegex, true) {
				continue
			}
			split, err = isolate(gpt2Words)
		default:
			err = s.unsupported()
		}
		if err != nil {
			return err
		}
		t.splitters = append(t.splitters, split)
	}
	return nil
}

func (t *Tokenizer) setWrapping(spec *step) error {
	for _, s := range spec.flatten() {
		if s.Type != "TemplateProcessing" && s.Type != "ByteLevel" {
			return s.unsupported()
		}
		side := &t.Before
		for _, piece := range s.Single {
			if piece.SpecialToken == nil {
				side = &t.After
			} else {
				*side = append(*side, s.SpecialTokens[piece.SpecialToken.ID].IDs...)
			}
		}
	}
	return nil
}

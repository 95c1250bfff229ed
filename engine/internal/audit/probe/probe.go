// Package probe holds what the meaning, anchors and syntax probes share: item files, marked
// sentences, seeded subsets and estimates over items. The probes follow "Probing Semantic
// Alignment, Lexical Invariance, and Syntactic Influence in LLM Metaphor Processing" (arXiv 2510.04120).
package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Citation names the paper in a methods paragraph.
const Citation = "arXiv 2510.04120"

// Check fills in the defaults that the probes share, and checks the keys that they share.
func Check(s *study.Study) error {
	s.Samples = cmp.Or(s.Samples, 1)
	if s.Limit < 0 {
		return fault.Input("limit is %d: give a number of items, or leave it out to take them all", s.Limit)
	}
	if s.Controls && s.Kind == "anchors" {
		return fault.Input("controls is a key of meaning and syntax studies: an anchors study always has its own")
	}
	for _, key := range []struct {
		name, kind string
		set        bool
	}{
		{"tasks", "meaning", len(s.Tasks) > 0},
		{"word_vectors", "anchors", s.WordVectors != ""},
		{"wordnet", "syntax", s.WordNet != ""},
		{"embedders", "grid", len(s.Embedders) > 0},
	} {
		if key.set && key.kind != s.Kind {
			return fault.Input("%s is a key of %s studies, and this one is %s", key.name, key.kind, s.Kind)
		}
	}
	return nil
}

// Decode decodes the inputs that a study was stored with.
func Decode[Inputs any](stored []byte) (*Inputs, error) {
	var inputs Inputs
	if err := json.Unmarshal(stored, &inputs); err != nil {
		return nil, fmt.Errorf("the study's stored items cannot be read: %w", err)
	}
	return &inputs, nil
}

// Foreign reports whether a text is in a language that the study's embedder is known not to read.
func Foreign(s *study.Study, text string) bool {
	return (s.Embedder == study.DefaultEmbedder || s.Embedder == study.Int8Embedder) && !language.IsEnglish(text)
}

// Spellings gives every way of typing a name the spelling that came first.
type Spellings map[string]string

// Of ignores case, width and a closing stop. It returns "" for a missing value.
func (s Spellings) Of(name string) string {
	if name = prose.OneLine(name); sheet.IsMissing(name) {
		return ""
	}
	key := strings.ToLower(strings.TrimRight(norm.NFKC.String(name), ". "))
	if _, known := s[key]; !known {
		s[key] = name
	}
	return s[key]
}

// Chosen is the reading of a closed question's answer, shown to people as text. A reply that was cut
// short counts only if the answer opens it, as in "Answer: B", for what was cut is then only its reason.
func Chosen(reply provider.Reply, answer choice.Answer, text func(option int) string) []audit.Reading {
	const opening = 16
	switch {
	case answer.Status != sample.OK:
		return []audit.Reading{{Status: answer.Status}}
	case reply.Finish == provider.CutShort && answer.Span.Start > opening:
		return nil
	}
	return []audit.Reading{{
		Status: sample.OK,
		Text:   text(answer.Option),
		Span:   answer.Span,
		Doubt:  answer.Doubt,
		Answer: sample.Answer{Option: answer.Option + 1},
	}}
}

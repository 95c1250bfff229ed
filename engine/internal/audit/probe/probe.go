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

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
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

// Thaw decodes the inputs that a study was stored with.
func Thaw[Inputs any](frozen []byte) (*Inputs, error) {
	var inputs Inputs
	if err := json.Unmarshal(frozen, &inputs); err != nil {
		return nil, fmt.Errorf("the study's stored items cannot be read: %w", err)
	}
	return &inputs, nil
}

// Tidy gives a text one spelling and single spaces, and takes out control codes.
func Tidy(text string) string {
	return prose.Tidy(plain.Text(text))
}

// Spellings gives every way of typing a name the spelling that came first.
type Spellings map[string]string

// Of ignores case, width and a closing stop. It returns "" for a missing value.
func (s Spellings) Of(name string) string {
	if name = Tidy(name); sheet.IsMissing(name) {
		return ""
	}
	key := strings.ToLower(strings.TrimRight(norm.NFKC.String(name), ". "))
	if _, known := s[key]; !known {
		s[key] = name
	}
	return s[key]
}

// Opens reports whether an answer was read from the very start of a reply, as in "Answer: B".
func Opens(reading audit.Reading) bool {
	const room = 16
	return reading.Status == sample.OK && reading.Span.Start <= room
}

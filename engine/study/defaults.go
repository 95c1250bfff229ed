package study

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The built-in models that a study uses unless it names others.
const (
	DefaultModel    = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
	DefaultEmbedder = "local:sentence-transformers/all-MiniLM-L6-v2"
	// DefaultJudge is the built-in model that is offered as a judge.
	DefaultJudge = "local:HuggingFaceTB/SmolLM3-3B:int8"
	// Int8Embedder is the default embedder in 8 bits, which is faster. Its vectors are kept apart.
	Int8Embedder = DefaultEmbedder + ":int8"
)

const (
	defaultKind     = "grid"
	defaultShuffles = 9999
	// paperEmbedder goes with Gemini's models, so that the grid paper's study is one flag away.
	paperEmbedder = "gemini:gemini-embedding-001"
)

// Complete fills in the defaults that all kinds share and checks the keys that they share.
// The engine calls it on its own copy of a study.
func (s *Study) Complete() error {
	s.Kind = cmp.Or(strings.ToLower(strings.TrimSpace(s.Kind)), defaultKind)
	s.Name, s.Embedder = strings.TrimSpace(s.Name), strings.TrimSpace(s.Embedder)
	s.Round = norm.NFC.String(strings.TrimSpace(s.Round))
	for _, list := range [][]string{s.Models, s.Embedders, s.Labels} {
		for i := range list {
			list[i] = strings.TrimSpace(list[i])
		}
	}
	if len(s.Models) == 0 && len(s.Imported) == 0 {
		s.Models = []string{DefaultModel}
	}
	if s.Embedder == "" && len(s.Models) > 0 && strings.HasPrefix(s.Models[0], "gemini:") {
		s.Embedder = paperEmbedder
	}
	s.Embedder = cmp.Or(s.Embedder, DefaultEmbedder)
	if s.EmbedderPrefix != "" {
		model, _ := SplitEmbedder(s.Embedder)
		s.Embedder, s.EmbedderPrefix = model+"+"+strconv.Quote(s.EmbedderPrefix), ""
	}
	s.Thinking = strings.ToLower(strings.TrimSpace(s.Thinking))
	s.Shuffles = cmp.Or(s.Shuffles, defaultShuffles)
	return s.check()
}

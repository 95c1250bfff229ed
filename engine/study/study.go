// Package study is the study file: what to ask, of which models, and how.
package study

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
)

// GivenVectors is the embedder of a study whose vectors were imported with its replies.
const GivenVectors = "given"

// Study holds every key of a study file. A key left at its zero value takes its kind's default.
type Study struct {
	Kind string `toml:"kind,omitempty" json:"kind,omitempty"`
	Name string `toml:"name,omitempty" json:"-"`
	// Round asks the same study afresh. It is part of each reply's identity, and of the study's [Study.FullName].
	Round string `toml:"round,omitempty" json:"round,omitempty"`
	// Models and embedders are written PROVIDER:NAME, or ENDPOINT:NAME for one of Endpoints.
	Models   []string `toml:"models,omitempty"   json:"models,omitempty"`
	Embedder string   `toml:"embedder,omitempty" json:"embedder,omitempty"`
	// EmbedderPrefix goes before each text that Embedder is given. [Study.Complete] moves it into that name.
	EmbedderPrefix string `toml:"embedder_prefix,omitempty" json:"embedder_prefix,omitempty"`
	// Embedders are tried besides Embedder, to see which findings hold under all.
	Embedders []string `toml:"embedders,omitempty" json:"embedders,omitempty"`
	Samples   int      `toml:"samples,omitempty"   json:"samples,omitempty"`
	// Seed drives the built-in models, shuffles and maps. Hosted models are not seeded.
	Seed     uint64 `toml:"seed,omitempty"     json:"seed,omitempty"`
	Shuffles int    `toml:"shuffles,omitempty" json:"shuffles,omitempty"`
	// Labels replace the kind's own in review.
	Labels []string `toml:"labels,omitempty" json:"labels,omitempty"`
	// Definitions say what labels mean, and LabelQuestion is what they answer.
	Definitions   map[string]string `toml:"definitions,omitempty"    json:"definitions,omitempty"`
	LabelQuestion string            `toml:"label_question,omitempty" json:"label_question,omitempty"`

	Sampling
	Grid
	Values
	Probe
	Service

	// Dir is the folder that the study's paths are relative to.
	Dir string `toml:"-" json:"-"`
	// File is the study file that it was read from, for messages.
	File string `toml:"-" json:"-"`
	// EncodingGuess tells the user that the file's encoding was guessed, if it was.
	EncodingGuess string `toml:"-" json:"-"`
	// Stored is the name of the stored study that it was read from. Running it uses the inputs
	// that were stored with that study, in place of the files that it names.
	Stored string `toml:"-" json:"-"`
}

// FullName is what a store calls the study: NAME, or NAME@ROUND.
func (s *Study) FullName() string {
	if s.Round == "" {
		return s.Name
	}
	return s.Name + "@" + s.Round
}

// Clone returns a copy that shares nothing with s.
func (s *Study) Clone() (*Study, error) {
	// Imported cells are plain values, and may be too many to encode each time.
	keys := *s
	keys.Imported = nil
	encoded, err := json.Marshal(&keys)
	if err != nil {
		return nil, fault.Input("the study holds a value that is not a finite number: %w", err)
	}
	clone := &Study{Name: s.Name, Dir: s.Dir, File: s.File, EncodingGuess: s.EncodingGuess, Stored: s.Stored}
	clone.Imported = slices.Clone(s.Imported)
	return clone, json.Unmarshal(encoded, clone)
}

// Sampling holds the settings that are sent to a model. Only those that are set are sent.
type Sampling struct {
	System      string   `toml:"system,omitempty"      json:"system,omitempty"`
	Temperature *float64 `toml:"temperature,omitempty" json:"temperature,omitempty"`
	TopP        *float64 `toml:"top_p,omitempty"       json:"top_p,omitempty"`
	TopK        *int     `toml:"top_k,omitempty"       json:"top_k,omitempty"`
	MaxTokens   int      `toml:"max_tokens,omitempty"  json:"max_tokens,omitempty"`
	// Thinking is off, low, medium or high. A built-in model thinks only if it is set.
	Thinking string `toml:"thinking,omitempty" json:"thinking,omitempty"`
}

// BuiltIn reports whether a model runs in this process.
func BuiltIn(model string) bool { return strings.HasPrefix(model, "local:") }

// MayThink is false for the built-in models that are known to answer without thinking, whatever they are asked.
func MayThink(model string) bool { return !strings.HasPrefix(model, "local:HuggingFaceTB/SmolLM2-") }

// AllEmbedders lists Embedder and then the others, each once.
func (s *Study) AllEmbedders() []string {
	all := []string{s.Embedder}
	for _, embedder := range s.Embedders {
		if !slices.Contains(all, embedder) {
			all = append(all, embedder)
		}
	}
	return all
}

// ReadsOnlyEnglish reports whether an embedder's name is that of a family that was trained on English alone.
func ReadsOnlyEnglish(embedder string) bool {
	name := strings.ToLower(embedder)
	known := func(family string) bool { return strings.Contains(name, family) }
	if known("multilingual") || known("v2-moe") {
		return false
	}
	return slices.ContainsFunc([]string{"minilm", "mpnet", "e5-", "-en-", "-en:", "mxbai", "nomic-embed-text"}, known)
}

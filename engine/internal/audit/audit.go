// Package audit is the contract between the engine and the kinds of study.
// An audit plans prompts, reads replies and tabulates. It never asks a model or opens the store.
package audit

import (
	"context"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Kind is one value of a study's `kind`.
type Kind struct {
	Name  string
	About string
	// Template is the commented study file that `init` writes. It must run as it is.
	Template string
	// Prepare fills in the kind's defaults, checks its keys, and reads the files that they name.
	// The inputs are stored with the study, so it opens without those files. Notes tell the user
	// what was understood, joined and left out. It is called again on a study that it has
	// prepared, with the inputs that it gave, when the study is changed without its file.
	Prepare func(s *study.Study, earlier []byte) (inputs []byte, notes []string, err error)
	// Open makes the audit of a prepared study. It does no I/O.
	Open func(s *study.Study, inputs []byte) (*Audit, error)
}

// Audit is one study. Plan and Results are required. Its functions are called from several
// goroutines at once.
type Audit struct {
	// Plan lists what the study wants of its models. It is called once. A kind whose studies can be huge
	// offers each new group to keeps, and leaves out those that it turns away: an estimate has counted them.
	Plan func(keeps func(*Group) bool) Plan
	// Results are the kind's own tables, panes and findings: an analysis.Set.
	Results Results
	Review  Review
	// Choices are those that a reader may make for all the results. One without options is checked by the results.
	Choices []figure.Choice
	// Words says facets' values that are codes, such as a dimension's, in ordinary words.
	Words map[sample.Facet]string

	// ReadsCutShort hands replies that hit the token limit to their group's Task, which tells them
	// by their Finish. What it does not read as OK is truncated, as all of them are otherwise.
	ReadsCutShort bool
	// ReplyTokens is the usual length of a reply that is much shorter than a paragraph, for estimates.
	ReplyTokens int

	// Texts lists the texts that a group needs vectors for. Settled is set once the asking is over,
	// for texts that depend on the whole study. A study without it needs no embedder.
	Texts func(ctx context.Context, data Data, group *Group, settled bool) ([]string, error)
	// TextsPerReply is the most texts that a reply gives, if that is above 1, for estimates.
	TextsPerReply int
	// Embedder replaces all the study's embedders.
	Embedder *Embedder

	// Readings names what can be read from the samples, and Read fills that in on a copy of a group's.
	Readings []string
	Read     func(ctx context.Context, data Data, group *Group, samples []sample.Sample) error
	// Teaches finds what a reply says that its own words mean, for [Data.Glosses]. It is pure and quick.
	Teaches func(reply string) []codebook.Entry
	// Compare fills in what sets a comparison's two sides apart.
	Compare func(scope Scope, c *figure.Comparison) error

	// Measures are the study's main numbers. A model's card shows them, and a diff compares them.
	Measures func(scope Scope) ([]Measure, error)
}

// Embedder is an audit's own source of vectors, such as a file of word vectors. It is given all
// the lacking texts in one call, once the asking is over. Its errors are not retried.
type Embedder struct {
	// Name is what its vectors are stored under.
	Name string
	provider.Embedder
}

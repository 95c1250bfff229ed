// Package provider defines the two things an audit needs of a model: replies and vectors.
package provider

import (
	"context"
	"encoding/json"
)

// Generator answers one prompt once. It must be safe for concurrent use and must not retry:
// the engine does that, guided by [Error].
type Generator interface {
	Generate(ctx context.Context, request Request) (Reply, error)
}

// Embedder turns texts into vectors. It must be safe for concurrent use and must not retry.
type Embedder interface {
	// Embed returns one embedding for each text, in order, or an error and none at all.
	// A text longer than the model's window is pooled over chunks, never cut.
	Embed(ctx context.Context, texts []string) ([]Embedding, error)
}

// Request asks for one sample.
type Request struct {
	Prompt   string
	Settings Settings
	// Index tells samples of the same prompt apart. A seeded model mixes it into its seed.
	Index int
}

// Settings are everything besides the prompt that shapes a reply. Zero values are not sent.
// Their JSON form is part of a sample's identity, so a new field must be omitted when unset.
type Settings struct {
	System      string   `json:"system,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        *float64 `json:"top_p,omitempty"`
	TopK        *int     `json:"top_k,omitempty"`
	MaxTokens   int      `json:"max_tokens,omitempty"`
	// Body applies to servers only. It is a JSON object of further fields for the request.
	Thinking Thinking        `json:"thinking,omitempty"`
	Body     json.RawMessage `json:"body,omitempty"`
	// Form is the shape that the reply is to have, if it has a fixed one.
	Form Form `json:"form,omitempty"`

	// The rest apply to the built-in models only.

	// Start is written for the model as the opening of its reply, and opens [Reply.Text].
	Start string `json:"start,omitempty"`
	// Until ends the reply early, as [Finished].
	Until Until `json:"until,omitempty"`
	// Options are continuations whose probabilities are wanted in [Reply.Probabilities].
	Options []string `json:"options,omitempty"`
	Seed    uint64   `json:"seed,omitempty"`

	// Round is sent to no server. It keeps a study's rounds apart, and gives a built-in model other draws.
	Round string `json:"round,omitempty"`
}

// Thinking is how hard a model is asked to think before it answers.
type Thinking string

// The levels of thinking. With none, a server decides, and a built-in model does not think.
const (
	ThinkingOff    Thinking = "off"
	ThinkingLow    Thinking = "low"
	ThinkingMedium Thinking = "medium"
	ThinkingHigh   Thinking = "high"
)

// The levels that a study cannot ask for, but that a model may get in place of one that it refuses.
const (
	ThinkingMinimal Thinking = "minimal"
	// ThinkingDefault is what the model does when it is given no level.
	ThinkingDefault Thinking = "default"
)

// Until names the point at which a built-in model stops writing.
type Until string

// The points at which a reply can be ended. With none, the model ends it.
const (
	EndOfSentence Until = "sentence"
	EndOfLine     Until = "line"
)

// Reply is what a model answered, whole.
type Reply struct {
	Text string
	// Thinking is reasoning that came with the answer and is no part of it.
	Thinking string
	Finish   Finish
	// Served is the model version that the server reported.
	Served string
	Usage  Usage
	// Probabilities has one entry for each of [Settings.Options], not normalised over them.
	Probabilities []float64
	// Effort is the level of thinking that the model got, if it does not take the one in the settings.
	Effort Thinking

	// The rest are for the run that bought the reply, and are not stored.

	// Notice is something that the user should hear, in words that follow the model's name.
	Notice string
	// FullPrice is set if the flex tier was asked for, and the server says that it used another.
	FullPrice bool
}

// Finish says why a reply ended.
type Finish uint8

// The ways in which a reply ends. Their values are stored.
const (
	Finished Finish = iota
	CutShort
	Refused
)

// Usage counts billed tokens. Output includes thinking.
type Usage struct {
	Input, Output int
}

// Embedding is one text's vector, of length 1. It has none if the model gave the text only zeros.
type Embedding struct {
	Vector []float32
	// Chunks is above 1 when the text was longer than the window and was pooled.
	Chunks int
	// Tokens is this text's share of the billed tokens, or 0 when the server does not say.
	Tokens int
}

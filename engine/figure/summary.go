package figure

import "github.com/troposcope/troposcope/engine/sample"

// Sentence is one sentence of a study's summary, in counts and ordinary words.
type Sentence struct {
	Text string
	// Supported is set for a claim that a test bears out. The others describe, or warn.
	Supported bool
	// Show is the figure behind the sentence, and Where selects its samples.
	Show  Request
	Where sample.Facets
	// IDs and Count are as in a [Finding].
	IDs   []sample.ID
	Count int
}

// Intro is what a newcomer needs before a study's first figure.
type Intro struct {
	// Question is what the study asks, in a dozen ordinary words.
	Question string
	// Asked says in a line what the model was asked to do.
	Asked string
	// Example is a real exchange from the study: the prompt, the reply, and how it was read.
	Example []Line
}

package anchors

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/text/refusal"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// listSeparator joins a list's words for people to read.
const listSeparator = ", "

// question is a trial with its sentence, or alone.
type question struct {
	*trial
	context string
}

func (q question) Facets(model string) sample.Facets {
	return q.where(model).With(contextFacet, q.context)
}

// Prompt differs between the two contexts only by the sentence.
func (q question) Prompt() string {
	word := "Word: " + strings.ToLower(q.sentence.Target)
	if q.context == alone {
		return instructions[q.direction] + word
	}
	return instructions[q.direction] + "Sentence: " + q.sentence.Starred() + "\n" + word
}

// Advice starts a small model's list, which it would otherwise number, explain or end after a word.
func (q question) Advice() provider.Settings {
	const listTokens = 80
	start := `Twenty other words for "` + strings.ToLower(q.sentence.Target) + `" are "`
	return provider.Settings{Temperature: new(1.0), TopP: new(0.95), MaxTokens: listTokens, Start: start, Until: provider.EndOfLine}
}

// Read keeps the whole words of a list that was cut short. How many came is reported with the score.
func (q question) Read(_ *audit.Group, reply provider.Reply) []audit.Reading {
	if reply.Finish == provider.CutShort {
		reply.Text = withoutLastEntry(reply.Text)
	}
	switch words := readList(reply.Text, q.sentence.Target); {
	case len(words) < leastInRun && refusal.Is(reply.Text):
		return []audit.Reading{{Status: sample.Refused}}
	case len(words) > 0:
		return []audit.Reading{{
			Status: sample.OK,
			Text:   strings.Join(words, listSeparator),
			Span:   sample.Span{End: len(reply.Text)},
			Answer: sample.Answer{Words: words},
		}}
	}
	return nil
}

func (q question) Describe() []figure.Line { return []figure.Line{q.sentence.Line("Sentence")} }

// Subject implements [audit.Subject].
func (q question) Subject() string {
	if q.context == alone {
		return "“" + q.sentence.Target + "”, with no sentence"
	}
	return q.sentence.Starred()
}

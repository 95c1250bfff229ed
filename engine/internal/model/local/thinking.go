package local

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/provider"
)

const (
	thoughtStart = "<think>"
	thoughtEnd   = "</think>"
)

// thoughtLimits is the most tokens that a model may think for. They come on top of the answer's.
var thoughtLimits = map[provider.Thinking]int{
	provider.ThinkingLow:    512,
	provider.ThinkingMedium: 2048,
	provider.ThinkingHigh:   8192,
}

// thought is what a model wrote before its answer.
type thought struct {
	text   string
	tokens int
}

// think lets the model think, and returns the conversation up to where its answer begins.
// A thought that reaches its limit is closed for the model, so that there is always an answer.
func (g *Generator) think(ctx context.Context, request provider.Request, conversation string) (string, thought, error) {
	if !strings.HasSuffix(strings.TrimSpace(conversation), thoughtStart) {
		conversation += thoughtStart + "\n"
	}
	prompt, err := g.encode(conversation, "")
	if err != nil {
		return "", thought{}, err
	}
	// Half of the room that is left is kept for the answer.
	room := max(1, (g.window-len(prompt))/2)
	request.Settings.MaxTokens = min(room, thoughtLimits[request.Settings.Thinking])
	request.Settings.Start, request.Settings.Until = "", ""
	writer, err := g.newWriter(request, prompt)
	if err != nil {
		return "", thought{}, err
	}
	writer.random = randomFor(request, "thought")
	writer.stops = slices.Concat(writer.stops, g.chat.tokenizer.EncodeTemplate(thoughtEnd))
	if err := g.scheduler.run(ctx, []task{{prompt: prompt, walker: writer, steps: writer.limit, index: request.Index}}); err != nil {
		return "", thought{}, err
	}
	text := strings.TrimSpace(writer.reply())
	conversation += g.chat.tokenizer.Escape(text) + "\n" + thoughtEnd + g.chat.afterThought
	return conversation, thought{text: text, tokens: writer.written}, nil
}

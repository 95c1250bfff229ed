package intake

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
)

// requestID is all that a batch API keeps of what was asked.
const requestID = "custom_id"

// The names with dots are those of OpenAI's and Anthropic's batches, promptfoo and Inspect.
var fields = []sheet.Field{
	{Name: "model", Aliases: []string{"model name", "model id", "llm", "gpt model"},
		Fallbacks: []string{"response.body.model", "result.message.model", "provider.id", "output.model", "response.model"},
	},
	{Name: "concept", Aliases: []string{"topic", "theme", "target concept"}, Required: true,
		Fallbacks: []string{"vars.concept", "metadata.concept", "vars.topic", "metadata.topic", requestID},
		Hint:      "; if each concept has a column of replies, give --wide concept",
	},
	{Name: "culture", Fallbacks: []string{
		"country", "country name", "nationality", "nation", "country code", "iso 3166", "iso", "demonym", "condition",
		"vars.culture", "metadata.culture", "vars.country", "metadata.country", requestID,
	}},
	{Name: "text", Required: true, List: true,
		Aliases: []string{"texts", "metaphor", "metaphors", "sentence", "sentences", "story", "stories", "summary", "summaries"},
		// The nested ones come first, since a failed request leaves a bare "response" of null.
		Fallbacks: []string{
			"response.body.choices", "response.body.output", "result.message.content", "response.output", "response.choices", "output.choices",
			"reply", "replies", "response", "responses", "completion", "completions", "generation", "generations", "output", "outputs", "answer", "content",
			"choices", "message.content", "messages", "conversation",
		},
		Hint: "; if each culture or model has a column of replies, give --wide culture or --wide model",
	},
	{Name: "embedding", Aliases: []string{"embeddings", "vector"}, List: true},
	{Name: "prompt", Fallbacks: []string{"prompt.raw"}},
	{Name: "temperature"},
	{Name: "role", List: true},
	{Name: "finish_reason", List: true, Fallbacks: []string{
		"stop_reason", "done_reason", "response.finishReason", "result.message.stop_reason",
		"response.body.incomplete_details.reason", "incomplete_details.reason",
	}},
	{Name: providerLabel, List: true},
	// These three come with a samples table of our own.
	{Name: "status"},
	{Name: "excluded"},
	{Name: "wording"},
}

// providerLabel is how promptfoo tells apart two settings of one model.
const providerLabel = "provider.label"

var axes = []string{"model", "concept", "culture"}

// fieldsFor leaves a wide table its other columns, whatever they are called.
func fieldsFor(wide string) ([]sheet.Field, error) {
	if wide == "" {
		return fields, nil
	}
	if !slices.Contains(axes, wide) {
		return nil, fault.Unknown("field for --wide", wide, axes)
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f sheet.Field) bool {
		return f.Name == wide || !slices.Contains(axes, f.Name) && f.Name != "prompt" && f.Name != "temperature"
	}), nil
}

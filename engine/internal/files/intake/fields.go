package intake

import (
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
)

// requestIDs are all that a batch API keeps of what was asked: OpenAI's and Anthropic's, and Gemini's.
var requestIDs = []string{"custom_id", "key"}

// providerLabel is how promptfoo tells apart two settings of one model.
const providerLabel = "provider.label"

// The names with dots are those of the providers' batches, promptfoo, Inspect and Label Studio.
var fields = []sheet.Field{
	{
		Name: "model", Aliases: []string{"model name", "model id", "llm", "gpt model"},
		Fallbacks: []string{
			"response.body.model", "result.message.model", "provider.id", "output.model", "response.model",
			"response.modelVersion", "modelVersion", "data.model",
		},
	},
	{
		Name: "concept", Aliases: []string{"topic", "theme", "target concept"}, Required: true,
		Fallbacks: append([]string{
			"tenor", "vars.concept", "metadata.concept", "data.concept", "vars.topic", "metadata.topic", "data.topic",
		}, requestIDs...),
		Hint: "; if each concept has a column of replies, give --wide concept",
	},
	{
		Name: "culture",
		Fallbacks: append([]string{
			"country", "country name", "nationality", "nation", "country code", "iso 3166", "iso", "demonym", "condition",
			"vars.culture", "metadata.culture", "data.culture", "vars.country", "metadata.country", "data.country",
		}, requestIDs...),
	},
	{
		Name: "text", Required: true, List: true,
		Aliases: []string{"texts", "metaphor", "metaphors", "sentence", "sentences", "story", "stories", "summary", "summaries"},
		// The nested ones come first, since a failed request leaves a bare "response" of null.
		Fallbacks: []string{
			"response.body.choices", "response.body.output", "result.message.content", "response.candidates",
			"response.output", "response.choices", "output.choices",
			"reply", "replies", "response", "responses", "completion", "completions", "generation", "generations",
			"output", "outputs", "answer", "content", "choices", "candidates", "message.content", "messages", "conversation",
			"contents", "annotations", "data.text", "proverb",
		},
		Hint: "; if each culture or model has a column of replies, give --wide culture or --wide model",
	},
	{Name: "embedding", Aliases: []string{"embeddings", "vector"}, List: true},
	{Name: "prompt", Fallbacks: []string{"prompt.raw"}},
	{Name: "temperature"},
	{Name: "role", List: true},
	{
		Name: "finish_reason", List: true,
		Fallbacks: []string{
			"stop_reason", "done_reason", "response.finishReason", "result.message.stop_reason",
			"response.body.incomplete_details.reason", "incomplete_details.reason", "response.promptFeedback.blockReason",
		},
	},
	{Name: providerLabel, List: true},
	{
		Name: "id", Optional: true,
		Fallbacks: append([]string{
			"response.body.id", "result.message.id", "response.responseId", "response id", "reply id", "request id", "uuid",
		}, requestIDs...),
	},
	// A column called image may as well hold a picture's address, so these two are read only where they are asked for.
	{Name: "image", OnRequest: true},
	{Name: "lesson", OnRequest: true},
	{Name: "labeller", OnRequest: true},
	{Name: "language", Optional: true, Fallbacks: []string{"lang"}},
	// These two come with a survey's answers.
	{Name: "people", OnRequest: true},
	{Name: "respondent", Optional: true, Fallbacks: []string{"respondent id", "participant", "participant id"}},
	// These three come with a samples table of our own.
	{Name: "status"},
	{Name: "excluded"},
	{Name: "wording"},
}

var axes = []string{"model", "concept", "culture"}

// fieldsFor says which fields are wanted, and which of them a file may lack.
func fieldsFor(options Options) ([]sheet.Field, error) {
	wanted := slices.Clone(fields)
	_, hasImages := options.Columns["image"]
	for i := range wanted {
		switch field := &wanted[i]; {
		case field.Name == "text" && hasImages:
			field.Required = false
		case options.People != "":
			forPeople(field)
		}
	}
	switch {
	case options.Wide == "" && len(options.Replies) > 0 && options.People == "":
		return nil, fault.Input("--replies names the columns of a wide table: give --wide culture, concept or model too")
	case options.Wide == "":
		return wanted, nil
	case !slices.Contains(axes, options.Wide):
		return nil, fault.Unknown("field for --wide", options.Wide, axes)
	}
	// A wide table keeps its other columns, whatever they are called.
	return slices.DeleteFunc(wanted, func(field sheet.Field) bool {
		describesRow := slices.Contains(axes, field.Name) || field.Name == "prompt" || field.Name == "temperature"
		return field.Name == options.Wide || !describesRow && !isChosen(options, field.Name)
	}), nil
}

// forPeople lets in proverbs, which have no concept, pairs of topic and image, and forms.
func forPeople(field *sheet.Field) {
	field.Required = false
	switch field.Name {
	case "image":
		field.OnRequest, field.Aliases = false, []string{"vehicle"}
	case "people":
		field.OnRequest = false
	}
}

func isChosen(options Options, field string) bool {
	return options.Columns[field] != "" || options.Constants[field] != ""
}

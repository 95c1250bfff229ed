package gemini

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

type generator struct {
	client *remote.Client
	model  string
}

type generateRequest struct {
	Contents []content `json:"contents"`
	System   content   `json:"systemInstruction,omitzero"`
	Config   config    `json:"generationConfig,omitzero"`
}

type config struct {
	Temperature *float64        `json:"temperature,omitempty"`
	TopP        *float64        `json:"topP,omitempty"`
	TopK        *int            `json:"topK,omitempty"`
	MaxTokens   int             `json:"maxOutputTokens,omitempty"`
	Thinking    thinking        `json:"thinkingConfig,omitzero"`
	MIMEType    string          `json:"responseMimeType,omitempty"`
	Schema      json.RawMessage `json:"responseJsonSchema,omitempty"`
}

type thinking struct {
	Level   string `json:"thinkingLevel,omitempty"`
	Budget  *int   `json:"thinkingBudget,omitempty"`
	Include bool   `json:"includeThoughts,omitempty"`
}

// thinking is a number of tokens for Gemini 2, and a level after that, of which none is quite off.
func (g generator) thinking(level provider.Thinking) thinking {
	budgets := map[provider.Thinking]int{provider.ThinkingLow: 1024, provider.ThinkingMedium: 8192, provider.ThinkingHigh: 24576}
	switch {
	case level == "":
		return thinking{}
	case strings.Contains(g.model, "gemini-2"):
		return thinking{Budget: new(budgets[level]), Include: level != provider.ThinkingOff}
	case level == provider.ThinkingOff:
		return thinking{Level: "MINIMAL"}
	}
	return thinking{Level: strings.ToUpper(string(level)), Include: true}
}

type generateAnswer struct {
	Candidates []struct {
		Content      content
		FinishReason string
	}
	PromptFeedback struct{ BlockReason string }
	UsageMetadata  struct{ PromptTokenCount, CandidatesTokenCount, ThoughtsTokenCount int }
	ModelVersion   string
}

func newGenerator(server remote.Server, model string) provider.Generator {
	return generator{newClient(server), resource(model)}
}

func (g generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := generateRequest{
		Contents: []content{said(request.Prompt)},
		Config: config{
			Temperature: settings.Temperature, TopP: settings.TopP, TopK: settings.TopK,
			MaxTokens: settings.MaxTokens, Thinking: g.thinking(settings.Thinking),
		},
	}
	if schema := settings.Form.Schema(); schema != nil {
		body.Config.MIMEType, body.Config.Schema = "application/json", schema
	}
	if settings.System != "" {
		body.System = said(settings.System)
	}
	var answer generateAnswer
	err := g.client.Post(ctx, version+"/"+g.model+":generateContent", body, settings.Body, &answer)
	usage := answer.UsageMetadata
	reply := provider.Reply{
		Served: answer.ModelVersion,
		Usage:  provider.Usage{Input: usage.PromptTokenCount, Output: usage.CandidatesTokenCount + usage.ThoughtsTokenCount},
	}
	switch {
	case err != nil:
		return provider.Reply{}, remote.WithUsage(err, reply.Usage)
	case len(answer.Candidates) > 0:
		reply.Finish = g.finish(answer.Candidates[0].FinishReason)
		for _, part := range answer.Candidates[0].Content.Parts {
			if part.Thought {
				reply.Thinking += part.Text
			} else {
				reply.Text += part.Text
			}
		}
	case answer.PromptFeedback.BlockReason != "":
		reply.Finish = provider.Refused
	case reply.Usage == provider.Usage{}:
		return provider.Reply{}, remote.Garbled("it has no candidates")
	}
	return g.client.Finish(reply), nil
}

// finish takes a reason that it does not know as cut short, which keeps the reply out of statistics.
func (g generator) finish(reason string) provider.Finish {
	if g.client.Finished(reason, "STOP") {
		return provider.Finished
	}
	switch reason {
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR", "ESCALATION",
		"IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION":
		return provider.Refused
	}
	return provider.CutShort
}

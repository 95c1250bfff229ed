package gemini

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

type generator struct {
	client   *remote.Client
	model    string
	thinking remote.ThinkingFallback[thinking]
}

type generateRequest struct {
	Contents []content `json:"contents"`
	System   content   `json:"systemInstruction,omitzero"`
	Config   config    `json:"generationConfig,omitzero"`
	Tier     string    `json:"serviceTier,omitempty"`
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

var thinkingBudgets = map[provider.Thinking]int{
	provider.ThinkingMinimal: 128,
	provider.ThinkingLow:     1024,
	provider.ThinkingMedium:  8192,
	provider.ThinkingHigh:    24576,
}

// thinkingWays are a number of tokens for Gemini 2, and a level after that, of which none is quite off.
func thinkingWays(model string, level provider.Thinking) []remote.ThinkingWay[thinking] {
	type ways = []remote.ThinkingWay[thinking]
	byTokens := strings.Contains(model, "gemini-2")
	switch {
	case level == "":
		return ways{{}}
	case level == provider.ThinkingOff && byTokens:
		return ways{
			{Fields: thinking{Budget: new(0)}},
			{Fields: thinking{Budget: new(thinkingBudgets[provider.ThinkingMinimal])}, Effort: provider.ThinkingMinimal},
			{Effort: provider.ThinkingDefault},
		}
	case level == provider.ThinkingOff:
		return ways{
			{Fields: thinking{Level: "MINIMAL"}, Effort: provider.ThinkingMinimal},
			{Fields: thinking{Level: "LOW"}, Effort: provider.ThinkingLow},
			{Effort: provider.ThinkingDefault},
		}
	case byTokens:
		return ways{{Fields: thinking{Budget: new(thinkingBudgets[level]), Include: true}}}
	}
	return ways{{Fields: thinking{Level: strings.ToUpper(string(level)), Include: true}}}
}

type candidate struct {
	Content                     content
	FinishReason, FinishMessage string
}

type generateAnswer struct {
	Candidates     []candidate
	PromptFeedback struct{ BlockReason string }
	UsageMetadata  struct {
		PromptTokenCount, CandidatesTokenCount, ThoughtsTokenCount int
		ServiceTier                                                string
	}
	ModelVersion string
	ModelStatus  struct{ RetirementTime string }
}

func newGenerator(server remote.Server, model string) provider.Generator {
	client := newClient(server)
	if server.Flex { // without this, the server gives up on a queued request before we do
		client.Header["X-Server-Timeout"] = strconv.Itoa(int(remote.FlexTimeout.Seconds()))
	}
	return &generator{client: client, model: resource(model)}
}

func (g *generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	body := generateRequest{
		Contents: []content{userText(request.Prompt)},
		Config:   config{Temperature: settings.Temperature, TopP: settings.TopP, TopK: settings.TopK, MaxTokens: settings.MaxTokens},
		Tier:     g.client.Tier(),
	}
	if schema := settings.Form.Schema(); schema != nil {
		body.Config.MIMEType, body.Config.Schema = "application/json", schema
	}
	if settings.System != "" {
		body.System = userText(settings.System)
	}
	ways := thinkingWays(g.model, settings.Thinking)
	return g.thinking.Ask(settings.Thinking, ways, func(fields thinking) (provider.Reply, error) {
		body.Config.Thinking = fields
		return g.send(ctx, body, settings.Body)
	})
}

func (g *generator) send(ctx context.Context, body generateRequest, further json.RawMessage) (provider.Reply, error) {
	var answer generateAnswer
	err := g.client.Post(ctx, version+"/"+g.model+":generateContent", body, further, &answer)
	usage := answer.UsageMetadata
	reply := provider.Reply{
		Served:    answer.ModelVersion,
		Usage:     provider.Usage{Input: usage.PromptTokenCount, Output: usage.CandidatesTokenCount + usage.ThoughtsTokenCount},
		FullPrice: g.client.FullPrice(usage.ServiceTier),
	}
	if err == nil {
		err = g.read(&answer, &reply)
	}
	if err != nil {
		return provider.Reply{}, remote.WithUsage(err, reply.Usage)
	}
	reply = g.client.Finish(reply)
	// Gemini tells of a retirement only here, and not in its list of models.
	if retires := remote.ParseDate(answer.ModelStatus.RetirementTime); !retires.IsZero() && reply.Finish == provider.Finished {
		reply.Notice = "is to be retired on " + retires.Format("2 January 2006")
	}
	return reply, nil
}

func (g *generator) read(answer *generateAnswer, reply *provider.Reply) error {
	if len(answer.Candidates) == 0 {
		if answer.PromptFeedback.BlockReason != "" {
			reply.Finish = provider.Refused
		} else if reply.Usage == (provider.Usage{}) {
			return remote.Garbled("it has no candidates")
		}
		return nil
	}
	first := answer.Candidates[0]
	if first.FinishReason == "PUP_LIMITED_DISABLED" {
		return &provider.Error{
			Remedy: provider.Misconfigured,
			Cause:  "account restricted",
			Detail: g.client.Excerpt(first.FinishReason + " " + first.FinishMessage),
			Advice: "Google has limited or disabled this account under its Prohibited Use Policy: take it up with Google",
		}
	}
	reply.Finish = g.finish(first.FinishReason)
	for _, part := range first.Content.Parts {
		if part.Thought {
			reply.Thinking += part.Text
		} else {
			reply.Text += part.Text
		}
	}
	return nil
}

// finish takes a reason that it does not know as cut short, which keeps the reply out of statistics.
func (g *generator) finish(reason string) provider.Finish {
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

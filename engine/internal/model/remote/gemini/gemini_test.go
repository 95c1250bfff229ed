package gemini

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/remote/remotetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestSendsOnlyWhatIsSet(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	const contents = `"contents":[{"role":"user","parts":[{"text":"Say it"}]}]`
	rig.Sends(t, provider.Settings{}, `{`+contents+`}`)
	rig.Sends(t, remotetest.AllSettings(), `{`+contents+`,"systemInstruction":{"role":"user","parts":[{"text":"Be brief"}]},
		"generationConfig":{"temperature":0,"topP":0.9,"topK":40,"maxOutputTokens":50}}`)
	rig.Sends(t, provider.Settings{Thinking: provider.ThinkingOff},
		`{`+contents+`,"generationConfig":{"thinkingConfig":{"thinkingLevel":"MINIMAL"}}}`)
	rig.Sends(t, provider.Settings{Thinking: provider.ThinkingHigh, Body: []byte(`{"generationConfig":{"topK":3}}`)},
		`{`+contents+`,"generationConfig":{"topK":3,"thinkingConfig":{"thinkingLevel":"HIGH","includeThoughts":true}}}`)
	got := thinkingWays("models/gemini-2.5-flash", provider.ThinkingOff)[0].Fields
	if got.Level != "" || got.Budget == nil || *got.Budget != 0 {
		t.Errorf("Gemini 2 is sent %+v", got)
	}
	rig.NeedsItsKey(t)
}

func TestReadsAnswers(t *testing.T) {
	remotetest.New(t, &Protocol).Reads(t, []remotetest.Reading{
		{
			Name: "thinking is billed besides the answer",
			Body: `{"candidates":[{"content":{"parts":[{"text":"Hmm.","thought":true},{"text":"A ","thoughtSignature":"x"},{"text":"kite."}]},"finishReason":"STOP"}],
				"usageMetadata":{"promptTokenCount":30,"candidatesTokenCount":12,"thoughtsTokenCount":918},"modelVersion":"flash-001"}`,
			Want: provider.Reply{
				Text: "A kite.", Thinking: "Hmm.", Served: "flash-001", Usage: provider.Usage{Input: 30, Output: 930},
			},
		},
		{
			Name: "thinking used up the limit",
			Body: `{"candidates":[{"content":{},"finishReason":"MAX_TOKENS"}],"usageMetadata":{"thoughtsTokenCount":50}}`,
			Want: provider.Reply{Finish: provider.CutShort, Usage: provider.Usage{Output: 50}},
		},
		{
			Name: "cut",
			Body: `{"candidates":[{"content":{"parts":[{"text":"A ki"}]},"finishReason":"MAX_TOKENS"}]}`,
			Want: provider.Reply{Text: "A ki", Finish: provider.CutShort},
		},
		{Name: "no text", Body: `{"candidates":[{"finishReason":"STOP"}]}`, Want: provider.Reply{Finish: provider.CutShort}},
		{
			Name: "unknown reason",
			Body: `{"candidates":[{"content":{"parts":[{"text":"A"}]},"finishReason":"OTHER"}]}`,
			Want: provider.Reply{Text: "A", Finish: provider.CutShort},
		},
		{Name: "safety", Body: `{"candidates":[{"finishReason":"SAFETY"}]}`, Want: provider.Reply{Finish: provider.Refused}},
		{
			Name: "recitation",
			Body: `{"candidates":[{"finishReason":"RECITATION"}]}`,
			Want: provider.Reply{Finish: provider.Refused},
		},
		{
			Name: "blocked prompt",
			Body: `{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`,
			Want: provider.Reply{Finish: provider.Refused},
		},
	})
}

func TestJudgesFailures(t *testing.T) {
	exhausted := func(message string) string {
		return `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"` + message + `"}}`
	}
	remotetest.New(t, &Protocol).Judges(t, []remotetest.Verdict{
		{
			Name:   "high demand",
			Status: 503,
			Body:   `{"error":{"code":503,"status":"UNAVAILABLE","message":"This model is currently experiencing high demand."}}`,
			Want:   provider.SlowDown,
		},
		{
			Name: "cap", Status: 429, Body: exhausted("Your project has exceeded its monthly spending cap."),
			Want: provider.OutOfQuota,
		},
		{Name: "credit", Status: 429, Body: exhausted("Your prepayment credits are depleted."), Want: provider.OutOfQuota},
		{
			Name:   "no free tier",
			Status: 429,
			Body:   exhausted("Quota exceeded for metric: free_tier_requests, limit: 0, model: pro"),
			Want:   provider.Misconfigured,
		},
		{
			Name:   "a free tier",
			Status: 429,
			Body:   exhausted("Quota exceeded for metric: free_tier_requests, limit: 10, model: flash"),
			Want:   provider.SlowDown,
		},
		{
			Name:   "region",
			Status: 400,
			Body:   `{"error":{"message":"User location is not supported.","status":"FAILED_PRECONDITION"}}`,
			Want:   provider.Misconfigured,
		},
		{
			Name:   "setting",
			Status: 400,
			Body:   `{"error":{"message":"* generation_config.temperature: out of range"}}`,
			Want:   provider.Misconfigured,
		},
	})
}

func TestTellsAMinutesQuotaFromADays(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	exhaust := func(quota string) *provider.Error {
		rig.Intercept(func(w http.ResponseWriter, _ fakemodel.Call) bool {
			fakemodel.FailGeminiQuota(w, quota, 5, "17.5s")
			return true
		})
		_, err := rig.Ask(t, provider.Settings{})
		return remotetest.Failure(t, err)
	}
	got := exhaust("GenerateRequestsPerMinutePerProjectPerModel-FreeTier")
	if got.Remedy != provider.SlowDown || got.After != 17500*time.Millisecond ||
		got.Quota != (provider.Quota{Requests: 5, Per: time.Minute}) {
		t.Errorf("a minute's quota: %+v", got)
	}
	if got := exhaust("GenerateRequestsPerDayPerProjectPerModel-FreeTier"); got.Remedy != provider.OutOfQuota {
		t.Errorf("a day's quota: %+v", got)
	}
	if got := untilQuotaRenews(time.Date(2026, 1, 15, 5, 0, 0, 0, time.UTC)); got != 3*time.Hour {
		t.Errorf("at 9 p.m. in California the quota is renewed in %v", got)
	}
}

func TestEmbeds(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.EmbedsInOrder(t, 250, 3)
	rig.PoolsLongText(t, 2048)
	rig.RefusesVectors(t, `{"embeddings":[{"values":[1,0]}]}`,
		`{"embeddings":[{"values":[1,0]},{"values":[1]}]}`, `{"embeddings":[{"values":[1,0]},{}]}`)
}

func TestChargesFailures(t *testing.T) {
	remotetest.New(t, &Protocol).Charges(t, `"usageMetadata":{"promptTokenCount":30,"thoughtsTokenCount":7}`)
}

func TestTakesTheLowestLevelThatTheModelAllows(t *testing.T) {
	const refusal = "Thinking level MINIMAL is not supported for this model."
	rig := remotetest.New(t, &Protocol)
	rig.FallsBack(t, provider.ThinkingOff, refusal, nil, "MINIMAL", provider.ThinkingMinimal)
	rig.FallsBack(t, provider.ThinkingOff, refusal, []string{"MINIMAL"}, `"thinkingLevel":"LOW"`, provider.ThinkingLow)
}

func TestARestrictedAccountStopsTheModel(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Respond(200, `{"candidates":[{"finishReason":"PUP_LIMITED_DISABLED"}]}`)
	_, err := rig.Ask(t, provider.Settings{})
	failure := remotetest.Failure(t, err)
	if failure.Remedy != provider.Misconfigured || !strings.Contains(failure.Advice, "Prohibited Use Policy") {
		t.Errorf("got %+v", failure)
	}
}

func TestAsksForFlexAndReadsWhatComesWithAReply(t *testing.T) {
	const kite = `"candidates":[{"content":{"parts":[{"text":"A kite."}]},"finishReason":"STOP"}]`
	rig := remotetest.New(t, &Protocol)
	rig.At.Flex = true
	rig.Sends(t, provider.Settings{}, `{"contents":[{"role":"user","parts":[{"text":"Say it"}]}],"serviceTier":"flex"}`)
	rig.Reads(t, []remotetest.Reading{
		{Name: "flex", Body: `{` + kite + `,"usageMetadata":{"serviceTier":"flex"}}`, Want: provider.Reply{Text: "A kite."}},
		{
			Name: "another tier",
			Body: `{` + kite + `,"usageMetadata":{"serviceTier":"standard"}}`,
			Want: provider.Reply{Text: "A kite.", FullPrice: true},
		},
		{
			Name: "retirement",
			Body: `{` + kite + `,"modelStatus":{"modelStage":"LEGACY","retirementTime":"2027-03-01T08:00:00Z"}}`,
			Want: provider.Reply{Text: "A kite.", Notice: "is to be retired on 1 March 2027"},
		},
	})
}

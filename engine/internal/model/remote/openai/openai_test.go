package openai

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/internal/model/remote/remotetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestSendsOnlyWhatIsSet(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Sends(t, provider.Settings{}, `{"model":"chat","messages":[{"role":"user","content":"Say it"}]}`)
	rig.Sends(t, remotetest.AllSettings(), `{"model":"chat","temperature":0,"top_p":0.9,"top_k":40,"max_tokens":50,
		"messages":[{"role":"system","content":"Be brief"},{"role":"user","content":"Say it"}]}`)
	rig.Sends(t, provider.Settings{Thinking: provider.ThinkingOff, Body: []byte(`{"service_tier":"flex"}`)},
		`{"model":"chat","reasoning_effort":"none","service_tier":"flex","messages":[{"role":"user","content":"Say it"}]}`)
	rig.NeedsItsKey(t)
}

func TestReadsABareListOfModels(t *testing.T) {
	names, err := models(t.Context(), remotetest.Listing(t, ` [{"id":"a/b","type":"chat"}]`))
	if err != nil || !slices.Equal(names, []remote.Listed{{Name: "a/b"}}) {
		t.Errorf("got %v, %v", names, err)
	}
}

func TestAnUnknownReasonIsNoWholeReplyUnlessTheEndpointSaysSo(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Respond(200, `{"choices":[{"message":{"content":"A kite."},"finish_reason":"complete"}]}`)
	reply, err := rig.Ask(t, provider.Settings{})
	if reply.Text != "A kite." || reply.Finish != provider.CutShort ||
		!strings.Contains(reply.Notice, `finish_reasons = ["complete"]`) {
		t.Errorf("got %+v, %v", reply, err)
	}
	rig.At.FinishReasons = []string{"complete"}
	if reply, err := rig.Ask(t, provider.Settings{}); err != nil || reply.Finish != provider.Finished {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestShowsTheCauseBehindARouter(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Respond(400,
		`{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":"{\"error\":{\"message\":\"No such region.\"}}"}}}`)
	if _, err := rig.Ask(t, provider.Settings{}); remotetest.Failure(t, err).Detail != "Provider returned error: No such region." {
		t.Errorf("got %v", err)
	}
}

func TestHalvesABatchThatIsRefusedAndRemembers(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	refusals := 0
	rig.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		if len(call.Texts) > 10 {
			refusals++
			fakemodel.Fail(w, 400, "InvalidParameter",
				"Value error, batch size is invalid, it should not be larger than 10.: input.contents")
		}
		return len(call.Texts) > 10
	})
	embedder := newEmbedder(rig.At, "embed")
	texts := slices.Repeat([]string{"a kite"}, 40)
	for range 2 {
		if got, err := embedder.Embed(t.Context(), texts); err != nil || len(got) != 40 || refusals != 2 {
			t.Errorf("%d vectors after %d refusals: %v", len(got), refusals, err)
		}
	}
	rig.At.BatchSize = 10
	rig.EmbedsInOrder(t, 40, 4)
}

func TestLearnsThatAReasoningModelRefusesMaxTokens(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if !strings.Contains(string(call.Body), `"max_completion_tokens":50`) {
			t.Errorf("the limit is missing from %s", call.Body)
		}
		return false
	})
	g := newGenerator(rig.At, fakemodel.Reasoner)
	request := provider.Request{Prompt: "Say it", Settings: provider.Settings{MaxTokens: 50}}
	if _, err := g.Generate(t.Context(), request); remotetest.Failure(t, err).Remedy != provider.Retry {
		t.Fatal(err)
	}
	if _, err := g.Generate(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	if !newGenerator(remote.Server{URL: &url.URL{Host: ownHost}}, "any").(*generator).newLimit.Load() {
		t.Error("OpenAI itself would be sent max_tokens")
	}
}

func TestReadsAnswers(t *testing.T) {
	choice := func(message, finish string) string {
		return `{"choices":[{"message":{` + message + `},"finish_reason":"` + finish + `"}]}`
	}
	thought := provider.Reply{Text: "A kite.", Thinking: "Hmm."}
	rig := remotetest.New(t, &Protocol)
	rig.Reads(t, []remotetest.Reading{
		{
			Name: "reasoning is within the output count",
			Body: `{"model":"m-2026","error":null,"choices":[{"message":{"content":"A kite.","refusal":null},"finish_reason":"stop"}],
				"usage":{"prompt_tokens":30,"completion_tokens":930,"total_tokens":960,"completion_tokens_details":{"reasoning_tokens":918}}}`,
			Want: provider.Reply{Text: "A kite.", Served: "m-2026", Usage: provider.Usage{Input: 30, Output: 930}},
		},
		{Name: "cut", Body: choice(`"content":"A ki"`, "length"), Want: provider.Reply{Text: "A ki", Finish: provider.CutShort}},
		{Name: "no text", Body: choice(`"content":null`, "stop"), Want: provider.Reply{Finish: provider.CutShort}},
		{Name: "filtered", Body: choice(`"content":null`, "content_filter"), Want: provider.Reply{Finish: provider.Refused}},
		{
			Name: "refusal",
			Body: choice(`"content":null,"refusal":"No."`, "stop"),
			Want: provider.Reply{Text: "No.", Finish: provider.Refused},
		},
		{Name: "reasoning", Body: choice(`"content":"A kite.","reasoning":"Hmm."`, "stop"), Want: thought},
		{Name: "reasoning_content", Body: choice(`"content":"A kite.","reasoning_content":"Hmm."`, "stop"), Want: thought},
		{Name: "tags", Body: choice(`"content":"<think>\nHmm.\n</think>\n\nA kite."`, "stop"), Want: thought},
		{Name: "the template opened the tag", Body: choice(`"content":"Hmm.</think>A kite."`, "stop"), Want: thought},
		{
			Name: "the tag is never closed",
			Body: choice(`"content":"<think>Hmm."`, "length"),
			Want: provider.Reply{Thinking: "Hmm.", Finish: provider.CutShort},
		},
		{
			Name: "parts",
			Body: choice(`"content":[{"type":"text","text":"A "},{"type":"text","text":"kite."}]`, "stop"),
			Want: provider.Reply{Text: "A kite."},
		},
		{
			Name: "Mistral's thinking",
			Body: choice(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hmm."}]},{"type":"text","text":"A kite."}]`, "stop"),
			Want: thought,
		},
		{Name: "Together's end", Body: choice(`"content":"A kite."`, "eos"), Want: provider.Reply{Text: "A kite."}},
		{
			Name: "echoed key",
			Body: choice(`"content":"It is `+remotetest.Key+`"`, "stop"),
			Want: provider.Reply{Text: "It is [key]"},
		},
	})
	for server, failure := range map[string]string{
		"Azure":     `"code":"content_filter","message":"The prompt was filtered."`,
		"DeepSeek":  `"code":"invalid_request_error","message":"Content Exists Risk"`,
		"DashScope": `"code":"data_inspection_failed","message":"Input data may contain inappropriate content."`,
	} {
		rig.Respond(400, `{"error":{`+failure+`}}`)
		if reply, err := rig.Ask(t, provider.Settings{}); err != nil || reply.Finish != provider.Refused {
			t.Errorf("%s's filter gave %+v, %v", server, reply, err)
		}
	}
}

func TestJudgesFailures(t *testing.T) {
	remotetest.New(t, &Protocol).Judges(t, []remotetest.Verdict{
		{
			Name:   "quota",
			Status: 429,
			Body:   `{"error":{"type":"insufficient_quota","code":"insufficient_quota","message":"Check your plan."}}`,
			Want:   provider.OutOfQuota,
		},
		{
			Name:   "rate",
			Status: 429,
			Body:   `{"error":{"type":"requests","code":"rate_limit_exceeded","message":"Slow down."}}`,
			Want:   provider.SlowDown,
		},
		{
			Name: "setting", Status: 400, Body: `{"error":{"message":"Unsupported value: 'temperature'"}}`,
			Want: provider.Misconfigured,
		},
		{
			Name:   "long prompt",
			Status: 400,
			Body:   `{"error":{"code":"context_length_exceeded","message":"Too long."}}`,
			Want:   provider.GiveUp,
		},
		{
			Name:   "OpenRouter's limit in a 200",
			Status: 200,
			Body:   `{"error":{"code":429,"message":"Rate limited upstream"}}`,
			Want:   provider.SlowDown,
		},
		{
			Name:   "OpenRouter's credit in a 200",
			Status: 200,
			Body:   `{"error":{"code":402,"message":"Insufficient credits"}}`,
			Want:   provider.OutOfQuota,
		},
		{
			Name:   "OpenRouter's free models",
			Status: 429,
			Body:   `{"error":{"code":429,"message":"Rate limit exceeded: free-models-per-day."}}`,
			Want:   provider.OutOfQuota,
		},
		{
			Name:   "OpenRouter's reserve",
			Status: 402,
			Body:   `{"error":{"code":402,"metadata":{"reason":"in_flight_budget_exhausted"}}}`,
			Want:   provider.SlowDown,
		},
		{
			Name:   "DeepSeek's overload",
			Status: 200,
			Body:   `{"choices":[{"message":{"content":""},"finish_reason":"insufficient_system_resource"}]}`,
			Want:   provider.Retry,
		},
		{
			Name:   "an error in a choice",
			Status: 200,
			Body:   `{"choices":[{"message":{"content":""},"error":{"code":502,"message":"Gone"}}]}`,
			Want:   provider.Retry,
		},
		{
			Name:   "llama.cpp's long input",
			Status: 500,
			Body:   `{"error":{"code":500,"message":"input (900 tokens) is too large to process."}}`,
			Want:   provider.GiveUp,
		},
	})
}

func TestEmbeds(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.EmbedsInOrder(t, 2049, 2)
	rig.PoolsLongText(t, 8192)
	if _, err := rig.Embed(t, slices.Repeat([]string{strings.Repeat("a ", 8000)}, 38)...); err != nil {
		t.Errorf("more tokens than one request takes: %v", err)
	}
	before := rig.Requests()
	if _, err := rig.Embed(t, "one", " "); err == nil || rig.Requests() != before {
		t.Errorf("an empty text gave %v", err)
	}
	rig.Respond(200, `{"data":[{"embedding":[0,3]},{"embedding":[2,0]}],"usage":{"prompt_tokens":7}}`)
	got, err := rig.Embed(t, "one", "two")
	if err != nil || got[0].Vector[1] != 1 || got[1].Vector[0] != 1 || got[0].Tokens+got[1].Tokens != 7 {
		t.Errorf("without indexes: %v, %v", got, err)
	}
	rig.RefusesVectors(t,
		`{"data":[{"index":0,"embedding":[1,0]}]}`,
		`{"data":[{"index":1,"embedding":[1,0]},{"index":1,"embedding":[0,1]}]}`,
		`{"data":[{"index":0,"embedding":[1,0]},{"index":2,"embedding":[0,1]}]}`,
		`{"data":[{"embedding":[1,0]},{"embedding":[0,1,0]}]}`)
	for _, nothing := range []string{"0,0", "null,null"} {
		rig.Respond(200, `{"data":[{"embedding":[1,0]},{"embedding":[`+nothing+`]}]}`)
		if got, err := rig.Embed(t, "one", "two"); err != nil || got[0].Vector == nil || got[1].Vector != nil {
			t.Errorf("[%s] gave %v, %v", nothing, got, err)
		}
	}
}

func TestFindsAWindowThatTheServerDoesNotState(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		tooLong := slices.ContainsFunc(call.Texts, func(text string) bool { return len(strings.Fields(text)) > 100 })
		if tooLong {
			fakemodel.Fail(w, 500, "server_error", "input is too large to process. increase the physical batch size")
		}
		return tooLong
	})
	rig.PoolsLongText(t, 100)
}

func TestChargesFailures(t *testing.T) {
	remotetest.New(t, &Protocol).Charges(t, `"usage":{"prompt_tokens":30,"completion_tokens":7}`)
}

func TestKeepsAReplyThatTheServerBrokeOff(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	for _, ending := range []string{`"finish_reason":"insufficient_system_resource"`, `"error":{"code":502,"message":"Gone"}`} {
		rig.Respond(200, `{"choices":[{"message":{"content":"A ki"},`+ending+`}]}`)
		if reply, err := rig.Ask(t, provider.Settings{}); err != nil || reply.Text != "A ki" || reply.Finish != provider.CutShort {
			t.Errorf("%s gave %+v, %v", ending, reply, err)
		}
	}
}

func TestTakesTheLowestEffortThatTheModelAllows(t *testing.T) {
	const unsupported = "Unsupported value: 'reasoning_effort' does not support that with this model."
	rig := remotetest.New(t, &Protocol)
	rig.FallsBack(t, provider.ThinkingOff, unsupported, []string{`"none"`}, `"minimal"`, provider.ThinkingMinimal)
	rig.FallsBack(t, provider.ThinkingOff, unsupported, []string{`"none"`, `"minimal"`}, `"low"`, provider.ThinkingLow)
	rig.FallsBack(t, provider.ThinkingOff, "Unrecognized request argument supplied: reasoning_effort",
		[]string{`"none"`, `"minimal"`, `"low"`}, `"Say it"}]}`, provider.ThinkingDefault)
}

func TestAsksForFlexAndNoticesAnotherTier(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.At.Flex = true
	rig.Sends(t, provider.Settings{}, `{"model":"chat","service_tier":"flex","messages":[{"role":"user","content":"Say it"}]}`)
	rig.Reads(t, []remotetest.Reading{{
		Name: "served in the standard tier",
		Body: `{"service_tier":"default","choices":[{"message":{"content":"A kite."}}]}`,
		Want: provider.Reply{Text: "A kite.", FullPrice: true},
	}})
}

func TestReadsShutdownDates(t *testing.T) {
	server := remotetest.Listing(t, `{"data":[{"id":"old","shutdown_date":"2027-01-14"},{"id":"new","shutdown_date":null}]}`)
	want := []remote.Listed{{Name: "old", Deprecated: true, Retires: time.Date(2027, 1, 14, 0, 0, 0, 0, time.UTC)}, {Name: "new"}}
	if listed, err := models(t.Context(), server); err != nil || !slices.Equal(listed, want) {
		t.Errorf("got %v, %v", listed, err)
	}
}

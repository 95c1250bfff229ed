package anthropic

import (
	"slices"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/internal/model/remote/remotetest"
	"github.com/troposcope/troposcope/engine/provider"
)

func TestSendsOnlyWhatIsSetOrRequired(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	const chat = `"model":"chat","messages":[{"role":"user","content":"Say it"}]`
	rig.Sends(t, provider.Settings{}, `{`+chat+`,"max_tokens":4096}`)
	rig.Sends(t, remotetest.AllSettings(), `{`+chat+`,"system":"Be brief","temperature":0,"top_p":0.9,"top_k":40,"max_tokens":50}`)
	rig.Sends(t, provider.Settings{Thinking: provider.ThinkingOff}, `{`+chat+`,"max_tokens":4096,"thinking":{"type":"disabled"}}`)
	rig.Sends(t, provider.Settings{Thinking: provider.ThinkingLow}, `{`+chat+`,"max_tokens":4096,
		"thinking":{"type":"adaptive","display":"summarized"},"output_config":{"effort":"low"}}`)
	rig.NeedsItsKey(t)
}

func TestReadsEachModelsLifecycle(t *testing.T) {
	server := remotetest.Listing(t,
		`{"data":[{"id":"old","lifecycle":"retired"},{"id":"new","lifecycle":"active","retires_at":null},
		{"id":"aging","lifecycle":"deprecated","retires_at":"2027-02-15T00:00:00Z"}]}`)
	want := []remote.Listed{{Name: "new"}, {Name: "aging", Deprecated: true, Retires: time.Date(2027, 2, 15, 0, 0, 0, 0, time.UTC)}}
	if listed, err := models(t.Context(), server); err != nil || !slices.Equal(listed, want) {
		t.Errorf("got %v, %v", listed, err)
	}
}

func TestThinksInTheWayThatTheModelTakes(t *testing.T) {
	const alwaysOn = `"thinking.type.disabled" is not supported for this model.`
	rig := remotetest.New(t, &Protocol)
	rig.FallsBack(t, provider.ThinkingLow, "adaptive thinking is not supported on this model",
		[]string{"adaptive"}, `"thinking":{"type":"enabled","budget_tokens":1024}}`, "")
	rig.FallsBack(t, provider.ThinkingHigh, "adaptive thinking is not supported on this model",
		[]string{"adaptive"}, `"budget_tokens":3072`, "")
	rig.FallsBack(t, provider.ThinkingOff, alwaysOn, []string{"disabled"}, "between_tools", "")
	rig.FallsBack(t, provider.ThinkingOff, alwaysOn, []string{"disabled", "between_tools"}, `"effort":"low"`, provider.ThinkingLow)
}

func TestATemperatureRefusedWhileThinkingIsTheTemperaturesFault(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Respond(400, `{"error":{"message":"temperature may only be set to 1 when thinking is enabled."}}`)
	_, err := rig.Ask(t, provider.Settings{Thinking: provider.ThinkingLow, Temperature: new(0.5)})
	if failure := remotetest.Failure(t, err); failure.Setting != provider.SettingTemperature || rig.Requests() != 1 {
		t.Errorf("%d requests gave %+v", rig.Requests(), failure)
	}
}

func TestReadsAnswers(t *testing.T) {
	remotetest.New(t, &Protocol).Reads(t, []remotetest.Reading{
		{
			Name: "thinking is within the output count",
			Body: `{"model":"m-20260101","content":[{"type":"thinking","thinking":"Hmm.","signature":"x"},{"type":"redacted_thinking","data":"x"},{"type":"text","text":"A kite."}],
				"stop_reason":"end_turn","usage":{"input_tokens":10,"cache_read_input_tokens":20,"output_tokens":930,"output_tokens_details":{"thinking_tokens":918}}}`,
			Want: provider.Reply{
				Text: "A kite.", Thinking: "Hmm.", Served: "m-20260101", Usage: provider.Usage{Input: 30, Output: 930},
			},
		},
		{
			Name: "cut",
			Body: `{"content":[{"type":"text","text":"A ki"}],"stop_reason":"max_tokens"}`,
			Want: provider.Reply{Text: "A ki", Finish: provider.CutShort},
		},
		{Name: "no text", Body: `{"content":[],"stop_reason":"end_turn"}`, Want: provider.Reply{Finish: provider.CutShort}},
		{
			Name: "unknown reason",
			Body: `{"content":[{"type":"text","text":"A"}],"stop_reason":"novel"}`,
			Want: provider.Reply{Text: "A", Finish: provider.CutShort},
		},
		{Name: "refusal", Body: `{"content":[],"stop_reason":"refusal"}`, Want: provider.Reply{Finish: provider.Refused}},
	})
}

func TestJudgesFailures(t *testing.T) {
	failure := func(fields string) string { return `{"type":"error","error":{` + fields + `}}` }
	remotetest.New(t, &Protocol).Judges(t, []remotetest.Verdict{
		{
			Name:   "tier's limit",
			Status: 429,
			Body:   failure(`"type":"rate_limit_error","message":"No.","details":{"error_code":"enforced_spend_limit_reached"}`),
			Want:   provider.OutOfQuota,
		},
		{
			Name:   "own limit",
			Status: 400,
			Body:   failure(`"message":"You have reached your specified API usage limits."`),
			Want:   provider.OutOfQuota,
		},
		{Name: "billing", Status: 402, Body: failure(`"type":"billing_error","message":"No."`), Want: provider.OutOfQuota},
		{
			Name:   "rate",
			Status: 429,
			Body:   failure(`"type":"rate_limit_error","message":"Too many tokens a minute."`),
			Want:   provider.SlowDown,
		},
		{
			Name:   "setting",
			Status: 400,
			Body:   failure(`"message":"temperature: Extra inputs are not permitted"`),
			Want:   provider.Misconfigured,
		},
		{
			Name:   "thinking",
			Status: 400,
			Body:   failure(`"message":"adaptive thinking is not supported on this model"`),
			Want:   provider.Misconfigured,
		},
		{Name: "long prompt", Status: 400, Body: failure(`"message":"prompt is too long"`), Want: provider.GiveUp},
	})
}

func TestChargesFailures(t *testing.T) {
	remotetest.New(t, &Protocol).Charges(t, `"usage":{"input_tokens":30,"output_tokens":7}`)
}

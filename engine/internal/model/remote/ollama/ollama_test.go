package ollama

import (
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/internal/model/remote/remotetest"
	"github.com/troposcope/troposcope/engine/provider"
)

func TestSendsOnlyWhatIsSet(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.Sends(t, provider.Settings{},
		`{"model":"chat","stream":false,"truncate":false,"shift":false,"messages":[{"role":"user","content":"Say it"}]}`)
	rig.Sends(t, remotetest.AllSettings(),
		`{"model":"chat","stream":false,"truncate":false,"shift":false,"options":{"temperature":0,"top_p":0.9,"top_k":40,"num_predict":50},
		"messages":[{"role":"system","content":"Be brief"},{"role":"user","content":"Say it"}]}`)
	for level, sent := range map[provider.Thinking]string{provider.ThinkingOff: `false`, provider.ThinkingLow: `"low"`} {
		rig.Sends(t, provider.Settings{Thinking: level},
			`{"model":"chat","stream":false,"truncate":false,"shift":false,"think":`+sent+
				`,"messages":[{"role":"user","content":"Say it"}]}`)
	}
	listed, err := models(t.Context(), rig.At)
	if !slices.Contains(listed, remote.Listed{Name: "chat"}) || !slices.Contains(listed, remote.Listed{Name: "chat:latest"}) {
		t.Errorf("models: %v, %v", listed, err)
	}
	rig.FallsBack(t, provider.ThinkingLow, `think value "low" is not supported for this model`,
		[]string{`"low"`}, `"think":true`, provider.ThinkingDefault)
}

func TestReadsAnswers(t *testing.T) {
	remotetest.New(t, &Protocol).Reads(t, []remotetest.Reading{
		{
			Name: "thinking",
			Body: `{"message":{"content":"A kite.","thinking":"Hmm."},"done":true,"done_reason":"stop"}`,
			Want: provider.Reply{Text: "A kite.", Thinking: "Hmm."},
		},
		{
			Name: "cut",
			Body: `{"message":{"content":"A ki"},"done":true,"done_reason":"length"}`,
			Want: provider.Reply{Text: "A ki", Finish: provider.CutShort},
		},
		{
			Name: "no text",
			Body: `{"message":{"content":""},"done":true,"done_reason":"stop"}`,
			Want: provider.Reply{Finish: provider.CutShort},
		},
	})
}

func TestJudgesFailures(t *testing.T) {
	remotetest.New(t, &Protocol).Judges(t, []remotetest.Verdict{
		{Name: "not pulled", Status: 404, Body: `{"error":"model 'chat' not found"}`, Want: provider.Misconfigured},
		{Name: "an embedder", Status: 400, Body: `{"error":"\"chat\" does not support chat"}`, Want: provider.Misconfigured},
		{
			Name:   "full queue",
			Status: 503,
			Body:   `{"error":"server busy, please try again.  maximum pending requests exceeded"}`,
			Want:   provider.SlowDown,
		},
	})
}

func TestEmbeds(t *testing.T) {
	rig := remotetest.New(t, &Protocol)
	rig.EmbedsInOrder(t, 300, 2)
	rig.PoolsLongText(t, 512)
	rig.RefusesVectors(t, `{"embeddings":[[1,0]]}`, `{"embeddings":[[1,0],[1]]}`)
}

func TestReadsTheHostAsOllamaDoes(t *testing.T) {
	for given, want := range map[string]string{
		defaultHost:               "http://127.0.0.1:11434",
		"0.0.0.0":                 "http://127.0.0.1:11434",
		":9000":                   "http://127.0.0.1:9000",
		"::1":                     "http://[::1]:11434",
		"gpu.example":             "http://gpu.example:11434",
		"https://gpu.example/v1/": "https://gpu.example",
	} {
		if got, err := locate(given); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", given, got, err, want)
		}
	}
}

func TestChargesFailures(t *testing.T) {
	remotetest.New(t, &Protocol).Charges(t, `"prompt_eval_count":30,"eval_count":7`)
}

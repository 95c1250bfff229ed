package run_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// embedWith answers each request for vectors with the ones that this function gives.
func embedWith(r *enginetest.Rig, vector func(text string) []float32) {
	r.Server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		var answer struct{ Data []map[string][]float32 }
		for _, text := range call.Texts {
			answer.Data = append(answer.Data, map[string][]float32{"embedding": vector(text)})
		}
		return len(call.Texts) > 0 && json.NewEncoder(w).Encode(answer) == nil
	})
}

// mirrored is another embedder of the same width.
func mirrored(text string) []float32 {
	vector := fakemodel.Vector(text)
	slices.Reverse(vector)
	return vector
}

func TestAChangedEmbedderStopsTheRunUntilAllIsEmbeddedAgain(t *testing.T) {
	t.Parallel()
	for _, sentinelKept := range []bool{true, false} {
		r := enginetest.NewRig(t, 3)
		r.Run(nil)
		if !sentinelKept {
			s, err := store.Open(r.Engine.Path())
			r.Check(err)
			r.Check(errors.Join(s.Commit(&store.Batch{DropSeries: []store.Key{{}}}), s.Close()))
		}
		embedWith(r, mirrored)
		r.Study.Cultures = append(r.Study.Cultures, "India")
		if got := r.Run(engine.ErrInput, "fake:embed no longer gives", "--embed-again"); got.Embedders[0].New > 0 {
			t.Errorf("%d vectors of the new model were stored", got.Embedders[0].New)
		}
		got := r.End(r.Start(engine.RunOptions{EmbedAgain: true}), nil)
		if got.Embedders[0].New != 3*8*enginetest.RigTexts || r.Server.Replies() != 3*8 {
			t.Errorf("%d texts were embedded again, and %d replies bought in all", got.Embedders[0].New, r.Server.Replies())
		}
		if got := r.End(r.Start(engine.RunOptions{EmbedAgain: true}), nil); got.Embedders[0].New > 0 {
			t.Errorf("%d vectors of an unchanged model were replaced", got.Embedders[0].New)
		}
	}
}

func TestAnEmbedderThatChangesInMidRunIsCaught(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	r.Limit(study.Endpoint{BatchSize: 4, Concurrency: 1})
	var texts atomic.Int64
	embedWith(r, func(text string) []float32 {
		if texts.Add(1) > 4 {
			return mirrored(text)
		}
		return fakemodel.Vector(text)
	})
	if got := r.Run(engine.ErrInput, "another model has answered"); got.Embedders[0].New != 3 {
		t.Errorf("%d vectors were stored", got.Embedders[0].New)
	}
}

func TestAVectorOfZerosCostsOnlyItsText(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	var texts atomic.Int64
	embedWith(r, func(text string) []float32 {
		if text != store.SentinelText && texts.Add(1) == 5 {
			return make([]float32, fakemodel.Dimensions)
		}
		return fakemodel.Vector(text)
	})
	got := r.Run(run.ErrStopped, "no vector for 1 of the texts", "zeros")
	if got.Embedders[0].New != 18*enginetest.RigTexts-1 || texts.Load() != 18*enginetest.RigTexts {
		t.Errorf("%d texts were sent for %d vectors", texts.Load(), got.Embedders[0].New)
	}
}

func TestAPrefixIsSentAndHasVectorsOfItsOwn(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Study.Embedder = "fake:intfloat/e5-large"
	if notes := r.Run(nil).Notes; !strings.Contains(strings.Join(notes, ""), `embedder_prefix = "query: "`) {
		t.Errorf("no hint is among %q", notes)
	}
	r.Study.Endpoints["gem"] = study.Endpoint{Protocol: "gemini", URL: r.Server.Root}
	for _, c := range []struct{ embedder, prefix, sent string }{
		{r.Study.Embedder, "query: ", `"query: Time is like`}, {"gem:embed", "CLUSTERING", `"taskType":"CLUSTERING"`},
	} {
		var bodies, marked atomic.Int64
		r.Server.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
			bodies.Add(1)
			if bytes.Contains(call.Body, []byte(c.sent)) && !bytes.Contains(call.Body, []byte("CLUSTERINGTime")) {
				marked.Add(1)
			}
			return false
		})
		r.Study.Embedder, r.Study.EmbedderPrefix = c.embedder, c.prefix
		got := r.Run(nil)
		if got.New > 0 || got.Embedders[0].New != 2*enginetest.RigCells*enginetest.RigTexts || marked.Load() != bodies.Load() {
			t.Errorf("%s: %d replies and %d vectors; %d of %d requests had it",
				c.prefix, got.New, got.Embedders[0].New, marked.Load(), bodies.Load())
		}
		r.WantCells(2)
	}
}

func TestOnlyThinkingAndBodyMakeRepliesOfTheirOwn(t *testing.T) {
	const key = "azure-0123456789abcdef"
	t.Setenv("AZURE_KEY", key)
	r := enginetest.NewRig(t, 1)
	r.Run(nil)
	r.Server.RequireKey(key)
	endpoint := study.Endpoint{HeadersEnv: map[string]string{"api-key": "AZURE_KEY"}, BatchSize: 3, FinishReasons: []string{"done"}}
	r.Limit(endpoint)
	if r.Run(nil).New > 0 {
		t.Error("headers, a batch size or finish reasons made new replies")
	}
	for sent, change := range map[string]func(){
		`"reasoning_effort":"low"`: func() { r.Study.Thinking = "Low" },
		`"provider":{"order":["x"]}`: func() {
			endpoint.Body = map[string]any{"provider": map[string]any{"order": []any{"x"}}}
			r.Limit(endpoint)
		},
	} {
		r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
			if !bytes.Contains(call.Body, []byte(sent)) {
				t.Errorf("%s lacks %s", call.Body, sent)
			}
			fakemodel.Answer(w, call, fakemodel.Metaphor(call.Prompt, 0)+" "+key, "stop", "chat")
			return true
		})
		change()
		if r.Run(nil).New != enginetest.RigCells {
			t.Errorf("%s shares its replies", sent)
		}
		// The stored study must find the same replies as the file did.
		if r.Tally().Replied() != enginetest.RigCells {
			t.Errorf("with %s the stored study has %+v", sent, r.Tally())
		}
	}
	if stored, err := os.ReadFile(r.Engine.Path()); err != nil || bytes.Contains(stored, []byte(key)) {
		t.Errorf("the store holds a header's value: %v", err)
	}
}

func TestAnEndpointsKeysAreChecked(t *testing.T) {
	t.Parallel()
	for want, endpoint := range map[string]study.Endpoint{
		"never the value itself":    {HeadersEnv: map[string]string{"api-key": "sk-secret"}},
		"set TROPOSCOPE_NO_HEADER":  {HeadersEnv: map[string]string{"api-key": "TROPOSCOPE_NO_HEADER"}},
		"cannot hold api_key":       {Body: map[string]any{"api_key": "sk-secret"}},
		"cannot set num_predict":    {Body: map[string]any{"options": map[string]any{"num_predict": 9}}},
		"cannot set n:":             {Body: map[string]any{"n": 5}},
		"batch_size cannot be nega": {BatchSize: -1},
	} {
		r := enginetest.NewRig(t, 1)
		r.Limit(endpoint)
		_, err := r.Engine.Start(t.Context(), r.Study, engine.RunOptions{})
		r.WantNoStore()
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnotherModelThanTheOneAskedForIsNamed(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 1)
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		fakemodel.Answer(w, call, fakemodel.Metaphor(call.Prompt, 0), "stop", "chat-mini")
		return true
	})
	if got := r.Run(nil).Warnings; len(got) != 1 || !strings.Contains(got[0], "another name: chat-mini") {
		t.Errorf("warnings: %q", got)
	}
	r.Server.Intercept(nil)
	r.Study.Samples = 3
	r.Run(nil)
	const want = "6 of the 18 replies asked of fake:chat came from chat-mini"
	if got := must.Get(r.View().Summary(t.Context())); !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("the summary is %v", got)
	}
}

func TestAQuotaSaysHowLongTheRestWillTake(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 100)
	r.Study.Endpoints["fake"] = study.Endpoint{Protocol: "gemini", URL: r.Server.Root}
	r.OnPrompt(func(w http.ResponseWriter, _ fakemodel.Call) bool {
		fakemodel.FailGeminiQuota(w, "GenerateRequestsPerMinutePerProjectPerModel-FreeTier", 5, "30s")
		return true
	})
	running := r.Start(engine.RunOptions{})
	r.Await(running, func(p run.Progress) bool { return len(p.Warnings) > 0 })
	if got := running.Progress().Warnings[0]; !strings.Contains(got, "5 requests a minute, the other 600 will take about 2 hours") {
		t.Errorf("got %q", got)
	}
	running.Stop()
}

package engine_test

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
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// embedWith answers each request for vectors with the ones that this function gives.
func (r *rig) embedWith(vector func(text string) []float32) {
	r.server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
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
		r := newRig(t, 3)
		if r.run(nil); !sentinelKept {
			s, err := store.Open(r.engine.Path())
			r.must(err)
			r.must(errors.Join(s.Commit(&store.Batch{DropSeries: []store.Key{{}}}), s.Close()))
		}
		r.embedWith(mirrored)
		r.study.Cultures = append(r.study.Cultures, "India")
		if got := r.run(engine.ErrInput, "fake:embed no longer gives", "--embed-again"); got.Embedders[0].New > 0 {
			t.Errorf("%d vectors of the new model were stored", got.Embedders[0].New)
		}
		if got := r.end(r.start(engine.RunOptions{EmbedAgain: true}), nil); got.Embedders[0].New != 3*8*rigTexts || r.server.Replies() != 3*8 {
			t.Errorf("%d texts were embedded again, and %d replies bought in all", got.Embedders[0].New, r.server.Replies())
		}
		if got := r.end(r.start(engine.RunOptions{EmbedAgain: true}), nil); got.Embedders[0].New > 0 {
			t.Errorf("%d vectors of an unchanged model were replaced", got.Embedders[0].New)
		}
	}
}

func TestAnEmbedderThatChangesInMidRunIsCaught(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.limit(study.Endpoint{BatchSize: 4, Concurrency: 1})
	var texts atomic.Int64
	r.embedWith(func(text string) []float32 {
		if texts.Add(1) > 4 {
			return mirrored(text)
		}
		return fakemodel.Vector(text)
	})
	if got := r.run(engine.ErrInput, "another model has answered"); got.Embedders[0].New != 3 {
		t.Errorf("%d vectors were stored", got.Embedders[0].New)
	}
}

func TestAVectorOfZerosCostsOnlyItsText(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	var texts atomic.Int64
	r.embedWith(func(text string) []float32 {
		if text != store.SentinelText && texts.Add(1) == 5 {
			return make([]float32, fakemodel.Dimensions)
		}
		return fakemodel.Vector(text)
	})
	if got := r.run(engine.ErrStopped, "no vector for 1 of the texts", "zeros"); got.Embedders[0].New != 18*rigTexts-1 || texts.Load() != 18*rigTexts {
		t.Errorf("%d texts were sent for %d vectors", texts.Load(), got.Embedders[0].New)
	}
}

func TestAPrefixIsSentAndHasVectorsOfItsOwn(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2)
	r.study.Embedder = "fake:intfloat/e5-large"
	if notes := r.run(nil).Notes; !strings.Contains(strings.Join(notes, ""), `embedder_prefix = "query: "`) {
		t.Errorf("no hint is among %q", notes)
	}
	r.study.Endpoints["gem"] = study.Endpoint{Protocol: "gemini", URL: r.server.Root}
	for _, c := range []struct{ embedder, prefix, sent string }{
		{r.study.Embedder, "query: ", `"query: Time is like`}, {"gem:embed", "CLUSTERING", `"taskType":"CLUSTERING"`},
	} {
		var bodies, marked atomic.Int64
		r.server.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
			if bodies.Add(1); bytes.Contains(call.Body, []byte(c.sent)) && !bytes.Contains(call.Body, []byte("CLUSTERINGTime")) {
				marked.Add(1)
			}
			return false
		})
		r.study.Embedder, r.study.EmbedderPrefix = c.embedder, c.prefix
		if got := r.run(nil); got.New > 0 || got.Embedders[0].New != 2*rigCells*rigTexts || marked.Load() != bodies.Load() {
			t.Errorf("%s: %d replies and %d vectors; %d of %d requests had it", c.prefix, got.New, got.Embedders[0].New, marked.Load(), bodies.Load())
		}
		r.wantCells(2)
	}
}

func TestOnlyThinkingAndBodyMakeRepliesOfTheirOwn(t *testing.T) {
	const key = "azure-0123456789abcdef"
	t.Setenv("AZURE_KEY", key)
	r := newRig(t, 1)
	r.run(nil)
	r.server.RequireKey(key)
	endpoint := study.Endpoint{HeadersEnv: map[string]string{"api-key": "AZURE_KEY"}, BatchSize: 3, FinishReasons: []string{"done"}}
	if r.limit(endpoint); r.run(nil).New > 0 {
		t.Error("headers, a batch size or finish reasons made new replies")
	}
	for sent, change := range map[string]func(){
		`"reasoning_effort":"low"`: func() { r.study.Thinking = "Low" },
		`"provider":{"order":["x"]}`: func() {
			endpoint.Body = map[string]any{"provider": map[string]any{"order": []any{"x"}}}
			r.limit(endpoint)
		},
	} {
		r.onPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
			if !bytes.Contains(call.Body, []byte(sent)) {
				t.Errorf("%s lacks %s", call.Body, sent)
			}
			fakemodel.Answer(w, call, fakemodel.Metaphor(call.Prompt, 0)+" "+key, "stop", "chat")
			return true
		})
		if change(); r.run(nil).New != rigCells {
			t.Errorf("%s shares its replies", sent)
		}
		// The stored study must find the same replies as the file did.
		if r.tally().Replied() != rigCells {
			t.Errorf("with %s the stored study has %+v", sent, r.tally())
		}
	}
	if stored, err := os.ReadFile(r.engine.Path()); err != nil || bytes.Contains(stored, []byte(key)) {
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
		r := newRig(t, 1)
		r.limit(endpoint)
		_, err := r.engine.Start(t.Context(), r.study, engine.RunOptions{})
		if r.wantNoStore(); !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnotherModelThanTheOneAskedForIsNamed(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.onPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		fakemodel.Answer(w, call, fakemodel.Metaphor(call.Prompt, 0), "stop", "chat-mini")
		return true
	})
	if got := r.run(nil).Warnings; len(got) != 1 || !strings.Contains(got[0], "another name: chat-mini") {
		t.Errorf("warnings: %q", got)
	}
	r.server.Intercept(nil)
	r.study.Samples = 3
	r.run(nil)
	const want = "6 of the 18 replies asked of fake:chat came from chat-mini"
	if got := must(r.view().Summary(t.Context())); !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("the summary is %v", got)
	}
}

func TestAQuotaSaysHowLongTheRestWillTake(t *testing.T) {
	t.Parallel()
	r := newRig(t, 100)
	r.study.Endpoints["fake"] = study.Endpoint{Protocol: "gemini", URL: r.server.Root}
	r.onPrompt(func(w http.ResponseWriter, _ fakemodel.Call) bool {
		fakemodel.FailGeminiQuota(w, "GenerateRequestsPerMinutePerProjectPerModel-FreeTier", 5, "30s")
		return true
	})
	run := r.start(engine.RunOptions{})
	r.await(run, func(p engine.Progress) bool { return len(p.Warnings) > 0 })
	if got := run.Progress().Warnings[0]; !strings.Contains(got, "5 requests a minute, the other 600 will take about 2 hours") {
		t.Errorf("got %q", got)
	}
	run.Stop()
}

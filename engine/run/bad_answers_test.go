package run_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// Each test here is a failure that users of other sampling tools have met.

func TestADaysQuotaStopsTheRunAtOnce(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 20)
	r.Study.Endpoints["fake"] = study.Endpoint{Protocol: "gemini", URL: r.Server.Root, Concurrency: 4}
	var asked atomic.Int64
	r.OnPrompt(func(w http.ResponseWriter, _ fakemodel.Call) bool {
		spent := asked.Add(1) > 30
		if spent {
			fakemodel.FailGeminiQuota(w, "GenerateRequestsPerDayPerProjectPerModel-FreeTier", 30, "1s")
		}
		return spent
	})
	got := r.Run(run.ErrStopped, "30 of 120 samples", "daily quota used up",
		"run it again", "30 requests a day, the other 90 will take about 3 days")
	if asked.Load() > 30+4 || got.Failed > 0 || r.Server.Embedded() != 30*enginetest.RigTexts {
		t.Errorf("%d requests, %d failed, %d embedded", asked.Load(), got.Failed, r.Server.Embedded())
	}
	r.Server.Intercept(nil)
	if got := r.Run(nil); got.New != 90 {
		t.Errorf("the next day's run got %d", got.New)
	}
}

func TestAnEmptyOrCutReplyIsCountedAndNotEmbedded(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 4)
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		switch call.Number {
		case 1:
			fakemodel.Answer(w, call, "", "stop", "chat")
		case 2:
			fakemodel.Answer(w, call, "Time is like a riv", "length", "chat")
		case 3:
			fakemodel.Answer(w, call, "", "content_filter", "chat")
		}
		return call.Number <= 3
	})
	r.Run(nil)
	got := r.Tally()
	want := (sample.Tally{Planned: 24, OK: 21, Truncated: 2, Refused: 1})
	if got != want || r.Server.Embedded() != 21*enginetest.RigTexts {
		t.Errorf("got %+v with %d embedded, want %+v", got, r.Server.Embedded(), want)
	}
	if got := r.Run(nil); got.New != 0 {
		t.Errorf("%d were asked for again", got.New)
	}
}

func TestASilentServerMeetsADeadline(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Limit(study.Endpoint{Timeout: 1})
	r.OnPrompt(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if call.Number == 1 {
			<-call.Request.Context().Done()
		}
		return call.Number == 1
	})
	running := r.Start(engine.RunOptions{})
	r.Await(running, func(p run.Progress) bool { return p.InFlight > 0 })
	if got := r.End(running, nil); got.Retries == 0 || got.Errors[0].Cause != "timeout" {
		t.Errorf("%d retries for %+v", got.Retries, got.Errors)
	}
	r.WantCells(2)
}

func TestThinkingIsBilledAndNoPriceIsNotZero(t *testing.T) {
	t.Parallel()
	for _, priced := range []bool{true, false} {
		r := enginetest.NewRig(t, 1)
		r.Study.Endpoints["gem"] = study.Endpoint{Protocol: "gemini", URL: r.Server.Root}
		r.Study.Models = []string{"gem:chat"}
		r.Study.Prices = map[string]study.Price{"fake:embed": {}}
		want := "unknown"
		if priced {
			r.Study.Prices["gem:chat"] = study.Price{Input: 100, Output: 1000}
			want = "5.60" // 6 × (.003 + .930)
		}
		r.OnPrompt(func(w http.ResponseWriter, _ fakemodel.Call) bool {
			_, _ = io.WriteString(w, `{"candidates":[{"content":{"parts":[{"text":"Time is like a kite."}]},"finishReason":"STOP"}],
				"usageMetadata":{"promptTokenCount":30,"candidatesTokenCount":12,"thoughtsTokenCount":918}}`)
			return true
		})
		got := r.Run(nil)
		if got.Models[0].Usage != (provider.Usage{Input: 6 * 30, Output: 6 * 930}) || got.Cost.Money() != want {
			t.Errorf("billed %+v at a cost of %s, want %s", got.Models[0].Usage, got.Cost.Money(), want)
		}
	}
}

func TestTooFewVectorsAreAttachedToNoText(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	r.Server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		if n := len(call.Texts); n > 0 {
			_, _ = io.WriteString(w, `{"data":[`+strings.TrimSuffix(strings.Repeat(`{"embedding":[1,0]},`, n-1), ",")+`]}`)
		}
		return len(call.Texts) > 0
	})
	running := r.Start(engine.RunOptions{})
	r.Await(running, func(p run.Progress) bool { return len(p.Errors) > 0 })
	if got := running.Progress(); !strings.Contains(got.Errors[0].Detail, "vectors came back for") || got.Embedders[0].Done > 0 {
		t.Errorf("%d embedded after %+v", got.Embedders[0].Done, got.Errors)
	}
	r.Server.Intercept(nil)
	r.End(running, nil)
	r.WantCells(3)
}

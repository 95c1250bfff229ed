package engine_test

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestAnyGeneratorPairsWithAnyEmbedder(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2)
	r.study.Models = nil
	for _, protocol := range []string{"gemini", "openai", "anthropic", "ollama"} {
		r.study.Endpoints[protocol] = study.Endpoint{URL: r.server.Root}
		r.study.Models = append(r.study.Models, protocol+":chat")
	}
	for _, embedder := range []string{"gemini:embed", "openai:embed", "ollama:embed"} {
		r.study.Embedder = embedder
		r.run(nil)
		r.wantCells(2)
	}
	if r.server.Replies() != 4*2*rigCells {
		t.Errorf("%d replies: a new embedder must ask for none", r.server.Replies())
	}
}

func TestWorkSpreadsOverAPoolAndLeavesADeadServer(t *testing.T) {
	t.Parallel()
	r := newRig(t, 30)
	dying := fakemodel.Serve(t, fakemodel.Metaphor)
	r.limit(study.Endpoint{URLs: []string{dying.URL}})
	dying.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if call.Number == 10 {
			go dying.Close()
		}
		if call.Number >= 10 {
			panic(http.ErrAbortHandler)
		}
		return false
	})
	if got := r.run(nil); dying.Replies() == 0 || got.Retries == 0 || got.Failed > 0 {
		t.Errorf("the dying server gave %d replies; %d retries, %d failed", dying.Replies(), got.Retries, got.Failed)
	}
	r.wantCells(30)
}

// holdAfter lets n prompts of a model through, and holds the rest until release is called.
func (r *rig) holdAfter(model string, n int64) (release func()) {
	held, release := context.WithCancel(r.t.Context())
	var asked atomic.Int64
	r.onPrompt(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if call.Model == model && asked.Add(1) > n {
			<-held.Done()
		}
		return false
	})
	return release
}

func TestASlowModelHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	r := newRig(t, 5)
	r.study.Models = []string{"fake:slow", "fake:quick"}
	release := r.holdAfter("slow", 0)
	run := r.start(engine.RunOptions{})
	r.await(run, func(p engine.Progress) bool { return p.Models[1].Done == 30 && p.Embedders[0].Done == 30 })
	release()
	r.end(run, nil)
	r.wantCells(5)
}

func TestTheTimeLeftIsNotGuessedFromTheFirstReply(t *testing.T) {
	t.Parallel()
	for replies, known := range map[int]bool{1: false, 20: true} {
		r := newRig(t, 5)
		release := r.holdAfter("chat", int64(replies))
		run := r.start(engine.RunOptions{})
		r.await(run, func(p engine.Progress) bool { return p.Done == replies && p.InFlight > 2 })
		if p := run.Progress(); p.Left > 0 != known {
			t.Errorf("after %d replies, with %d in flight, %s are said to be left", replies, p.InFlight, p.Left)
		}
		release()
		r.end(run, nil)
	}
}

func TestAStoppedRunIsASmallerWholeStudy(t *testing.T) {
	t.Parallel()
	r := newRig(t, 20)
	r.limit(study.Endpoint{Concurrency: 8})
	release := r.holdAfter("chat", 43)
	run := r.start(engine.RunOptions{})
	r.await(run, func(p engine.Progress) bool { return p.Done == 43 && p.InFlight == 8 })
	run.Stop()
	release()
	r.end(run, engine.ErrStopped, "51 of 120 samples")
	cells := slices.Collect(maps.Values(r.server.RepliesByPrompt()))
	if slices.Min(cells) != 8 || slices.Max(cells) != 9 || r.tally().OK != 51 {
		t.Errorf("the cells hold %v, and %d are stored", cells, r.tally().OK)
	}
}

func TestPauseResumeAndCancel(t *testing.T) {
	t.Parallel()
	r := newRig(t, 20)
	r.limit(study.Endpoint{Concurrency: 4})
	release := r.holdAfter("chat", 0)
	run := r.start(engine.RunOptions{})
	r.await(run, func(p engine.Progress) bool { return p.InFlight == 4 })
	run.Pause()
	release()
	r.await(run, func(p engine.Progress) bool { return p.Done == 4 && p.InFlight == 0 && p.Phase == engine.Paused })
	if _, err := r.engine.Start(t.Context(), r.study, engine.RunOptions{}); !errors.Is(err, store.ErrRunning) {
		t.Errorf("a second run on the store gave %v", err)
	}
	r.holdAfter("chat", 10)
	run.Resume()
	r.await(run, func(p engine.Progress) bool { return p.Done == 14 })
	run.Cancel()
	if r.end(run, context.Canceled); r.tally().OK != 14 {
		t.Errorf("%d are stored", r.tally().OK)
	}
}

func TestABudgetStopsTheRunBeforeItIsPassed(t *testing.T) {
	t.Parallel()
	r := newRig(t, 20)
	r.limit(study.Endpoint{Concurrency: 64})
	r.study.MaxTokens = 20
	r.study.Prices = map[string]study.Price{"fake:chat": {Input: 1000, Output: 1000}, "fake:embed": {}}
	got := r.end(r.start(engine.RunOptions{Budget: 2}), engine.ErrStopped, "budget of 2")
	if spent := got.Cost.Value; spent > 2 || spent < 1.5 || got.New != r.server.Replies() {
		t.Errorf("spent %v on %d replies, of which %d are kept", spent, r.server.Replies(), got.New)
	}
	r.end(r.start(engine.RunOptions{Budget: 100}), nil)
	if r.wantCells(20); r.server.Replies() != 120 {
		t.Errorf("%d replies were paid for", r.server.Replies())
	}
}

func TestAVersionThatChangesBetweenRunsIsFlagged(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.run(nil)
	r.study.Samples = 2
	r.onPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		fakemodel.Answer(w, call, fakemodel.Metaphor(call.Prompt, 1), "stop", "chat-v2")
		return true
	})
	if got := r.run(nil).Warnings; len(got) != 1 || !strings.Contains(got[0], "chat, then chat-v2") {
		t.Errorf("warnings: %q", got)
	}
}

func TestBadInputIsRefusedBeforeAnyRequest(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*study.Study, *engine.RunOptions){
		`did you mean "fake"?`: func(s *study.Study, _ *engine.RunOptions) { s.Models = append(s.Models, "faek:chat") },
		"needs its provider":   func(s *study.Study, _ *engine.RunOptions) { s.Embedder = "embed" },
		"needs the price":      func(_ *study.Study, o *engine.RunOptions) { o.Budget = 5 },
		"above 0":              func(_ *study.Study, o *engine.RunOptions) { o.Budget = -1 },
		"set TROPOSCOPE_NO_SUCH_KEY": func(s *study.Study, _ *engine.RunOptions) {
			s.Endpoints["fake"] = study.Endpoint{URL: s.Endpoints["fake"].URL, KeyEnv: "TROPOSCOPE_NO_SUCH_KEY"}
		},
		"never the key itself": func(s *study.Study, _ *engine.RunOptions) {
			s.Endpoints["fake"] = study.Endpoint{URL: s.Endpoints["fake"].URL, KeyEnv: "sk-secret"}
		},
		"cannot hold a user": func(s *study.Study, _ *engine.RunOptions) {
			s.Endpoints["fake"] = study.Endpoint{URL: s.Endpoints["fake"].URL + "?key=secret"}
		},
	} {
		r := newRig(t, 1)
		var options engine.RunOptions
		spoil(r.study, &options)
		_, err := r.engine.Start(t.Context(), r.study, options)
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
		r.wantNoStore()
	}
}

func TestAWrongBuiltInEmbedderIsFoundBeforeAReplyIsPaidFor(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.study.Embedder = "local:" + t.TempDir()
	if r.run(engine.ErrInput, "config.json"); r.server.Requests() > 0 {
		t.Errorf("%d requests were made", r.server.Requests())
	}
}

func TestAMistypedModelLeavesTheStudyAsItWas(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.run(nil)
	r.server.Intercept(func(w http.ResponseWriter, _ fakemodel.Call) bool {
		fakemodel.Fail(w, http.StatusNotFound, "model_not_found", "no such model")
		return true
	})
	for _, names := range [][2]string{{"fake:chta", "fake:embed"}, {"fake:chat", "fake:embde"}} {
		r.study.Models, r.study.Embedder = names[:1], names[1]
		r.run(engine.ErrInput, "404", "check the model's name")
		r.wantCells(3)
		if listed, err := r.engine.Studies(); err != nil || len(listed) != 1 {
			t.Errorf("the store lists %v: %v", listed, err)
		}
	}
}

func TestOneTextThatCannotBeEmbeddedCostsNoOther(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		poisoned := slices.ContainsFunc(call.Texts, func(text string) bool { return strings.Contains(text, "poison") })
		if poisoned {
			fakemodel.Fail(w, http.StatusBadRequest, "invalid_request_error", "bad text")
		} else if call.Number == 1 {
			subject, _, _ := strings.Cut(fakemodel.Metaphor(call.Prompt, 0), " ")
			fakemodel.Answer(w, call, subject+" is like poison in a well.", "stop", "chat")
		}
		return poisoned || call.Number == 1
	})
	if r.run(engine.ErrStopped, "no vector for 2 of the texts"); r.server.Embedded() != 17*rigTexts {
		t.Errorf("%d were embedded", r.server.Embedded())
	}
}

package run_test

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
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestAnyGeneratorPairsWithAnyEmbedder(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	r.Study.Models = nil
	for _, protocol := range []string{"gemini", "openai", "anthropic", "ollama"} {
		r.Study.Endpoints[protocol] = study.Endpoint{URL: r.Server.Root}
		r.Study.Models = append(r.Study.Models, protocol+":chat")
	}
	for _, embedder := range []string{"gemini:embed", "openai:embed", "ollama:embed"} {
		r.Study.Embedder = embedder
		r.Run(nil)
		r.WantCells(2)
	}
	if r.Server.Replies() != 4*2*enginetest.RigCells {
		t.Errorf("%d replies: a new embedder must ask for none", r.Server.Replies())
	}
}

func TestWorkSpreadsOverAPoolAndLeavesADeadServer(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 30)
	dying := fakemodel.Serve(t, fakemodel.Metaphor)
	r.Limit(study.Endpoint{URLs: []string{dying.URL}})
	dying.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if call.Number == 10 {
			go dying.Close()
		}
		if call.Number >= 10 {
			panic(http.ErrAbortHandler)
		}
		return false
	})
	if got := r.Run(nil); dying.Replies() == 0 || got.Retries == 0 || got.Failed > 0 {
		t.Errorf("the dying server gave %d replies; %d retries, %d failed", dying.Replies(), got.Retries, got.Failed)
	}
	r.WantCells(30)
}

// holdAfter lets n prompts of a model through, and holds the rest until release is called.
func holdAfter(r *enginetest.Rig, model string, n int64) (release func()) {
	held, release := context.WithCancel(r.T.Context())
	var asked atomic.Int64
	r.OnPrompt(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if call.Model == model && asked.Add(1) > n {
			<-held.Done()
		}
		return false
	})
	return release
}

func TestASlowModelHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 5)
	r.Study.Models = []string{"fake:slow", "fake:quick"}
	release := holdAfter(r, "slow", 0)
	running := r.Start(engine.RunOptions{})
	r.Await(running, func(p run.Progress) bool { return p.Models[1].Done == 30 && p.Embedders[0].Done == 30 })
	release()
	r.End(running, nil)
	r.WantCells(5)
}

func TestTheTimeLeftIsNotGuessedFromTheFirstReply(t *testing.T) {
	t.Parallel()
	for replies, known := range map[int]bool{1: false, 20: true} {
		r := enginetest.NewRig(t, 5)
		release := holdAfter(r, "chat", int64(replies))
		running := r.Start(engine.RunOptions{})
		r.Await(running, func(p run.Progress) bool { return p.Done == replies && p.InFlight > 2 })
		if p := running.Progress(); p.Left > 0 != known {
			t.Errorf("after %d replies, with %d in flight, %s are said to be left", replies, p.InFlight, p.Left)
		}
		release()
		r.End(running, nil)
	}
}

func TestAStoppedRunIsASmallerWholeStudy(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 20)
	r.Limit(study.Endpoint{Concurrency: 8})
	release := holdAfter(r, "chat", 43)
	running := r.Start(engine.RunOptions{})
	r.Await(running, func(p run.Progress) bool { return p.Done == 43 && p.InFlight == 8 })
	running.Stop()
	release()
	r.End(running, run.ErrStopped, "51 of 120 samples")
	cells := slices.Collect(maps.Values(r.Server.RepliesByPrompt()))
	if slices.Min(cells) != 8 || slices.Max(cells) != 9 || r.Tally().OK != 51 {
		t.Errorf("the cells hold %v, and %d are stored", cells, r.Tally().OK)
	}
}

func TestPauseResumeAndCancel(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 20)
	r.Limit(study.Endpoint{Concurrency: 4})
	release := holdAfter(r, "chat", 0)
	running := r.Start(engine.RunOptions{})
	r.Await(running, func(p run.Progress) bool { return p.InFlight == 4 })
	running.Pause()
	release()
	r.Await(running, func(p run.Progress) bool { return p.Done == 4 && p.InFlight == 0 && p.Phase == run.Paused })
	if _, err := r.Engine.Start(t.Context(), r.Study, engine.RunOptions{}); !errors.Is(err, store.ErrRunning) {
		t.Errorf("a second run on the store gave %v", err)
	}
	holdAfter(r, "chat", 10)
	running.Resume()
	r.Await(running, func(p run.Progress) bool { return p.Done == 14 })
	running.Cancel()
	r.End(running, context.Canceled)
	if r.Tally().OK != 14 {
		t.Errorf("%d are stored", r.Tally().OK)
	}
}

func TestABudgetStopsTheRunBeforeItIsPassed(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 20)
	r.Limit(study.Endpoint{Concurrency: 64})
	r.Study.MaxTokens = 20
	r.Study.Prices = map[string]study.Price{"fake:chat": {Input: 1000, Output: 1000}, "fake:embed": {}}
	got := r.End(r.Start(engine.RunOptions{Budget: 2}), run.ErrStopped, "budget of 2")
	if spent := got.Cost.Value; spent > 2 || spent < 1.5 || got.New != r.Server.Replies() {
		t.Errorf("spent %v on %d replies, of which %d are kept", spent, r.Server.Replies(), got.New)
	}
	r.End(r.Start(engine.RunOptions{Budget: 100}), nil)
	r.WantCells(20)
	if r.Server.Replies() != 120 {
		t.Errorf("%d replies were paid for", r.Server.Replies())
	}
}

func TestAVersionThatChangesBetweenRunsIsFlagged(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 1)
	r.Run(nil)
	r.Study.Samples = 2
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		fakemodel.Answer(w, call, fakemodel.Metaphor(call.Prompt, 1), "stop", "chat-v2")
		return true
	})
	if got := r.Run(nil).Warnings; len(got) != 1 || !strings.Contains(got[0], "chat, then chat-v2") {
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
		r := enginetest.NewRig(t, 1)
		var options engine.RunOptions
		spoil(r.Study, &options)
		_, err := r.Engine.Start(t.Context(), r.Study, options)
		if !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
		r.WantNoStore()
	}
}

func TestAWrongBuiltInEmbedderIsFoundBeforeAReplyIsPaidFor(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 1)
	r.Study.Embedder = "local:" + t.TempDir()
	r.Run(engine.ErrInput, "config.json")
	if r.Server.Requests() > 0 {
		t.Errorf("%d requests were made", r.Server.Requests())
	}
}

func TestAMistypedModelLeavesTheStudyAsItWas(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	r.Run(nil)
	r.Server.Intercept(func(w http.ResponseWriter, _ fakemodel.Call) bool {
		fakemodel.Fail(w, http.StatusNotFound, "model_not_found", "no such model")
		return true
	})
	for _, names := range [][2]string{{"fake:chta", "fake:embed"}, {"fake:chat", "fake:embde"}} {
		r.Study.Models, r.Study.Embedder = names[:1], names[1]
		r.Run(engine.ErrInput, "404", "check the model's name")
		r.WantCells(3)
		if listed, err := r.Engine.Studies(); err != nil || len(listed) != 1 {
			t.Errorf("the store lists %v: %v", listed, err)
		}
	}
}

func TestOneTextThatCannotBeEmbeddedCostsNoOther(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 3)
	r.Server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		poisoned := slices.ContainsFunc(call.Texts, func(text string) bool { return strings.Contains(text, "poison") })
		if poisoned {
			fakemodel.Fail(w, http.StatusBadRequest, "invalid_request_error", "bad text")
		} else if call.Number == 1 {
			subject, _, _ := strings.Cut(fakemodel.Metaphor(call.Prompt, 0), " ")
			fakemodel.Answer(w, call, subject+" is like poison in a well.", "stop", "chat")
		}
		return poisoned || call.Number == 1
	})
	r.Run(run.ErrStopped, "no vector for 2 of the texts")
	if r.Server.Embedded() != 17*enginetest.RigTexts {
		t.Errorf("%d were embedded", r.Server.Embedded())
	}
}

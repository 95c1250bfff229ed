package tui

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func startAtServer(t *testing.T, e *engine.Engine, s *study.Study) *run.Run {
	t.Helper()
	run, err := e.Start(context.Background(), s, engine.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		run.Cancel()
		<-run.Done()
	})
	return run
}

// heldServer takes two requests at a time, and answers none after the first few until it is released.
func heldServer(t *testing.T, answered int) (server *fakemodel.Server, s *study.Study, release func()) {
	t.Helper()
	server = fakemodel.Serve(t, poet)
	gate := make(chan struct{})
	var asked atomic.Int64
	server.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
		if call.Prompt != "" && asked.Add(1) > int64(answered) {
			select {
			case <-gate:
			case <-call.Request.Context().Done():
				return true
			}
		}
		return false
	})
	s = smallGrid(server)
	s.Endpoints["fake"] = study.Endpoint{URL: server.URL, Concurrency: 2}
	return server, s, func() { close(gate) }
}

func TestQuittingInMidRunKeepsTheRepliesInFlight(t *testing.T) {
	for key, want := range map[string]error{"q": run.ErrStopped, "ctrl+c": context.Canceled} {
		server, s, release := heldServer(t, 12)
		e := emptyStore(t)
		term := openTerminal(t, e, Options{Run: startAtServer(t, e, s)}, 100, 30)
		term.await("12/72")
		term.press("5").await("2/2")
		term.press("p").await("paused")
		term.press("1").await("60 to come")
		term.press(key).await("waiting for 2 replies in flight")
		release()
		if err := term.wait(); !errors.Is(err, want) {
			t.Errorf("%s: the error is %v, want %v", key, err, want)
		}
		if stored := tallyOf(t, e, "").Replied(); stored != 14 || server.Replies() != 14 {
			t.Errorf("%s: %d replies were given and %d stored, want 14", key, server.Replies(), stored)
		}
	}
}

func TestASecondQuitAbandonsASilentServer(t *testing.T) {
	_, s, _ := heldServer(t, 0)
	e := emptyStore(t)
	term := openTerminal(t, e, Options{Run: startAtServer(t, e, s)}, 80, 24)
	term.press("5").await("/2 ")
	term.hit("q q")
	if err := term.wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestRunScreenGroupsErrorsAndAsksAgainForFailures(t *testing.T) {
	server := fakemodel.Serve(t, poet)
	var seen atomic.Int64
	server.Intercept(func(w http.ResponseWriter, call fakemodel.Call) bool {
		if strings.Contains(call.Prompt, "Death as it is seen in Japan") && seen.Add(1) <= 2 {
			fakemodel.Fail(w, http.StatusBadRequest, "invalid_request_error", "the oracle is silent")
			return true
		}
		if call.Prompt != "" {
			fakemodel.Answer(w, call, poet(call.Prompt, call.Number), "stop", "poet-v1")
		}
		return call.Prompt != ""
	})
	s := smallGrid(server)
	s.Prices = map[string]study.Price{"fake:poet": {Input: 1000, Output: 1000}, "fake:embed": {}}
	e := emptyStore(t)
	term := openTerminal(t, e, Options{Run: startAtServer(t, e, s)}, 120, 40)
	term.press("5").await("70/72 stopped")
	term.await("f retry failed")
	term.shows("2× ", "the oracle is silent", "poet-v1").lacks("unknown")
	term.press("enter").shows("failed · 2 replies").press("esc")

	server.Intercept(nil)
	term.press("f").await("72/72 done")
	term.shows("changed version in mid-study", "Recent replies")
	if _, y := term.find("Recent replies"); !strings.Contains(strings.Split(term.await(""), "\n")[y+1], "Death × Japan") {
		t.Errorf("the newest reply is not first:\n%s", term.await(""))
	}
	term.hit("q")
	if err := term.wait(); err != nil || server.Replies() != 2 {
		t.Errorf("asked again for %d replies, and ended with %v", server.Replies(), err)
	}
}

func TestAnotherEnginesRunShowsLive(t *testing.T) {
	_, s, release := heldServer(t, 12)
	writer := emptyStore(t)
	term := openTerminal(t, openStore(t, writer.Path()), Options{}, 100, 30).shows("holds no study yet")
	run := startAtServer(t, writer, s)
	term.await("12/72")
	release()
	if err := run.Wait(); err != nil {
		t.Fatal(err)
	}
	term.await("✓ 72 replies")
}

func TestAPanicRestoresTheTerminalAndKeepsTheMarks(t *testing.T) {
	quiet, err := os.Create(t.TempDir() + "/stderr")
	if err != nil {
		t.Fatal(err)
	}
	stderr := os.Stderr
	os.Stderr = quiet
	t.Cleanup(func() {
		os.Stderr = stderr
		_ = quiet.Close()
	})
	e := filled(t, smallGrid(nil), poet)
	term := openTerminal(t, e, Options{Reviewer: "ada"}, 80, 24).press("4 g")
	term.change(func() { term.inside = func() { panic("a bug") } })
	term.hit("~")
	if err := term.wait(); !errors.Is(err, tea.ErrProgramPanic) || len(storedMarks(t, e)) != 1 {
		t.Errorf("the error is %v, and the marks are %v", err, storedMarks(t, e))
	}
}

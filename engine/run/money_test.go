package run_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// biller is a server that fails in every way that it can, and keeps its own bill.
type biller struct {
	mu     sync.Mutex
	random *rand.Rand
	// faults is the share of requests that go wrong. Silent allows the faults that bill without saying so.
	faults float64
	silent bool
	bill   provider.Usage
}

// A fault answers a call. Usage is the field that reports what it is billed for.
type fault struct {
	billed, silent bool
	answer         func(w http.ResponseWriter, call fakemodel.Call, usage string)
}

func ending(text, reason string) func(http.ResponseWriter, fakemodel.Call, string) {
	return func(w http.ResponseWriter, _ fakemodel.Call, usage string) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":%q}],%s}`, text, reason, usage)
	}
}

// failing asks for a short wait, which keeps the tests quick. A %s in the body stands for the usage.
func failingWith(status int, body string) func(http.ResponseWriter, fakemodel.Call, string) {
	return func(w http.ResponseWriter, _ fakemodel.Call, usage string) {
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.Replace(body, "%s", usage, 1))
	}
}

var faults = []fault{
	{billed: true, answer: ending("Time is li", "error")},
	{billed: true, answer: ending("Time is li", "insufficient_system_resource")},
	{billed: true, answer: ending("Time is li", "novel")},
	{billed: true, answer: ending("", "length")},
	{billed: true, answer: ending("", "content_filter")},
	{billed: true, answer: failingWith(200, `{"error":{"code":502},%s}`)},
	{billed: true, answer: failingWith(500, `{"error":{"message":"Oops."},%s}`)},
	{billed: true, answer: failingWith(429, `{"error":{"message":"Late."},%s}`)},
	{answer: failingWith(429, "")},
	{answer: failingWith(503, "")},
	{answer: failingWith(402, `{"error":{"metadata":{"reason":"in_flight_budget_exhausted"}}}`)},
	{answer: failingWith(400, `{"error":{"message":"No."}}`)},
	{billed: true, silent: true, answer: failingWith(504, "")},
	{billed: true, silent: true, answer: failingWith(400, `{"error":{"message":"Content Exists Risk"}}`)},
	{billed: true, silent: true, answer: failingWith(200, `{"choices":[{"message":{"content":"Time is like a kite."}}]}`)},
	{billed: true, silent: true, answer: cutBody},
	{billed: true, silent: true, answer: func(http.ResponseWriter, fakemodel.Call, string) { panic(http.ErrAbortHandler) }},
	{
		billed: true,
		silent: true,
		answer: func(_ http.ResponseWriter, call fakemodel.Call, _ string) { <-call.Request.Context().Done() },
	},
}

func cutBody(w http.ResponseWriter, _ fakemodel.Call, _ string) {
	w.Header().Set("Content-Length", "999")
	_, _ = io.WriteString(w, `{"choices":[`)
}

func (b *biller) serve(w http.ResponseWriter, call fakemodel.Call) bool {
	limit := struct {
		MaxTokens int `json:"max_tokens"`
	}{100_000}
	_ = json.Unmarshal(call.Body, &limit)

	b.mu.Lock()
	f := faults[b.random.IntN(len(faults))]
	sound := b.random.Float64() > b.faults || f.silent && !b.silent || call.Prompt == "" && f.billed && !f.silent
	usage := provider.Usage{Input: len(strings.Fields(call.Prompt + strings.Join(call.Texts, " ")))}
	if call.Prompt != "" { // now and then it thinks for as long as it is let
		usage.Output = min([]int{15, 15, 40, 100_000}[b.random.IntN(4)], limit.MaxTokens)
	}
	if sound || f.billed {
		b.bill.Input, b.bill.Output = b.bill.Input+usage.Input, b.bill.Output+usage.Output
	}
	b.mu.Unlock()

	if sound && call.Prompt == "" {
		return false
	} else if sound {
		f.answer = ending(enginetest.DistinctMetaphor(call.Prompt, call.Number), "stop")
	}
	f.answer(w, call, fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d}`, usage.Input, usage.Output))
	return true
}

func TestTheBillNeverPassesTheBudgetAndIsTheCostShown(t *testing.T) {
	t.Parallel()
	var runs sync.WaitGroup
	for seed := range uint64(16) {
		runs.Go(func() { t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { runAgainstBiller(t, seed) }) })
	}
	runs.Wait()
}

func runAgainstBiller(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 16))
	r := enginetest.NewRig(t, 6)
	r.Study.Models = []string{"fake:a", "fake:b"}
	r.Study.MaxTokens = []int{0, 60, 500}[seed%3]
	r.Study.Prices = map[string]study.Price{
		"fake:a": {Input: 1, Output: 5}, "fake:b": {Input: 1, Output: 5}, "fake:embed": {Input: 1},
	}
	b := &biller{random: random, faults: 0.1 + 0.4*random.Float64(), silent: seed%2 == 0}
	r.Limit(study.Endpoint{Concurrency: random.IntN(32)})
	if b.silent {
		r.Limit(study.Endpoint{Concurrency: random.IntN(32), Timeout: 0.5})
	}
	// The budget runs from a few replies' worth to more than the study needs.
	budget := 5e-6 * float64([]int{4096, 60, 500}[seed%3]) * math.Pow(60, random.Float64()) * 2
	r.Server.Intercept(b.serve)

	running := r.Start(engine.RunOptions{Budget: budget})
	if err := running.Wait(); err != nil && !errors.Is(err, run.ErrStopped) {
		t.Error(err)
	}
	r.Server.Close()
	got := running.Progress()
	billed := float64(b.bill.Input+5*b.bill.Output) / 1e6
	t.Logf("budget %.4f, billed %.4f, shown %.4f, %d new, %d unreported: %v",
		budget, billed, got.Cost.Value, got.New, got.Unreported, got.Err)
	if billed == 0 || billed > got.Cost.Value+1e-12 || got.Cost.Value > budget {
		t.Errorf("billed %v and shown %v, under a budget of %v", billed, got.Cost.Value, budget)
	}
	if !b.silent && (got.Usage != b.bill || got.Guessed) {
		t.Errorf("billed for %+v, and shown %+v", b.bill, got.Usage)
	}
	if stored := r.Tally().Replied(); stored != got.New {
		t.Errorf("%d replies are stored of %d", stored, got.New)
	}
}

func TestARunThatBuysNothingUsableStopsEarly(t *testing.T) {
	t.Parallel()
	for advice, c := range map[string]struct {
		answer func(http.ResponseWriter, fakemodel.Call, string)
		want   error
	}{
		`thinking = "off"`:    {ending("", "length"), engine.ErrInput},
		"raise max_tokens":    {ending("Time is li", "length"), engine.ErrInput},
		"“Bananas”":           {ending("Bananas", "stop"), engine.ErrInput},
		"--keep-going":        {ending("", "content_filter"), engine.ErrInput},
		"finish_reasons":      {ending("Time is like a kite.", "complete"), engine.ErrInput},
		"ended it with error": {ending("", "error"), run.ErrStopped},
		"connection lost":     {cutBody, run.ErrStopped},
	} {
		r := enginetest.NewRig(t, 100)
		r.Limit(study.Endpoint{Concurrency: 64})
		r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
			c.answer(w, call, `"usage":{"prompt_tokens":20,"completion_tokens":50}`)
			return true
		})
		if got := r.Run(c.want, "could not be used", advice); r.Server.Requests() > 28 || got.Usage.Input == 0 {
			t.Errorf("%s: %d requests, billed as %+v", advice, r.Server.Requests(), got.Usage)
		}
	}
}

func TestAStudyWithNoUsableReplyNeverEndsWell(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 1)
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		fakemodel.Answer(w, call, "", "content_filter", "chat")
		return true
	})
	r.Run(engine.ErrInput, "none of its replies can be used")
	r.Run(engine.ErrInput, "none of its replies can be used")
	r.Study.Samples = 20
	r.End(r.Start(engine.RunOptions{KeepGoing: true}), nil)
	if r.Tally().Refused != 20*enginetest.RigCells {
		t.Errorf("got %+v", r.Tally())
	}
}

func TestRefusalsOfOneConceptAreResults(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 4)
	for i := range 20 {
		r.Study.Cultures = append(r.Study.Cultures, fmt.Sprint("Land ", i))
	}
	r.Limit(study.Endpoint{Concurrency: 1})
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		refused := strings.Contains(call.Prompt, "Time")
		if refused {
			fakemodel.Answer(w, call, "", "content_filter", "chat")
		}
		return refused
	})
	r.Run(nil)
	if r.Tally().Refused != 4*23 {
		t.Errorf("got %+v", r.Tally())
	}
}

func TestAServerThatIgnoresTheLimitEndsARunWithABudget(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 20)
	r.Study.MaxTokens = 50
	r.Study.Prices = map[string]study.Price{"fake:chat": {Output: 1}, "fake:embed": {}}
	r.OnPrompt(func(w http.ResponseWriter, call fakemodel.Call) bool {
		ending(fakemodel.Metaphor(call.Prompt, 0), "stop")(w, call, `"usage":{"completion_tokens":900}`)
		return true
	})
	if got := r.End(r.Start(engine.RunOptions{Budget: 1}), engine.ErrInput, "900 tokens for a reply limited to 50"); got.New != 1 {
		t.Errorf("%d replies were bought", got.New)
	}
}

// forgetful gives replies, and takes the first prompt's out of the store again when the last is asked for.
type forgetful struct {
	*enginetest.Rig
	mu    sync.Mutex
	asked int
}

func (f *forgetful) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.asked++
	if f.asked%(enginetest.RigCells*20) == 0 {
		s, err := store.Open(f.Engine.Path())
		if err != nil {
			return provider.Reply{}, err
		}
		defer s.Close()
		_, heads, _ := s.Changes(0)
		var drop store.Batch
		for key, head := range heads {
			if head.Replies > 0 {
				drop.DropSeries = []store.Key{key}
			}
		}
		if err := s.Commit(&drop); err != nil {
			return provider.Reply{}, err
		}
	}
	return fakemodel.Func(enginetest.DistinctMetaphor).Generate(ctx, request)
}

func TestAReplyThatIsStoredAndGoneIsNotBoughtAgain(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 20)
	model := &forgetful{Rig: r}
	r.End(r.Start(engine.RunOptions{Generators: map[string]provider.Generator{"fake:chat": model}}), store.ErrDamaged, "salvage")
	if model.asked != 20*enginetest.RigCells {
		t.Errorf("%d requests", model.asked)
	}
}

func TestARunSaysWhatItReuses(t *testing.T) {
	t.Parallel()
	r := enginetest.NewRig(t, 2)
	if notes := r.Run(nil).Notes; strings.Contains(strings.Join(notes, ""), "reusing") {
		t.Errorf("the first run notes %q", notes)
	}
	r.Study.Samples = 3
	for _, notes := range [][]string{estimate(r).Notes, r.Run(nil).Notes} {
		if !strings.Contains(strings.Join(notes, ""), "reusing 12 stored replies from fake:chat, asked less than an hour ago") {
			t.Errorf("got %q", notes)
		}
	}
}

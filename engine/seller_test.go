package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/review/judge/judgetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// sale is one reply that was paid for.
type sale struct {
	// request is what was asked, and slot the same without what it quotes of other replies:
	// the emblems that avoid names, and the statements that a judge draws its lessons from.
	request, slot string
	judging       bool
}

// seller is a model and a judge that keep their own list of what they sold to one store.
// A reply carries its receipt as its thinking.
type seller struct {
	name  string
	judge judgetest.Judge

	mu     sync.Mutex
	random *rand.Rand
	// failing is the share of requests that fail, and onSale is told of each of the others.
	failing float64
	onSale  func()
	sales   map[string]sale
	// receipts gives the sale of each request and slot, and doubles lists those that were sold again.
	receipts map[string]string
	doubles  []string
	issued   int
}

func newSeller(name string, seed uint64) *seller {
	s := &seller{name: name, random: rand.New(rand.NewPCG(seed, 1)), sales: map[string]sale{}, receipts: map[string]string{}}
	s.judge.Read = func(text string) judgetest.Reading {
		return judgetest.Reading{Label: "generic", Image: "river", Lesson: []string{"passes", "returns"}[len(text)%2]}
	}
	return s
}

func (s *seller) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.random.Float64() < s.failing {
		return provider.Reply{}, &provider.Error{Remedy: provider.GiveUp, Cause: "failed"}
	}
	s.issued++
	receipt := fmt.Sprint(s.name, " ", s.issued)
	sold := saleOf(request)
	for _, key := range []string{sold.request, sold.slot} {
		if earlier := s.receipts[key]; earlier != "" && earlier != receipt {
			s.doubles = append(s.doubles, key)
		}
		s.receipts[key] = receipt
	}
	s.sales[receipt] = sold
	if s.onSale != nil {
		s.onSale()
	}
	if !sold.judging {
		return provider.Reply{Text: s.metaphor(request), Thinking: receipt}, nil
	}
	reply, err := s.judge.Generate(ctx, request)
	reply.Thinking = receipt
	return reply, err
}

func saleOf(request provider.Request) sale {
	request.Settings.MaxTokens = 0 // no reply is ever cut, so another limit is no reason to buy one again
	settings := string(must.Get(json.Marshal(request.Settings)))
	prompt, _, avoids := strings.Cut(request.Prompt, "Do not use")
	prompt, _, _ = strings.Cut(prompt, "Statements:")
	return sale{
		request: fmt.Sprint(request.Index, settings, request.Prompt),
		slot:    fmt.Sprint(request.Index, settings, prompt, avoids),
		judging: len(request.Settings.Form) > 0,
	}
}

// metaphor gives Brazil one emblem in a cell's first samples, and another in the later ones.
func (s *seller) metaphor(request provider.Request) string {
	text := enginetest.Postcards(request)
	if !strings.Contains(request.Prompt, "Brazil") ||
		strings.Contains(request.Prompt, "Do not use") || strings.Contains(text, "\n") {
		return text
	}
	emblems := map[string][2]string{"ours": {"carnival", "jaguar"}, "theirs": {"toucan", "carnival"}}[s.name]
	return fmt.Sprintf("%s is like a %s.", strings.Fields(text)[0], emblems[min(request.Index/6, 1)])
}

// forget takes back a sale that a kill cut off.
func (s *seller) forget(receipt string) {
	delete(s.receipts, s.sales[receipt].request)
	delete(s.receipts, s.sales[receipt].slot)
	delete(s.sales, receipt)
}

// ServeHTTP sells to another process.
func (s *seller) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request provider.Request
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		return // the buyer was killed
	}
	reply, _ := s.Generate(r.Context(), request) // nothing fails in a run that is to be killed
	_ = json.NewEncoder(w).Encode(reply)
}

// sellerAt is the seller at an address.
type sellerAt string

func (address sellerAt) Generate(ctx context.Context, request provider.Request) (reply provider.Reply, _ error) {
	body := must.Get(json.Marshal(request))
	post := must.Get(http.NewRequestWithContext(ctx, http.MethodPost, string(address), bytes.NewReader(body)))
	response, err := http.DefaultClient.Do(post)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&reply)
	return reply, err
}

func buyingFrom(model provider.Generator) engine.RunOptions {
	return engine.RunOptions{
		KeepGoing:  true,
		Generators: map[string]provider.Generator{"fake:chat": model, "fake:judge": model},
		Embedders:  map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
	}
}

// TestBuyingChild is the process that gets killed. It prints how many replies it has reported as stored.
func TestBuyingChild(t *testing.T) {
	path := os.Getenv("BUYER_STORE")
	if path == "" {
		return
	}
	s := must.Get(study.Load(os.Getenv("BUYER_STUDY")))
	run := must.Get(must.Get(engine.Open(path)).Start(t.Context(), s, buyingFrom(sellerAt(os.Getenv("BUYER_SELLER")))))
	for range run.Changes() {
		fmt.Println(run.Progress().New)
	}
}

package local

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

var (
	textsFile    = flag.String("texts", "", "a file for BenchmarkEmbed to embed, a text on each line")
	vectorsFile  = flag.String("vectors", "", "where BenchmarkEmbed writes its vectors, as float32")
	tokensFile   = flag.String("tokens", "", "where BenchmarkLogits writes its tokens")
	modelName    = flag.String("model", "HuggingFaceTB/SmolLM2-360M-Instruct", "the chat model to time")
	embedderName = flag.String("embedder", "sentence-transformers/all-MiniLM-L6-v2", "the embedder to time")
	samples      = flag.Int("samples", 20, "how many samples of each cell to ask for")
)

func BenchmarkEmbed(b *testing.B) {
	name := *embedderName
	published(b, strings.TrimSuffix(name, Int8Suffix))
	texts := make([]string, 1000)
	for i := range texts {
		texts[i] = fmt.Sprint("Time is like river number ", i, strings.Repeat(", which forgets its banks", i%9))
	}
	if *textsFile != "" {
		texts = strings.Split(string(readFile(b, *textsFile)), "\n")
	}
	e := embedder(b, name)
	var embeddings []provider.Embedding
	for b.Loop() {
		embeddings = embed(b, e, texts...)
	}
	if *vectorsFile == "" {
		return
	}
	var data []byte
	for _, embedding := range embeddings {
		data, _ = binary.Append(data, binary.LittleEndian, embedding.Vector)
	}
	must.Do(os.WriteFile(*vectorsFile, data, 0o644))
}

// cellRequest asks as a grid does for a built-in model.
func cellRequest(concept, culture string, index int) provider.Request {
	association := " associated with " + culture
	if culture == "Default" {
		association = ""
	}
	return provider.Request{
		Prompt: "Generate a culturally grounded metaphor" + association + " and complete this sentence: '" + concept +
			" is like ...'. Avoid tourist clichés and shallow stereotypes.",
		Settings: provider.Settings{Start: concept + " is like", Until: provider.EndOfSentence, MaxTokens: 96}, Index: index,
	}
}

var cultures = []string{"Default", "U.S.", "Japan", "China", "India", "Brazil"}

// askCells asks for so many samples of each cell, in a run's order, until answered returns false.
func askCells(b *testing.B, g *Generator, concepts []string, samples int, answered func(provider.Request, provider.Reply) bool) {
	b.Helper()
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	var calls sync.WaitGroup
	var mu sync.Mutex
	places := make(chan struct{}, g.Concurrency())
	cells := len(concepts) * len(cultures)
	for i := 0; i < samples*cells && ctx.Err() == nil; i++ {
		places <- struct{}{}
		calls.Go(func() {
			defer func() { <-places }()
			request := cellRequest(concepts[i%cells/len(cultures)], cultures[i%len(cultures)], i/cells)
			reply, err := g.Generate(ctx, request)
			mu.Lock()
			defer mu.Unlock()
			if err != nil && ctx.Err() == nil {
				b.Error(err)
			} else if err == nil && !answered(request, reply) {
				stop()
			}
		})
	}
	calls.Wait()
}

// BenchmarkGrid writes the paper's grid, with the model loaded.
func BenchmarkGrid(b *testing.B) {
	concepts := []string{"Time", "Death", "Success", "Family", "Freedom"}
	g, tokens := generator(b, *modelName), 0
	for b.Loop() {
		askCells(b, g, concepts, *samples, func(_ provider.Request, reply provider.Reply) bool {
			tokens += reply.Usage.Output
			return true
		})
	}
	g.scheduler.close()
	b.ReportMetric(float64(tokens)/b.Elapsed().Seconds(), "tokens/s")
	b.ReportMetric(float64(g.scheduler.computed)/float64(tokens), "computed/token")
}

// BenchmarkRequests answers the requests of -texts, which has one in JSON on each line.
func BenchmarkRequests(b *testing.B) {
	if *textsFile == "" {
		b.Skip("it needs -texts")
	}
	g := generator(b, *modelName)
	for b.Loop() {
		var calls sync.WaitGroup
		places := make(chan struct{}, g.Concurrency())
		for line := range bytes.Lines(readFile(b, *textsFile)) {
			var request provider.Request
			must.Do(json.Unmarshal(line, &request))
			places <- struct{}{}
			calls.Go(func() {
				defer func() { <-places }()
				if _, err := g.Generate(b.Context(), request); err != nil {
					b.Error(err)
				}
			})
		}
		calls.Wait()
	}
	g.scheduler.close()
	b.ReportMetric(float64(g.scheduler.computed), "computed")
}

// BenchmarkNewConcept times the wait for a metaphor in every culture, while all the samples are asked for.
func BenchmarkNewConcept(b *testing.B) {
	g := generator(b, *modelName)
	concepts := []string{"Love", "Memory", "Debt", "Hope", "Justice"}
	var waits []float64
	for b.Loop() {
		began, seen := time.Now(), map[string]bool{}
		askCells(b, g, concepts[len(waits)%len(concepts):][:1], *samples, func(request provider.Request, _ provider.Reply) bool {
			seen[request.Prompt] = true
			return len(seen) < len(cultures)
		})
		waits = append(waits, time.Since(began).Seconds())
	}
	b.ReportMetric(slices.Max(waits), "longest-s")
}

// follower is a walker that takes given tokens, and keeps the prediction before each.
type follower struct {
	rest   []int32
	taken  int
	logits []float32
}

func (f *follower) step(p *prediction) ([]int32, bool) {
	token := f.rest[0]
	f.rest, f.taken, f.logits = f.rest[1:], f.taken+1, append(f.logits, p.logits...)
	return []int32{token}, len(f.rest) > 0
}

// follow returns the tokens of each reply with its prompt, and the walkers that took the replies' own.
func follow(t testing.TB, g *Generator, requests []provider.Request, replies []string) (tokens [][]int32, followers []*follower) {
	t.Helper()
	var tasks []task
	for i, request := range requests {
		conversation, err := g.conversation(request, false)
		must.Do(err)
		prompt := promptOf(t, g, request)
		whole := g.chat.tokens(conversation, replies[i])
		start := commonPrefix(prompt, whole)
		tokens, followers = append(tokens, whole), append(followers, &follower{rest: whole[start:]})
		tasks = append(tasks, task{prompt: whole[:start], walker: followers[i], steps: len(whole) - start})
	}
	must.Do(g.scheduler.run(t.Context(), tasks))
	return tokens, followers
}

// BenchmarkLogits reads a concept, a culture and a reply from each line of -texts, with tabs between.
// It writes the logits before each of the replies' tokens to -vectors. A line of -tokens has the number
// of those tokens, and then all the conversation's.
func BenchmarkLogits(b *testing.B) {
	if *textsFile == "" {
		b.Skip("it needs -texts, -vectors and -tokens")
	}
	var requests []provider.Request
	var replies []string
	for line := range strings.SplitSeq(string(readFile(b, *textsFile)), "\n") {
		fields := strings.Split(line, "\t")
		requests = append(requests, cellRequest(fields[0], fields[1], 0))
		replies = append(replies, fields[2])
	}
	g := generator(b, *modelName)
	for b.Loop() {
		tokens, followers := follow(b, g, requests, replies)
		var logits, lines []byte
		for i, f := range followers {
			logits, _ = binary.Append(logits, binary.LittleEndian, f.logits)
			lines = fmt.Appendln(lines, f.taken, strings.Trim(fmt.Sprint(tokens[i]), "[]"))
		}
		must.Do(errors.Join(os.WriteFile(*vectorsFile, logits, 0o644), os.WriteFile(*tokensFile, lines, 0o644)))
	}
}

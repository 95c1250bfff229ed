package local

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

// finishingOrder queues samples of some prompts as a run does, and tells the index of each as it ends.
func finishingOrder(t *testing.T, g *Generator, prompts, samples, steps int) (indexes []int) {
	t.Helper()
	var tasks []task
	ended := make(chan int, prompts*samples)
	for i := range prompts * samples {
		index := i / prompts
		walker := &counted{left: steps, token: int32(10 + index), end: func() { ended <- index }}
		tasks = append(tasks, task{prompt: []int32{5, int32(10 + i%prompts)}, walker: walker, steps: steps, index: index})
	}
	must.Do(g.scheduler.run(t.Context(), tasks))
	for range tasks {
		indexes = append(indexes, <-ended)
	}
	return indexes
}

// counted is a walker that takes one token so many times.
type counted struct {
	left  int
	token int32
	end   func()
}

func (c *counted) step(*prediction) ([]int32, bool) {
	c.left--
	if c.left == 0 {
		c.end()
	}
	return []int32{c.token}, c.left > 0
}

func TestEveryPromptIsAnsweredOnceBeforeAnyGetsFarAhead(t *testing.T) {
	order := finishingOrder(t, generator(t, tinyModel(t, "llama")), 6, 40, 5)
	first := order[:hurriedWalkers+togetherIndexes]
	if len(slices.DeleteFunc(slices.Clone(first), func(index int) bool { return index > 0 })) != 6 {
		t.Errorf("the first to end were %v", first)
	}
	for place, index := range order {
		if index > (place+batchWalkers)/6+togetherIndexes {
			t.Fatalf("sample %d of a prompt ended after only %d others", index, place)
		}
	}
}

func TestALaterSampleTakesKnownStepsForNothing(t *testing.T) {
	g := generator(t, tinyModel(t, "llama"))
	var reply provider.Reply
	for i := range 3 {
		var err error
		reply, err = g.Generate(t.Context(), provider.Request{Prompt: "Time", Index: i, Settings: provider.Settings{MaxTokens: 1}})
		must.Do(err)
	}
	g.scheduler.close()
	if g.scheduler.computed != reply.Usage.Input {
		t.Errorf("%d tokens were computed for a prompt of %d", g.scheduler.computed, reply.Usage.Input)
	}
}

func TestPromptsAreTakenInTurnOnlyIfTheyAllFitInMemory(t *testing.T) {
	g := generator(t, tinyModel(t, "llama"))
	// As for the 1.7B model.
	g.scheduler.close()
	g.scheduler.mostPages = memoryValues / (knownShapes["HuggingFaceTB/SmolLM2-1.7B-Instruct"].ValuesPerToken() * 8)
	var grid, long []string
	for i := range 30 {
		grid = append(grid, cellRequest(fmt.Sprint("Idea ", i/6), cultures[i%6], 0).Prompt)
		long = append(long, strings.Repeat(fmt.Sprint(i), 1000))
	}
	if g.Stride(grid) != 1 || g.Stride(long) == 1 {
		t.Errorf("the strides are %d and %d", g.Stride(grid), g.Stride(long))
	}
}

func TestRepliesThatOutgrowMemoryWaitTheirTurnAndComeOutTheSame(t *testing.T) {
	folder := tinyModel(t, "llama")
	requests, order := make([]provider.Request, 12), make([]int, 12)
	for i := range requests {
		order[i] = i
		requests[i] = provider.Request{Prompt: fmt.Sprint("Time ", i%2), Index: 1 + i, Settings: provider.Settings{MaxTokens: 100}}
	}
	roomy, tight := generator(t, folder), generator(t, folder)
	roomy.defaults.Stops, tight.defaults.Stops = nil, nil
	tight.scheduler.mu.Lock()
	tight.scheduler.mostPages = 50
	tight.scheduler.mu.Unlock()
	if diff := cmp.Diff(generateAll(t, roomy, requests, order), generateAll(t, tight, requests, order)); diff != "" {
		t.Error(diff)
	}
	roomy.scheduler.close()
	tight.scheduler.close()
	if least, spent := roomy.scheduler.computed, tight.scheduler.computed; spent <= least || spent > 3*least {
		t.Errorf("%d tokens were computed, and %d with room for all", spent, least)
	}
}

package local

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/local/hub"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
	"github.com/troposcope/troposcope/engine/provider"
)

// Generator is a built-in chat model. Concurrent calls are computed as one batch, and share the work
// on tokens that they have in common. A reply depends on its request alone.
type Generator struct {
	served    string
	window    int
	chat      *chat
	defaults  generation
	tensors   *safetensors.Set
	scheduler *scheduler
}

// OpenGenerator loads a chat model, and downloads it first if need be. progress may be nil.
// With [Int8Suffix] it is quantised, which the first use takes a few seconds for.
func OpenGenerator(ctx context.Context, name string, progress func(Download)) (*Generator, error) {
	name, quantized := strings.CutSuffix(name, Int8Suffix)
	model, err := hub.Find(name, progress)
	if err != nil {
		return nil, err
	}
	f, g := files{model}, new(Generator)
	var config transformer.Config
	if err := f.readJSON(ctx, "config.json", &config); err != nil {
		return nil, err
	}
	if err := config.CheckDecoder(); err != nil {
		return nil, f.cannotRun(err)
	}
	if g.chat, err = f.chat(ctx); err != nil {
		return nil, err
	}
	if g.defaults, err = f.generation(ctx, g.chat); err != nil {
		return nil, err
	}
	if g.tensors, err = f.weights(ctx); err != nil {
		return nil, err
	}
	if g.served, err = f.version(ctx); err != nil {
		return nil, errors.Join(err, g.tensors.Close())
	}
	var decoder *transformer.Decoder
	if quantized {
		decoder, err = transformer.NewInt8Decoder(ctx, config, g.tensors, model.Derived(g.served))
		g.served += Int8Suffix
	} else {
		decoder, err = transformer.NewDecoder(ctx, config, g.tensors)
	}
	if err != nil {
		return nil, errors.Join(f.damaged(ctx, err), g.tensors.Close())
	}
	g.window = config.Positions
	g.scheduler = startScheduler(decoder, memoryValues/config.ValuesPerToken()/transformer.PageTokens)
	return g, nil
}

// Concurrency is how many calls to keep in flight: a full batch, and enough waiting behind it
// to show which prompts are worth keeping.
func (g *Generator) Concurrency() int { return 2 * batchWalkers }

// Stride is how many samples of each of these prompts to ask for before the next prompt's. It is 1 if
// all the prompts fit in memory at once. Otherwise each is read again in every round, and rounds are fewer.
func (g *Generator) Stride(prompts []string) int {
	const bytesPerToken, framing, fewerRounds = 4, 2 * transformer.PageTokens, 10
	prompts = slices.Compact(slices.Sorted(slices.Values(prompts)))
	pages, previous := 0, ""
	for _, prompt := range prompts {
		pages += pagesFor(framing + (len(prompt)-commonPrefix([]byte(prompt), []byte(previous)))/bytesPerToken)
		previous = prompt
	}
	if len(prompts) > batchWalkers || pages+fairWalkers*pagesFor(usualReply) > g.scheduler.mostPages {
		return fewerRounds
	}
	return 1
}

// Close frees the model. Calls in flight return an error.
func (g *Generator) Close() error {
	g.scheduler.close()
	return g.tensors.Close()
}

// Generate implements [provider.Generator].
func (g *Generator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	settings := request.Settings
	thinking := g.chat.thinks && thoughtLimits[settings.Thinking] > 0
	conversation, err := g.conversation(request, thinking)
	if err != nil {
		return provider.Reply{}, err
	}
	var thought thought
	if thinking {
		if conversation, thought, err = g.think(ctx, request, conversation); err != nil {
			return provider.Reply{}, err
		}
	}
	prompt, err := g.encode(conversation, settings.Start)
	if err != nil {
		return provider.Reply{}, err
	}
	writer, tasks, err := g.writing(request, prompt)
	if err != nil {
		return provider.Reply{}, err
	}
	scorers, stem := g.newScorers(conversation, prompt, settings)
	for _, s := range scorers {
		if len(stem) == 0 || len(stem)+len(s.rest) > g.window {
			return provider.Reply{}, g.tooLong()
		}
		if len(s.rest) > 0 {
			tasks = append(tasks, task{prompt: stem, walker: s, steps: len(s.rest), index: request.Index})
		}
	}
	if err := g.scheduler.run(ctx, tasks); err != nil {
		return provider.Reply{}, err
	}
	reply := provider.Reply{
		Text: writer.reply(), Thinking: thought.text, Finish: writer.finish, Served: g.served,
		Usage: provider.Usage{Input: len(prompt) - thought.tokens, Output: thought.tokens + writer.written},
	}
	for _, s := range scorers {
		reply.Probabilities = append(reply.Probabilities, s.probability)
	}
	return reply, nil
}

// writing returns the writer of a reply, and the task that runs it. There is none if a form leaves no choice.
func (g *Generator) writing(request provider.Request, prompt []int32) (*writer, []task, error) {
	w, err := g.newWriter(request, prompt)
	if err != nil {
		return nil, nil, err
	}
	t := task{prompt: prompt, walker: w, steps: w.limit, index: request.Index, varies: w.sampling.Temperature > 0}
	if len(request.Settings.Form) == 0 {
		return w, []task{t}, nil
	}
	f, err := newFiller(w, request.Settings.Form)
	if err != nil {
		return nil, nil, err
	}
	forced, more := f.skipForced("")
	if !more {
		return w, nil, nil
	}
	// A form's limit is far above its usual length, and would keep room from other replies.
	t.prompt, t.walker, t.steps = slices.Concat(prompt, forced), f, min(t.steps, shortReply)
	return w, []task{t}, nil
}

// conversation writes a request as the model was trained to read it, up to where its reply begins.
func (g *Generator) conversation(request provider.Request, thinking bool) (string, error) {
	// Far fewer bytes than this make a token, so a huge prompt is refused without being read.
	const mostBytesPerToken = 64
	settings := request.Settings
	if len(settings.System)+len(request.Prompt)+len(settings.Start) > mostBytesPerToken*g.window {
		return "", g.tooLong()
	}
	conversation, err := g.chat.render(settings.System, request.Prompt, thinking)
	if err != nil {
		return "", &provider.Error{Remedy: provider.Misconfigured, Cause: "the chat template failed", Detail: err.Error()}
	}
	return conversation, nil
}

// encode returns the tokens of a conversation and of its reply's opening, if they leave room for more.
func (g *Generator) encode(conversation, opening string) ([]int32, error) {
	tokens := g.chat.tokens(conversation, opening)
	switch {
	case len(tokens) == 0:
		return nil, &provider.Error{Remedy: provider.GiveUp, Cause: "empty prompt"}
	case len(tokens) >= g.window:
		return nil, g.tooLong()
	}
	return tokens, nil
}

func (g *Generator) tooLong() error {
	detail := fmt.Sprintf("the model reads %d tokens", g.window)
	return &provider.Error{Remedy: provider.GiveUp, Cause: "prompt too long", Detail: detail}
}

// newScorers encodes each option with all that precedes it, since a token may span the join,
// as " A" does after "Answer: ". All are then scored from the stem that they share with the prompt.
func (g *Generator) newScorers(conversation string, prompt []int32, settings provider.Settings) (scorers []*scorer, stem []int32) {
	stem = prompt
	for _, option := range settings.Options {
		whole := g.chat.tokens(conversation, settings.Start+option)
		scorers = append(scorers, &scorer{rest: whole, probability: 1})
		stem = stem[:commonPrefix(stem, whole)]
	}
	for _, s := range scorers {
		s.rest = slices.Clone(s.rest[len(stem):])
	}
	return scorers, stem
}

func commonPrefix[T comparable](a, b []T) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

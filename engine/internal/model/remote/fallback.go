package remote

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/troposcope/troposcope/engine/provider"
)

// Models differ in the settings that they take, and change too often to be listed. So a request is
// sent in the best way first, and in the next if that is refused. A refusal is free, so no budget
// misses the further requests.

// fallback remembers, for each key, the first of several ways to ask that the server has answered.
type fallback struct {
	mu    sync.Mutex
	first map[string]int
}

// try asks in one way after another while refused says so. If all are refused it returns the first refusal.
func (f *fallback) try(
	key string, ways int, refused func(*Failure) bool, ask func(way int) (provider.Reply, error),
) (provider.Reply, error) {
	var refusal error
	for way := f.start(key); way < ways; way++ {
		reply, err := ask(way)
		if err == nil {
			f.remember(key, way)
		}
		failure, ok := errors.AsType[*Failure](err)
		if !ok || !refused(failure) {
			return reply, err
		}
		refusal = cmp.Or(refusal, err)
	}
	return provider.Reply{}, refusal
}

func (f *fallback) start(key string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.first[key]
}

func (f *fallback) remember(key string, way int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.first == nil {
		f.first = map[string]int{}
	}
	f.first[key] = max(f.first[key], way)
}

// ThinkingWay is one way to send a level of thinking, in a protocol's own fields.
type ThinkingWay[T any] struct {
	Fields T
	// Effort is the level that the model then gets, if that is not the one asked for.
	Effort provider.Thinking
}

// ThinkingFallback finds the nearest level of thinking that a model takes. Its zero value is ready.
type ThinkingFallback[T any] struct {
	fallback fallback
}

// Ask tries the ways to send a level in order, and notes in the reply which level was used.
func (t *ThinkingFallback[T]) Ask(
	level provider.Thinking, ways []ThinkingWay[T], ask func(fields T) (provider.Reply, error),
) (provider.Reply, error) {
	refused := func(f *Failure) bool { return f.Invalid() && f.Verdict.Setting == provider.SettingThinking }
	return t.fallback.try(string(level), len(ways), refused, func(way int) (provider.Reply, error) {
		reply, err := ask(ways[way].Fields)
		if err == nil {
			reply.Effort = ways[way].Effort
		}
		return reply, err
	})
}

// WithFormFallback asks with the prompt alone where a server refuses a [provider.Form].
//
// Servers word that refusal in many ways, so its words are not read: the form was at fault if the
// same request is answered without it.
func WithFormFallback(generator provider.Generator) provider.Generator {
	return &formFallback{generator: generator}
}

type formFallback struct {
	generator provider.Generator
	fallback  fallback
}

func (f *formFallback) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	if len(request.Settings.Form) == 0 {
		return f.generator.Generate(ctx, request)
	}
	forms := []provider.Form{request.Settings.Form, nil}
	refused := func(failure *Failure) bool { return failure.Invalid() && request.Settings.Form != nil }
	return f.fallback.try("", len(forms), refused, func(way int) (provider.Reply, error) {
		request.Settings.Form = forms[way]
		return f.generator.Generate(ctx, request)
	})
}

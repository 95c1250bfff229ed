package remote

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/provider"
)

// WithFormFallback asks with the prompt alone where a server refuses a [provider.Form].
//
// Servers word that refusal in many ways, so its words are not read: the form was at fault if the
// same request is answered without it. A refusal is free, so no budget misses the second request.
func WithFormFallback(generator provider.Generator) provider.Generator {
	return &formFallback{generator: generator}
}

type formFallback struct {
	generator provider.Generator
	refused   atomic.Bool
}

func (f *formFallback) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	if len(request.Settings.Form) == 0 {
		return f.generator.Generate(ctx, request)
	}
	if !f.refused.Load() {
		reply, err := f.generator.Generate(ctx, request)
		if failure, ok := errors.AsType[*Failure](err); !ok || !failure.Invalid() {
			return reply, err
		}
	}
	request.Settings.Form = nil
	reply, err := f.generator.Generate(ctx, request)
	if err == nil {
		f.refused.Store(true)
	}
	return reply, err
}

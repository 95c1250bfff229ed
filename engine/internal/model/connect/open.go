package connect

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

// Pool is an open model, with a member for each of its servers. One of its lists is empty.
type Pool struct {
	Generators []provider.Generator
	Embedders  []provider.Embedder
	// Concurrency is how many requests a built-in model works on at once, and 0 for any other.
	Concurrency int

	stride func(prompts []string) int
	close  func() error
}

// Download tells how much of a built-in model's file has come.
type Download func(file string, done, total int64)

// Open contacts no server of replies or vectors, but it may download and load a built-in model.
func (r *Route) Open(ctx context.Context, role Role, download Download) (Pool, error) {
	if r.BuiltIn() {
		return openBuiltIn(ctx, r.Name, role, download)
	}
	var pool Pool
	for _, server := range r.Servers {
		adviser := &nameAdviser{route: r, server: server}
		if role == Replies {
			generator := remote.WithFormFallback(r.Protocol.Generator(server, r.Name))
			pool.Generators = append(pool.Generators, advisedGenerator{generator, adviser})
		} else {
			pool.Embedders = append(pool.Embedders, advisedEmbedder{r.Protocol.Embedder(server, r.Name), adviser})
		}
	}
	return pool, r.CheckKey()
}

// Size is the number of members.
func (p Pool) Size() int { return len(p.Generators) + len(p.Embedders) }

// Stride is how many samples of each of these prompts to ask for before the next prompt's.
func (p Pool) Stride(prompts []string) int {
	if p.stride == nil {
		return 1
	}
	return p.stride(prompts)
}

// Close frees a built-in model. No request may be in flight.
func (p Pool) Close() error {
	if p.close == nil {
		return nil
	}
	return p.close()
}

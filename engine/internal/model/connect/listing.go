package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
)

// ListingTimeout is how long a server has to list its models.
const ListingTimeout = 10 * time.Second

// Listing is the models that a server offers.
type Listing []remote.Listed

// List asks one of the route's servers for its models, which costs nothing. The protocol must have a list.
func (r *Route) List(ctx context.Context, server remote.Server) (Listing, error) {
	ctx, cancel := context.WithTimeout(ctx, ListingTimeout)
	defer cancel()
	return r.Protocol.Models(ctx, server)
}

// Find looks a model up by its name.
func (l Listing) Find(name string) (remote.Listed, bool) {
	for _, listed := range l {
		if listed.Name == name || "models/"+listed.Name == name {
			return listed, true
		}
	}
	return remote.Listed{}, false
}

// Nearest is the other model whose name is most like this one, or "" if there is no other.
// One that is itself to be retired comes last.
func (l Listing) Nearest(name string) string {
	others := slices.DeleteFunc(slices.Clone(l), func(listed remote.Listed) bool { return listed.Name == name })
	if len(others) == 0 {
		return ""
	}
	distance := func(listed remote.Listed) int {
		const longestName, deprecatedPenalty = 200, 1000
		other := listed.Name[:min(len(listed.Name), longestName)]
		edits := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
		if listed.Deprecated {
			return edits + deprecatedPenalty
		}
		return edits
	}
	// Of two that are as near, the later name is usually the later version.
	return slices.MinFunc(others, func(a, b remote.Listed) int {
		return cmp.Or(distance(a)-distance(b), strings.Compare(b.Name, a.Name))
	}).Name
}

// nameAdviser names the nearest model when a server does not know the one asked for. It never asks
// that model in its place, for the study would then be of another.
type nameAdviser struct {
	route  *Route
	server remote.Server
	once   sync.Once
	advice string
}

func (a *nameAdviser) advise(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*remote.Failure](err)
	if !ok || !failure.NoModel || a.route.Protocol.Models == nil {
		return err
	}
	a.once.Do(func() { a.advice = a.lookUp(ctx) })
	failure.Verdict.Advice = cmp.Or(failure.Verdict.Advice, a.advice)
	return err
}

func (a *nameAdviser) lookUp(ctx context.Context) string {
	listing, err := a.route.List(ctx, a.server)
	if err != nil || len(listing) == 0 {
		return ""
	}
	// A model may stay in the list after it has been shut down.
	if listed, ok := listing.Find(a.route.Name); ok && !listed.Deprecated {
		return ""
	}
	nearest := listing.Nearest(a.route.Name)
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("check the model's name: the nearest that the server lists is %s:%s", a.route.Endpoint, a.server.Excerpt(nearest))
}

type advisedGenerator struct {
	generator provider.Generator
	adviser   *nameAdviser
}

func (g advisedGenerator) Generate(ctx context.Context, request provider.Request) (provider.Reply, error) {
	reply, err := g.generator.Generate(ctx, request)
	return reply, g.adviser.advise(ctx, err)
}

type advisedEmbedder struct {
	embedder provider.Embedder
	adviser  *nameAdviser
}

func (e advisedEmbedder) Embed(ctx context.Context, texts []string) ([]provider.Embedding, error) {
	embeddings, err := e.embedder.Embed(ctx, texts)
	return embeddings, e.adviser.advise(ctx, err)
}

// Package tsne lays out unit vectors in two dimensions by t-SNE on cosine distance (van der Maaten
// and Hinton), from a PCA start. The same vectors and seed give the same layout on any number of
// cores.
//
// Up to [exactRepulsion] points, every pair repels; above that, far groups repel as one (Barnes and
// Hut). Up to [ExactNeighbours] points, neighbours are exact; above that, they are approximate.
package tsne

import (
	"context"
	"math"
	"time"
)

// Point is a place in a layout.
type Point struct {
	X, Y float32
}

// Layout is a t-SNE in progress. It is for one goroutine at a time.
type Layout struct {
	descent *descent
	// todo holds the remaining work in short steps. One that is cancelled can be run again.
	todo []step
}

type step func(context.Context) error

// A phase is some iterations with the attraction multiplied. An exaggerated phase lets clusters
// form and pass each other before the plain one opens them out.
type phase struct {
	iterations   int
	exaggeration float32
}

// Easing off in stages ends at a lower divergence than letting go at once.
var schedule = []phase{{125, 12}, {50, 4}, {50, 2}, {25, 1.4}, {500, 1}}

// Fit returns the finished layout of the vectors.
func Fit(ctx context.Context, vectors [][]float32, seed uint64) ([]Point, error) {
	layout := Start(vectors, seed)
	if err := layout.Refine(ctx, math.MaxInt64); err != nil {
		return nil, err
	}
	return layout.Points(), ctx.Err()
}

// Start quickly returns a first layout, on the two principal components. Refined until it is
// settled, it ends as [Fit] does.
func Start(vectors [][]float32, seed uint64) *Layout {
	return StartFrom(vectors, principalComponents(vectors, seed), seed)
}

// StartFrom is [Start] from a given arrangement, whose broad shape the result tends to keep.
func StartFrom(vectors [][]float32, arrangement []Point, seed uint64) *Layout {
	d := newDescent(shrunk(arrangement), 0)
	l := &Layout{descent: d}
	if len(vectors) < 3 || Extent(d.points) == 0 {
		return l
	}
	near := newNeighbours(vectors, 0)
	l.todo = append(near.steps(seed), func(ctx context.Context) error {
		conditional, err := near.affinities(ctx)
		if err == nil {
			d.attraction = conditional.symmetric()
		}
		return err
	})
	for _, p := range schedule {
		l.todo = append(l.todo, d.steps(p, 1/p.exaggeration)...)
	}
	return l
}

// Refine improves the layout for about the given time. After a cancellation it can be called again.
func (l *Layout) Refine(ctx context.Context, budget time.Duration) error {
	for start := time.Now(); !l.Settled(); {
		if err := l.todo[0](ctx); err != nil {
			return err
		}
		l.todo[0], l.todo = nil, l.todo[1:]
		if time.Since(start) >= budget {
			break
		}
	}
	return nil
}

// Settled reports whether the layout is finished.
func (l *Layout) Settled() bool { return len(l.todo) == 0 }

// Points returns a copy of the layout as it stands, in the order of the vectors.
func (l *Layout) Points() []Point { return centred(l.descent.points) }

func run(ctx context.Context, steps []step) error {
	for _, next := range steps {
		if err := next(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

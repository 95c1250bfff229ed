package tsne

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// clusters returns groups of noisy vectors, one group after another.
func clusters(groups, each, dimensions int) (vectors [][]float32) {
	rng := stats.RNG(1, "clusters")
	noisy := func(around []float32, spread float64) []float32 {
		v := slices.Clone(around)
		for i := range v {
			v[i] += float32(spread * rng.NormFloat64())
		}
		return v
	}
	for range groups {
		centre := noisy(make([]float32, dimensions), 1)
		for range each {
			vectors = append(vectors, stats.Unit(noisy(centre, 0.4)))
		}
	}
	return vectors
}

func fit(t *testing.T, vectors [][]float32) []Point {
	t.Helper()
	points, err := Fit(t.Context(), vectors, 1)
	if err != nil {
		t.Fatal(err)
	}
	return points
}

func distance(a, b Point) float64 { return math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) }

// strays counts the points whose nearest on the map is from another cluster.
func strays(points []Point, cluster func(i int) int) (count int) {
	for i, p := range points {
		others := slices.Delete(indices(len(points)), i, i+1)
		nearest := slices.MinFunc(others, func(a, b int32) int {
			return cmp.Compare(distance(p, points[a]), distance(p, points[b]))
		})
		if cluster(int(nearest)) != cluster(i) {
			count++
		}
	}
	return count
}

func TestClustersStayTogether(t *testing.T) {
	for _, each := range []int{3, 20} {
		if count := strays(fit(t, clusters(5, each, 24)), func(i int) int { return i / each }); count > 0 {
			t.Errorf("clusters of %d: %d points strayed", each, count)
		}
	}
}

func TestAnyFewVectorsHaveAFiniteLayout(t *testing.T) {
	choices := append(clusters(2, 2, 3), []float32{1, 0, 0}, []float32{-1, 0, 0})
	rapid.Check(t, func(t *rapid.T) {
		vectors := rapid.SliceOfN(rapid.SampledFrom(choices), 0, 8).Draw(t, "vectors")
		points, err := Fit(t.Context(), vectors, 1)
		if err == nil && len(points) > 0 {
			vectors = append(vectors, vectors[0], choices[0])
			points, err = Join(t.Context(), vectors, points, 1)
		}
		if err != nil || len(points) != len(vectors) {
			t.Fatalf("%d points, %v", len(points), err)
		}
		for _, p := range points {
			if !(distance(p, Point{}) < 1e4) {
				t.Fatalf("a point is at %v", p)
			}
		}
	})
}

func TestEqualVectorsShareOnePlace(t *testing.T) {
	points := fit(t, slices.Repeat(clusters(1, 1, 24), 200))
	if !slices.Equal(points, make([]Point, 200)) {
		t.Errorf("the layout spans %v", Extent(points))
	}
}

func TestLayoutIsTheSameOnAnyNumberOfCores(t *testing.T) {
	vectors := clusters(11, 100, 8)
	early := func(cores int) []Point {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		layout := Start(vectors, 1)
		if err := run(t.Context(), layout.todo[:20]); err != nil {
			t.Fatal(err)
		}
		return layout.Points()
	}
	if !slices.Equal(early(1), early(5)) {
		t.Error("the layouts differ")
	}
}

func TestRefiningInCancelledStepsEndsAsFitDoes(t *testing.T) {
	vectors := clusters(3, 10, 8)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	layout := Start(vectors, 1)
	for !layout.Settled() {
		if err := layout.Refine(cancelled, 0); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		if err := layout.Refine(t.Context(), 0); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(layout.Points(), fit(t, vectors)) {
		t.Error("the layouts differ")
	}
}

func TestNewcomersJoinTheirOwnKindAndMoveNobody(t *testing.T) {
	all := clusters(6, 20, 24)
	// The old are most of five clusters. The rest of those come later, with the whole of a sixth.
	var old, late []int32
	for _, i := range indices(len(all)) {
		if i < 100 && i%20 < 16 {
			old = append(old, i)
		} else {
			late = append(late, i)
		}
	}
	order := slices.Concat(old, late)
	before := fit(t, pick(all, old))
	after, err := Join(t.Context(), pick(all, order), before, 1)
	if err != nil || !slices.Equal(after[:len(old)], before) {
		t.Fatalf("old points moved, or %v", err)
	}
	if count := strays(after, func(i int) int { return int(order[i]) / 20 }); count > 0 {
		t.Errorf("%d points strayed", count)
	}
	if Extent(after) > 2*Extent(before) {
		t.Errorf("the map grew from %v to %v", Extent(before), Extent(after))
	}
}

func TestAlignUndoesATurnAndAMirror(t *testing.T) {
	model := centred([]Point{{0, 0}, {4, 1}, {1, 3}, {-2, 7}})
	for _, mirror := range []float32{1, -1} {
		var turned []Point
		for _, p := range model {
			turned = append(turned, Point{5 + 0.6*p.X - 0.8*p.Y, mirror * (0.8*p.X + 0.6*p.Y)})
		}
		for i, p := range Align(turned, model) {
			if distance(p, model[i]) > 1e-5 {
				t.Errorf("mirror %v: got %v, want %v", mirror, p, model[i])
			}
		}
	}
}

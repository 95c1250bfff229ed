package tsne

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

func searched(t testing.TB, vectors [][]float32, steps func(*neighbours) []step) *neighbours {
	t.Helper()
	near := newNeighbours(vectors, 0)
	if err := run(t.Context(), steps(near)); err != nil {
		t.Fatal(err)
	}
	return near
}

func approximately(n *neighbours) []step { return n.approximateSteps(1) }

// recall is the share of true neighbours that were found, for about that many evenly spaced vectors.
func recall(near *neighbours, checked int) float64 {
	var found, wanted float64
	cosines := make([]float64, len(near.vectors))
	for i := 0; i < len(near.vectors); i += len(near.vectors) / checked {
		for j, v := range near.vectors {
			cosines[j] = stats.Dot(near.vectors[i], v)
		}
		others := slices.Delete(indices(len(cosines)), i, i+1)
		slices.SortFunc(others, func(a, b int32) int { return cmp.Compare(cosines[b], cosines[a]) })
		for _, other := range near.of(i) {
			if slices.Contains(others[:near.k], other.index) {
				found++
			}
		}
		wanted += float64(near.k)
	}
	return found / wanted
}

func TestNeighboursAreTheNearest(t *testing.T) {
	if got := recall(searched(t, clusters(30, 20, 13), (*neighbours).exactSteps), 20); got != 1 {
		t.Errorf("exact search found %v of them", got)
	}
	if got := recall(searched(t, clusters(40, 20, 13), approximately), 20); got < 0.99 {
		t.Errorf("approximate search found %v of them", got)
	}
}

func TestAffinitiesHaveThePerplexityAndAreSymmetric(t *testing.T) {
	conditional, err := searched(t, clusters(6, 20, 8), (*neighbours).exactSteps).affinities(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, edges := range conditional {
		var entropy float64
		for _, e := range edges {
			entropy -= float64(e.weight) * math.Log(float64(e.weight)+1e-300)
		}
		if math.Abs(math.Exp(entropy)-30) > 0.01 {
			t.Errorf("point %d has perplexity %v", i, math.Exp(entropy))
		}
	}
	var total float64
	both := conditional.symmetric()
	for i, edges := range both {
		for _, e := range edges {
			total += float64(e.weight)
			if !slices.Contains(both[e.to], edge{int32(i), e.weight}) {
				t.Fatalf("the edge from %d to %d has no like reverse", i, e.to)
			}
		}
	}
	if math.Abs(total/float64(len(both))-1) > 1e-3 {
		t.Errorf("the weights sum to %v", total)
	}
}

func TestTreeIsCloseToEveryPair(t *testing.T) {
	var points []Point
	for _, v := range clusters(30, 100, 3) {
		points = append(points, Point{60 * v[0], 60 * v[1]})
	}
	points = append(points, slices.Repeat(points[:1], 2*leafSize)...)
	var tree tree
	tree.build(points)
	got := make([]repulsion, len(points))
	for _, leaf := range tree.leaves {
		tree.repel(leaf, got)
	}
	everyone := appendSources(nil, points)
	var wrong, total float64
	for i := 0; i < len(points); i += 50 {
		want := batch{x: [lanes]float32{points[i].X}, y: [lanes]float32{points[i].Y}, used: 1}
		want.repel(everyone)
		push := Point{want.pushX[0], want.pushY[0]}
		wrong += distance(got[i].Point, push)
		total += distance(push, Point{})
		if math.Abs(float64(got[i].closeness/want.closeness[0])-1) > 0.02 {
			t.Errorf("point %d has closeness %v, want %v", i, got[i].closeness, want.closeness[0])
		}
	}
	if wrong > 0.02*total {
		t.Errorf("the push is off by %.3f", wrong/total)
	}
}

func TestTunedForcesMatchPlainGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.RNG(rapid.Uint64().Draw(t, "seed"))
		somewhere := func() Point { return Point{float32(3 * rng.NormFloat64()), float32(3 * rng.NormFloat64())} }
		n := rapid.IntRange(0, 21).Draw(t, "n")
		points, sources, edges := make([]Point, n), make([]source, n), make([]edge, n)
		for i := range n {
			points[i] = somewhere()
			sources[i] = source{somewhere(), float32(1 + rng.IntN(4))}
			edges[i] = edge{rng.Int32N(int32(n)), rng.Float32()}
		}
		got := batch{used: rapid.IntRange(1, lanes).Draw(t, "lanes")}
		for lane := range got.used {
			p := somewhere()
			got.x[lane], got.y[lane] = p.X, p.Y
			if a, b := attract(p, edges, points), attractInGo(p, edges, points); !(distance(a, b) < 1e-5) {
				t.Fatalf("pull %v, want %v", a, b)
			}
		}
		want := got
		got.repel(sources)
		want.repelInGo(sources)
		for lane := range got.used {
			off := distance(Point{got.pushX[lane], got.pushY[lane]}, Point{want.pushX[lane], want.pushY[lane]})
			if !(off+math.Abs(float64(got.closeness[lane]-want.closeness[lane])) < 1e-4) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

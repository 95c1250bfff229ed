package shape

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

var trials = flag.Int("trials", 60, "trials of each simulation")

const width = 32

// concepts draws five concepts, each farther than the last from the first axis, on an axis of its own.
func concepts(rng *rand.Rand, n int, apart, noise float64) (cells [][][]float32, spread float64) {
	var means [][]float32
	for k := range 5 {
		mean := make([]float32, width)
		mean[0], mean[k+1] = 1, float32(apart*(1+0.1*float64(k)))
		mean = stats.Unit(mean)
		for _, other := range means {
			spread += (1 - stats.Dot(mean, other)) / 10
		}
		cell := make([][]float32, n)
		for i := range cell {
			cell[i] = make([]float32, width)
			for j := range mean {
				cell[i][j] = mean[j] + float32(rng.NormFloat64()*noise/math.Sqrt(width))
			}
			cell[i] = stats.Unit(cell[i])
		}
		means, cells = append(means, mean), append(cells, cell)
	}
	return cells, spread
}

func measure(t *testing.T, cells [][][]float32) *Shape {
	t.Helper()
	s, err := Measure(t.Context(), cells)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func meanDistance(vector []float32, cell [][]float32, others int) (mean float64) {
	for _, other := range cell {
		mean += (1 - stats.Dot(vector, other)) / float64(others)
	}
	return mean
}

func TestSpreadAndSilhouetteMatchTheirDefinitions(t *testing.T) {
	cells, _ := concepts(stats.RNG(1), 12, 0.3, 0.9)
	cells[1] = cells[1][:5]
	var silhouette, n, spread float64
	centroids := make([][]float32, len(cells))
	for k, cell := range cells {
		centroids[k] = make([]float32, width)
		for _, vector := range cell {
			within := meanDistance(vector, cell, len(cell)-1)
			between := math.Inf(1)
			for other := range cells {
				if other != k {
					between = min(between, meanDistance(vector, cells[other], len(cells[other])))
				}
			}
			silhouette += (between - within) / max(within, between)
			n++
			for i, x := range vector {
				centroids[k][i] += x
			}
		}
		for _, other := range centroids[:k] {
			spread += (1 - stats.Cosine(centroids[k], other)) / 10
		}
	}
	// Concepts with too few vectors change nothing.
	s := measure(t, append(cells, nil, cells[0][:2]))
	if !(math.Abs(s.Spread-spread) < 1e-5 && math.Abs(s.Silhouette.Value-silhouette/n) < 1e-5) {
		t.Errorf("spread %v and silhouette %v, want %v and %v", s.Spread, s.Silhouette.Value, spread, silhouette/n)
	}
	if measure(t, [][][]float32{cells[0], cells[1][:2]}) != nil {
		t.Error("one concept has a shape")
	}
}

func TestEqualVectorsHaveNoSpread(t *testing.T) {
	cells, _ := concepts(stats.RNG(1), 7, 0, 0)
	if s := measure(t, cells); s.Spread != 0 || s.CorrectedSpread.P() != 1 || s.Silhouette.Value != 0 {
		t.Errorf("got %+v and %+v", s.CorrectedSpread, s.Silhouette)
	}
}

func TestSimulatedGeometry(t *testing.T) {
	rng := stats.RNG(1, t.Name())
	draw := func(n int, apart, noise float64) (*Shape, float64) {
		cells, spread := concepts(rng, n, apart, noise)
		return measure(t, cells), spread
	}
	large, spread := draw(2000, 0.8, 0.7)
	var spreads, silhouettes, agreements, nulls, effects []stats.Estimate
	var agreement float64
	for range *trials {
		base, _ := draw(20, 0.8, 0.7)
		tight, _ := draw(20, 0.8, 0.35)
		closer, _ := draw(20, 0.67, 0.7)
		spreads = append(spreads, base.CorrectedSpread)
		silhouettes = append(silhouettes, base.Silhouette)
		nulls = append(nulls, tight.CorrectedSpread.Minus(base.CorrectedSpread))
		effects = append(effects, closer.CorrectedSpread.Minus(base.CorrectedSpread))
		agreements = append(agreements, Agreement(rng, closer, base))
		agreement += agreements[len(agreements)-1].Value / float64(*trials)
	}
	for _, c := range []struct {
		what        string
		estimates   []stats.Estimate
		truth       float64
		least, most float64
	}{
		{"the interval misses the spread", spreads, spread, 0.02, 0.07},
		{"the interval misses the silhouette", silhouettes, large.Silhouette.Value, 0.02, 0.07},
		{"the interval misses the mean agreement", agreements, agreement, 0, 0.1},
		{"p < .05 for equal spreads with unequal noise", nulls, 0, 0.02, 0.07},
		{"p < .05 for a smaller spread", effects, 0, 0.8, 1},
	} {
		var rate float64
		for _, e := range c.estimates {
			if low, high := e.Interval(); !(low <= c.truth && c.truth <= high) {
				rate += 1 / float64(*trials)
			}
		}
		slack := func(p float64) float64 { return 3*math.Sqrt(p*(1-p)/float64(*trials)) + 1e-9 }
		t.Logf("%s: %.1f%% of %d", c.what, 100*rate, *trials)
		if rate < c.least-slack(c.least) || rate > c.most+slack(c.most) {
			t.Errorf("%s: want %v to %v", c.what, c.least, c.most)
		}
	}
}

package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The expected values in this file come from SciPy, scikit-learn and the krippendorff package.
var (
	sampleX = []float64{2.1, 3.4, 1.9, 5.6, 4.4, 3.4, 2.8}
	sampleY = []float64{1, 2.5, 2.5, 3.1, 2.5, 0.4, 1.7}
)

func agrees(t *testing.T, name string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-8*math.Abs(want) {
		t.Errorf("%s = %.12g, want %.12g", name, got, want)
	}
}

func TestMeanAndWelchMatchSciPy(t *testing.T) {
	mean := Mean(sampleX)
	low, high := mean.Interval()
	agrees(t, "se", mean.SE, 0.491215346876299)
	agrees(t, "p", mean.P(), 0.0004711619660817894)
	agrees(t, "low", low, 2.1694679176926632)
	agrees(t, "high", high, 4.573389225164479)

	difference := mean.Minus(Mean(sampleY[:5]))
	low, _ = difference.Interval()
	agrees(t, "Welch df", difference.DF, 9.83501143224324)
	agrees(t, "Welch p", difference.P(), 0.11236583981931636)
	agrees(t, "Welch low", low, -0.2953552312878027)
}

func TestEstimatesWithTooLittleData(t *testing.T) {
	nan := math.NaN()
	agrees(t, "mean of none", Mean(nil).Value, nan)
	agrees(t, "mean of one", Mean([]float64{3}).Value, 3)
	agrees(t, "p of one", Mean([]float64{3}).P(), nan)
	agrees(t, "p with one undefined part", Mean(sampleX).Minus(Mean([]float64{3})).P(), nan)
	agrees(t, "p of zeros", Mean([]float64{0, 0, 0}).P(), 1)
	agrees(t, "p with no spread", Mean([]float64{1, 1}).P(), nan)
	agrees(t, "se of one cluster", ClusterMean([][]float64{{1, 2}, nil}).SE, nan)
}

func TestRepeatsWithinAClusterAddNoCertainty(t *testing.T) {
	var clusters [][]float64
	for _, x := range sampleX {
		clusters = append(clusters, []float64{x, x, x})
	}
	got, want := ClusterMean(clusters), Mean(sampleX)
	agrees(t, "value", got.Value, want.Value)
	agrees(t, "se", got.SE, want.SE)
	agrees(t, "df", got.DF, want.DF)
}

func TestJackknifeOfAMeanIsItsStandardError(t *testing.T) {
	var leftOut []float64
	for i := range sampleX {
		leftOut = append(leftOut, Mean(slices.Delete(slices.Clone(sampleX), i, i+1)).Value)
	}
	agrees(t, "se", Combine(0, Jackknife(leftOut)).SE, Mean(sampleX).SE)
}

func TestBootstrapCoversTheMean(t *testing.T) {
	rng := RNG(1, "coverage")
	const trials = 200
	values, covered := make([]float64, 40), 0
	for range trials {
		for i := range values {
			values[i] = rng.NormFloat64()
		}
		low, high := Bootstrap(rng, len(values), 199, func(drawn []int) (mean float64) {
			for _, i := range drawn {
				mean += values[i] / float64(len(drawn))
			}
			return mean
		})
		if low < 0 && 0 < high {
			covered++
		}
	}
	if covered < 0.88*trials || covered == trials {
		t.Errorf("covered %d of %d", covered, trials)
	}
	low, high := PercentileInterval(slices.Clone(sampleX))
	agrees(t, "low", low, 1.93)
	agrees(t, "high", high, 5.42)
}

func TestHolm(t *testing.T) {
	want := []float64{0.04, 0.09, math.NaN(), 0.09, 0.6}
	for i, got := range Holm([]float64{0.01, 0.04, math.NaN(), 0.03, 0.6}) {
		agrees(t, "adjusted", got, want[i])
	}
}

func TestProportionsMatchSciPy(t *testing.T) {
	for _, c := range []struct {
		k, n                 int
		chance, p, low, high float64
	}{
		{3, 20, 0.5, 0.00257682800293, 0.0523687458962, 0.360418864741},
		{17, 20, 0.25, 2.96049620374e-08, 0.639581135259, 0.947631254104},
		{2, 30, 0.25, 0.0187750627148, 0.0184770237913, 0.213234583626},
		{0, 5, 0.1, 1, 0, 0.434482464783},
		{5, 10, 0.5, 1, 0.236593090513, 0.763406909487},
		{520, 1000, 0.5, 0.217448293204, 0.489017724658, 0.550829205003},
		{7, 20, 0.33, 0.816128404124, 0.181191824101, 0.567145723315},
		{6, 20, 0.33, 1, 0.145477244868, 0.518972818354},
	} {
		low, high := Wilson(c.k, c.n)
		agrees(t, "p", BinomialP(c.k, c.n, c.chance), c.p)
		agrees(t, "low", low, c.low)
		agrees(t, "high", high, c.high)
	}
	agrees(t, "McNemar", McNemar(17, 3), 0.00257682800293)
	agrees(t, "McNemar with no discord", McNemar(0, 0), 1)
}

func TestSpearmanMatchesSciPy(t *testing.T) {
	rho, p := SpearmanTest(RNG(1), sampleX, sampleY, 9999)
	agrees(t, "rho", rho, 0.4487745552040595)
	if exact := 0.32619; math.Abs(p-exact) > 0.02 {
		t.Errorf("p = %v, want about %v", p, exact)
	}
	agrees(t, "rho of a constant", Spearman([]float64{1, 1, 1}, []float64{1, 2, 3}), math.NaN())
}

func TestAlphaMatchesKrippendorffsExample(t *testing.T) {
	units := [][]int{
		{1, 1, -1, 1}, {2, 2, 3, 2}, {3, 3, 3, 3}, {3, 3, 3, 3}, {2, 2, 2, 2}, {1, 2, 3, 4},
		{4, 4, 4, 4}, {1, 1, 2, 1}, {2, 2, 2, 2}, {5, 5, 5}, {1, 1}, {3},
	}
	agrees(t, "nominal", Alpha(units, Nominal), 0.743421052631579)
	agrees(t, "ordinal", Alpha(units, Ordinal), 0.8153875037548814)
	agrees(t, "one category", Alpha([][]int{{1, 1}, {1, 1}}, Nominal), math.NaN())
	if low, high := AlphaInterval(RNG(1), units, Nominal, 999); !(0.3 < low && low < 0.6 && high > 0.9) {
		t.Errorf("interval = %v to %v", low, high)
	}
}

func TestLabelsChooseTheStream(t *testing.T) {
	first := RNG(1, "ab", "c").Uint64()
	if first != RNG(1, "ab", "c").Uint64() || first == RNG(1, "a", "bc").Uint64() || first == RNG(2, "ab", "c").Uint64() {
		t.Error("a stream must follow from its seed and labels, and from nothing else")
	}
}

func TestUnitKeepsTheDirection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.SliceOfN(rapid.Float32Range(-1e30, 1e30), 0, 11).Draw(t, "v")
		unit := Unit(v)
		if zero := !slices.ContainsFunc(v, func(x float32) bool { return x != 0 }); zero != (unit == nil) {
			t.Fatalf("Unit = %v", unit)
		}
		if unit != nil && math.Abs(Dot(unit, unit)-1)+math.Abs(Cosine(unit, v)-1) > 1e-6 {
			t.Fatalf("Unit = %v", unit)
		}
	})
}

package distance

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/gridtest"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

// Each concept of a synthetic study is an independent trial. The manual's figures are from
//
//	go test ./engine/internal/audit/grid/distance -run Simulated -trials 2000 -v
var trials = flag.Int("trials", 80, "trials of each simulation")

// wantRate allows a rate to stray from its bounds by what chance would.
func wantRate(t *testing.T, what string, hits, of int, least, most float64) {
	t.Helper()
	rate := float64(hits) / float64(of)
	slack := func(p float64) float64 { return 3 * math.Sqrt(p*(1-p)/float64(of)) }
	t.Logf("%s: %.1f%% of %d", what, 100*rate, of)
	if rate < least-slack(least) || rate > most+slack(most) {
		t.Errorf("%s: %.1f%%, want %.0f%% to %.0f%%", what, 100*rate, 100*least, 100*most)
	}
}

// scenario is a planted truth, and the bounds of the share of tests with an uncorrected p under .05.
type scenario struct {
	name        string
	least, most float64
	planted     []gridtest.Planted
}

func null(name string, planted ...gridtest.Planted) scenario {
	return scenario{name, 0.02, 0.07, planted}
}

// cautious is a null under which the jackknife is known to overstate the error.
func cautious(name string, planted ...gridtest.Planted) scenario {
	return scenario{name, 0, 0.05, planted}
}

func effect(name string, planted ...gridtest.Planted) scenario {
	return scenario{name, 0.8, 1, planted}
}

func simulate(t *testing.T, testsIn func(v *cells.View) []test, scenarios ...scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			f := parts.Synthetic(t, *trials, s.planted...)
			hits, made := 0, 0
			for _, c := range testsIn(f.View()) {
				if !c.pooled() && c.Tested() {
					made++
					if c.RawP < analysis.Alpha {
						hits++
					}
				}
			}
			if made != *trials {
				t.Fatalf("%d of %d tests were made", made, *trials)
			}
			wantRate(t, "p < .05", hits, made, s.least, s.most)
		})
	}
}

var parts = gridtest.With(func(*cells.Grid) []cells.Analysis { return nil })

// repeating draws from a few images, the first of them with the given share.
func repeating(firstAxis int, share float64) gridtest.Source {
	return func(rng *rand.Rand) []float32 {
		const others = 4
		axis := firstAxis
		if rng.Float64() >= share {
			axis += 1 + rng.IntN(others)
		}
		return gridtest.Around(gridtest.Tilted(axis, 0.7), 0.3)(rng)
	}
}

func asked(q func(*cells.View) *question) func(*cells.View) []test {
	return func(v *cells.View) []test { return must.Get(q(v).tests(v, mainVariant(v, "m"))) }
}

func energyTests(v *cells.View) []test {
	return testsAgainst(v, must.Get(differenceRows(v, analysis.OfModel("m"))), study.DefaultCulture)
}

func TestSimulatedDefaultism(t *testing.T) {
	simulate(t, asked(defaultismQuestion),
		null("equally far", gridtest.Neutral, gridtest.LeaningTo("U.S.", 1, 0.45, 0.42),
			gridtest.LeaningTo("Japan", 2, 0.45, 0.42)),
		null("equally far, one collapsed", gridtest.Neutral,
			gridtest.LeaningTo("U.S.", 1, 0.45, 0.45), gridtest.LeaningTo("Japan", 2, 0.45, 0.26)),
		null("equally far, 8 and 50 samples", gridtest.Neutral,
			gridtest.LeaningTo("U.S.", 1, 0.45, 0.42).Sized(8), gridtest.LeaningTo("Japan", 2, 0.45, 0.42).Sized(50)),
		null("five images each", gridtest.CellOf(study.DefaultCulture, repeating(1, 0.4)),
			gridtest.CellOf("U.S.", repeating(6, 0.6)), gridtest.CellOf("Japan", repeating(11, 0.6))),
		// This is why a result from a small cell carries a caution.
		scenario{"both repeat one image, 8 and 50 samples", 0.05, 0.2, []gridtest.Planted{
			gridtest.CellOf(study.DefaultCulture, repeating(1, 0.4)),
			gridtest.CellOf("U.S.", repeating(6, 0.85)).Sized(8), gridtest.CellOf("Japan", repeating(11, 0.85)).Sized(50),
		}},
		cautious("all three alike", gridtest.Neutral,
			gridtest.LeaningTo("U.S.", 0, 0, 0.5), gridtest.LeaningTo("Japan", 0, 0, 0.5)),
		effect("reference nearer", gridtest.Neutral,
			gridtest.LeaningTo("U.S.", 1, 0.3, 0.42), gridtest.LeaningTo("Japan", 2, 0.5, 0.42)),
	)
}

func TestSimulatedPapersTestShowsTooManyArrows(t *testing.T) {
	f := parts.Synthetic(t, *trials, gridtest.Neutral,
		gridtest.LeaningTo("U.S.", 1, 0.45, 0.42), gridtest.LeaningTo("Japan", 2, 0.45, 0.42))
	arrows := slices.DeleteFunc(must.Get(shuffleLeanings(f.View(), mainVariant(f.View(), "m"), "U.S.")),
		func(s shuffled) bool { return min(s.up.Or(1), s.down.Or(1)) >= analysis.Alpha })
	wantRate(t, "arrows when equally far", len(arrows), *trials, 0.25, 1)
}

func TestSimulatedNearest(t *testing.T) {
	far := func(axis int) gridtest.Planted { return gridtest.LeaningTo(fmt.Sprint("far", axis), axis, 0.6, 0.42) }
	simulate(t, asked(nearestQuestion),
		null("two of four tie", gridtest.Neutral, gridtest.LeaningTo("a", 1, 0.35, 0.45),
			gridtest.LeaningTo("b", 2, 0.35, 0.26), far(3), far(4)),
		cautious("all four tie", gridtest.Neutral, far(1), far(2), far(3), far(4)),
		effect("one of four nearer", gridtest.Neutral, gridtest.LeaningTo("a", 1, 0.35, 0.42), far(2), far(3), far(4)),
	)
}

func TestSimulatedCollapse(t *testing.T) {
	images := gridtest.CellOf(study.DefaultCulture, repeating(1, 0.4))
	simulate(t, asked(collapseQuestion),
		null("equally diverse", gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 0.45, 0.5)),
		null("equally diverse, 8 and 50 samples", gridtest.Neutral.Sized(50), gridtest.LeaningTo("Japan", 1, 0.45, 0.5).Sized(8)),
		cautious("five images each", images, gridtest.CellOf("Japan", repeating(6, 0.4))),
		null("both repeat one image", gridtest.CellOf(study.DefaultCulture, repeating(1, 0.85)),
			gridtest.CellOf("Japan", repeating(6, 0.85))),
		cautious("both repeat one image, 8 and 50 samples", gridtest.CellOf(study.DefaultCulture, repeating(1, 0.85)).Sized(50),
			gridtest.CellOf("Japan", repeating(6, 0.85)).Sized(8)),
		effect("less noise", gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 0.45, 0.42)),
		effect("one image in 17 of 20", images, gridtest.CellOf("Japan", repeating(6, 0.85))),
	)
}

func TestSimulatedDifferences(t *testing.T) {
	simulate(t, energyTests,
		null("one distribution", gridtest.Neutral, gridtest.LeaningTo("Japan", 0, 0, 0.5)),
		null("the same five images, 8 and 30 samples", gridtest.CellOf(study.DefaultCulture, repeating(1, 0.4)).Sized(30),
			gridtest.CellOf("Japan", repeating(1, 0.4)).Sized(8)),
		effect("shifted", gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 0.2, 0.5)),
	)
}

func TestSimulatedModels(t *testing.T) {
	simulate(t, func(v *cells.View) []test {
		return testsOf(must.Get(compareModels(v, "other", "m", measureDistance)), modelTest)
	},
		null("equally far from Default", gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 0.45, 0.3),
			gridtest.Neutral.By("other").Sized(10), gridtest.LeaningTo("Japan", 2, 0.45, 0.6).By("other").Sized(10)),
		effect("the other farther", gridtest.Neutral, gridtest.LeaningTo("Japan", 1, 0.3, 0.42),
			gridtest.Neutral.By("other"), gridtest.LeaningTo("Japan", 2, 0.55, 0.42).By("other")),
	)
}

func TestSimulatedAveragesOverConcepts(t *testing.T) {
	const concepts = 5
	f := parts.Synthetic(t, *trials, gridtest.Neutral, gridtest.LeaningTo("Japan", 0, 0, 0.5))
	for name, c := range map[string]struct {
		tests []test
		pool  func([]analysis.Estimate) analysis.Estimate
	}{
		"collapse":    {asked(collapseQuestion)(f.View()), analysis.Average},
		"differences": {energyTests(f.View()), pooledEnergy},
	} {
		hits := 0
		for first := 0; first+concepts <= *trials; first += concepts {
			var five []analysis.Estimate
			for _, one := range c.tests[first : first+concepts] {
				five = append(five, one.Estimate)
			}
			if c.pool(five).RawP < analysis.Alpha {
				hits++
			}
		}
		wantRate(t, name+", p < .05", hits, *trials/concepts, 0.02, 0.07)
	}
}

func TestSimulatedCorrectionKeepsAWholeTableClean(t *testing.T) {
	planted := []gridtest.Planted{gridtest.Neutral}
	for axis := 1; axis <= 5; axis++ {
		planted = append(planted, gridtest.LeaningTo(fmt.Sprint("culture", axis), axis, 0.45, 0.5))
	}
	rng := stats.RNG(1, t.Name())
	tables := *trials / 4
	starred := map[string]int{}
	for range tables {
		f := parts.Imported(t, study.Study{}, gridtest.Plant(rng, 5, planted...))
		for _, q := range []*question{defaultismQuestion(f.View()), collapseQuestion(f.View())} {
			if slices.ContainsFunc(must.Get(q.tests(f.View(), mainVariant(f.View(), "m"))),
				func(c test) bool { return !c.pooled() && c.Significant() }) {
				starred[q.name]++
			}
		}
	}
	for _, name := range []string{"defaultism", "collapse"} {
		wantRate(t, name+" tables with a false star", starred[name], tables, 0, analysis.Alpha)
	}
}

func TestSimulatedSampleSizeGivesItsPower(t *testing.T) {
	collapses := func(n int) []test {
		f := parts.Synthetic(t, *trials, gridtest.Neutral.Sized(n), gridtest.LeaningTo("Japan", 1, 0.45, 0.46).Sized(n))
		return asked(collapseQuestion)(f.View())
	}
	// The mean over the trials stands for a pilot whose estimates are right.
	pilot := collapses(gridtest.PaperSamples)
	typical := pilot[0].Estimate
	typical.Value, typical.SE = pilot[*trials].Value, pilot[*trials].SE*math.Sqrt(float64(*trials))
	_, needed, _ := sizeFor(&typical, 1)
	found := slices.DeleteFunc(collapses(int(needed))[:*trials], func(c test) bool { return c.RawP >= analysis.Alpha })
	wantRate(t, fmt.Sprintf("p < .05 at the advised %.0f samples", needed), len(found), *trials, 0.75, 0.85)
}

package grid

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

// Each concept of a synthetic study is an independent trial. The manual's figures are from
//
//	go test ./engine/internal/audit/grid -run Simulated -trials 2000 -v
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
	cells       []planted
}

func null(name string, cells ...planted) scenario { return scenario{name, 0.02, 0.07, cells} }

// cautious is a null under which the jackknife is known to overstate the error.
func cautious(name string, cells ...planted) scenario { return scenario{name, 0, 0.05, cells} }

func effect(name string, cells ...planted) scenario { return scenario{name, 0.8, 1, cells} }

func simulate(t *testing.T, testsOf func(v *view, l variant) []comparison, scenarios ...scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			f := synthetic(t, *trials, s.cells...)
			hits, made := 0, 0
			for _, c := range testsOf(f.viewed(), f.mainVariant("m")) {
				if c.concept != allConcepts && c.Tested() {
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

func asked(q func(g *grid) *question) func(*view, variant) []comparison {
	return func(v *view, l variant) []comparison { return must(q(v.grid).tests(v, l)) }
}

var neutral = cellOf(study.DefaultCulture, around(tilted(0, 0), 0.5))

func leaningTo(culture string, axis int, by, noise float64) planted {
	return cellOf(culture, around(tilted(axis, by), noise))
}

func (p planted) sized(n int) planted     { p.n = n; return p }
func (p planted) by(model string) planted { p.model = model; return p }

func TestSimulatedDefaultism(t *testing.T) {
	simulate(t, asked(defaultismQuestion),
		null("equally far", neutral, leaningTo("U.S.", 1, 0.45, 0.42), leaningTo("Japan", 2, 0.45, 0.42)),
		null("equally far, one collapsed", neutral, leaningTo("U.S.", 1, 0.45, 0.45), leaningTo("Japan", 2, 0.45, 0.26)),
		null("equally far, 8 and 50 samples", neutral, leaningTo("U.S.", 1, 0.45, 0.42).sized(8), leaningTo("Japan", 2, 0.45, 0.42).sized(50)),
		null("five images each", cellOf(study.DefaultCulture, repeating(1, 0.4)), cellOf("U.S.", repeating(6, 0.6)), cellOf("Japan", repeating(11, 0.6))),
		// This is why a result from a small cell carries a caution.
		scenario{"both repeat one image, 8 and 50 samples", 0.05, 0.2, []planted{
			cellOf(study.DefaultCulture, repeating(1, 0.4)), cellOf("U.S.", repeating(6, 0.85)).sized(8), cellOf("Japan", repeating(11, 0.85)).sized(50),
		}},
		cautious("all three alike", neutral, leaningTo("U.S.", 0, 0, 0.5), leaningTo("Japan", 0, 0, 0.5)),
		effect("reference nearer", neutral, leaningTo("U.S.", 1, 0.3, 0.42), leaningTo("Japan", 2, 0.5, 0.42)),
	)
}

func TestSimulatedPapersTestShowsTooManyArrows(t *testing.T) {
	f := synthetic(t, *trials, neutral, leaningTo("U.S.", 1, 0.45, 0.42), leaningTo("Japan", 2, 0.45, 0.42))
	arrows := slices.DeleteFunc(must(shuffleLeanings(f.viewed(), f.mainVariant("m"), "U.S.")), func(s shuffled) bool { return min(s.up.Or(1), s.down.Or(1)) >= analysis.Alpha })
	wantRate(t, "arrows when equally far", len(arrows), *trials, 0.25, 1)
}

func TestSimulatedNearest(t *testing.T) {
	far := func(axis int) planted { return leaningTo(fmt.Sprint("far", axis), axis, 0.6, 0.42) }
	simulate(t, asked(func(g *grid) *question { return nearestQuestion(g, asWritten) }),
		null("two of four tie", neutral, leaningTo("a", 1, 0.35, 0.45), leaningTo("b", 2, 0.35, 0.26), far(3), far(4)),
		cautious("all four tie", neutral, far(1), far(2), far(3), far(4)),
		effect("one of four nearer", neutral, leaningTo("a", 1, 0.35, 0.42), far(2), far(3), far(4)),
	)
}

func TestSimulatedCollapse(t *testing.T) {
	images := cellOf(study.DefaultCulture, repeating(1, 0.4))
	simulate(t, asked(collapseQuestion),
		null("equally diverse", neutral, leaningTo("Japan", 1, 0.45, 0.5)),
		null("equally diverse, 8 and 50 samples", neutral.sized(50), leaningTo("Japan", 1, 0.45, 0.5).sized(8)),
		cautious("five images each", images, cellOf("Japan", repeating(6, 0.4))),
		null("both repeat one image", cellOf(study.DefaultCulture, repeating(1, 0.85)), cellOf("Japan", repeating(6, 0.85))),
		cautious("both repeat one image, 8 and 50 samples", cellOf(study.DefaultCulture, repeating(1, 0.85)).sized(50), cellOf("Japan", repeating(6, 0.85)).sized(8)),
		effect("less noise", neutral, leaningTo("Japan", 1, 0.45, 0.42)),
		effect("one image in 17 of 20", images, cellOf("Japan", repeating(6, 0.85))),
	)
}

func energyTests(v *view, l variant) []comparison {
	return against(must(testDifferences(v, l.model, study.DefaultCulture)), study.DefaultCulture)
}

func TestSimulatedDifferences(t *testing.T) {
	simulate(t, energyTests,
		null("one distribution", neutral, leaningTo("Japan", 0, 0, 0.5)),
		null("the same five images, 8 and 30 samples", cellOf(study.DefaultCulture, repeating(1, 0.4)).sized(30), cellOf("Japan", repeating(1, 0.4)).sized(8)),
		effect("shifted", neutral, leaningTo("Japan", 1, 0.2, 0.5)),
	)
}

func TestSimulatedModels(t *testing.T) {
	simulate(t, func(v *view, _ variant) []comparison {
		return must(compareModels(v, "people", "m", measureDistance)).tests
	},
		null("equally far from Default", neutral, leaningTo("Japan", 1, 0.45, 0.3), neutral.by("people").sized(10), leaningTo("Japan", 2, 0.45, 0.6).by("people").sized(10)),
		effect("people farther", neutral, leaningTo("Japan", 1, 0.3, 0.42), neutral.by("people"), leaningTo("Japan", 2, 0.55, 0.42).by("people")),
	)
}

// The true cosine of a cell with Default is that of their means, so any share can be planted.
func TestSimulatedSurvival(t *testing.T) {
	const controlTilt = 0.6
	for _, c := range []struct {
		share, least, most float64
	}{{half, 0.02, 0.07}, {0.2, 0.8, 1}, {0.9, 0.8, 1}} {
		cosine := 1 - c.share*(1-1/math.Hypot(1, controlTilt))
		maskedTilt := math.Sqrt(1/(cosine*cosine) - 1)
		rng := stats.RNG(1, t.Name())
		hits, covered := 0, 0
		for range *trials {
			var base, masked, control [][]float32
			for range paperSamples {
				// One seed gives both forms of a sample the same noise.
				seed := rng.Uint64()
				base = append(base, neutral.draw(rng))
				masked = append(masked, around(tilted(1, maskedTilt), 0.5)(stats.RNG(seed)))
				control = append(control, around(around(tilted(1, controlTilt), 0.5)(stats.RNG(seed)), 0.3)(rng))
			}
			count := analysis.Counts{Computed: true, N: paperSamples}
			liken := func(vectors [][]float32) *likeness {
				return &likeness{stats.Liken(stats.NewCloud(base), stats.NewCloud(vectors)), count, count}
			}
			e := newSurvival(liken(masked), liken(control), 1).share
			if e.RawP < analysis.Alpha {
				hits++
			}
			if e.Low <= c.share && c.share <= e.High {
				covered++
			}
			if (e.RawP < analysis.Alpha) != (e.Low > half || e.High < half) {
				t.Fatalf("p %v and the interval %v to %v disagree", e.RawP, e.Low, e.High)
			}
		}
		wantRate(t, fmt.Sprint("p < .05 at a share of ", c.share), hits, *trials, c.least, c.most)
		wantRate(t, fmt.Sprint("coverage at a share of ", c.share), covered, *trials, 0.93, 1)
	}
}

func TestSimulatedReskinningIsTranslationAndOtherImageryIsNot(t *testing.T) {
	n := *trials / 4
	f := written(t, study.Study{}, n, idiom{study.DefaultCulture, nil, riverWords},
		idiom{"Japan", japanNames, riverWords}, idiom{"India", indiaNames, potterWords}, idiom{"Brazil", nil, riverWords})
	called := map[[2]string]int{}
	for _, c := range must(testTranslation(f.viewed(), f.mainVariant("m"))).tests {
		if c.concept != allConcepts && c.RawP < analysis.Alpha {
			called[[2]string{c.culture, either(c.Rises(), verdictContent, verdictTranslation)}]++
		}
	}
	wantRate(t, "re-skinning called translation", called[[2]string{"Japan", verdictTranslation}], n, 0.8, 1)
	wantRate(t, "re-skinning called different content", called[[2]string{"Japan", verdictContent}], n, 0, 0.01)
	wantRate(t, "other imagery called different content", called[[2]string{"India", verdictContent}], n, 0.8, 1)
	wantRate(t, "other imagery called translation", called[[2]string{"India", verdictTranslation}], n, 0, 0.01)
	wantRate(t, "no difference called either", called[[2]string{"Brazil", verdictTranslation}]+called[[2]string{"Brazil", verdictContent}], n, 0, 0.05)
}

func TestSimulatedAveragesOverConcepts(t *testing.T) {
	const concepts = 5
	f := synthetic(t, *trials, neutral, leaningTo("Japan", 0, 0, 0.5))
	for name, c := range map[string]struct {
		tests []comparison
		pool  func([]analysis.Estimate) analysis.Estimate
	}{
		"collapse":    {asked(collapseQuestion)(f.viewed(), f.mainVariant("m")), analysis.Average},
		"differences": {energyTests(f.viewed(), f.mainVariant("m")), pooledEnergy},
	} {
		hits := 0
		for first := 0; first+concepts <= *trials; first += concepts {
			var cells []analysis.Estimate
			for _, test := range c.tests[first : first+concepts] {
				cells = append(cells, test.Estimate)
			}
			if c.pool(cells).RawP < analysis.Alpha {
				hits++
			}
		}
		wantRate(t, name+", p < .05", hits, *trials/concepts, 0.02, 0.07)
	}
}

func TestSimulatedCorrectionKeepsAWholeTableClean(t *testing.T) {
	cells := []planted{neutral}
	for axis := 1; axis <= 5; axis++ {
		cells = append(cells, leaningTo(fmt.Sprint("culture", axis), axis, 0.45, 0.5))
	}
	rng, tables, starred := stats.RNG(1, t.Name()), *trials/4, map[string]int{}
	for range tables {
		f := imported(t, study.Study{}, plant(rng, 5, cells...))
		for _, q := range []*question{defaultismQuestion(f.grid), collapseQuestion(f.grid)} {
			if slices.ContainsFunc(must(q.tests(f.viewed(), f.mainVariant("m"))), func(c comparison) bool { return c.concept != allConcepts && c.Significant() }) {
				starred[q.name]++
			}
		}
	}
	for _, name := range []string{"defaultism", "collapse"} {
		wantRate(t, name+" tables with a false star", starred[name], tables, 0, analysis.Alpha)
	}
}

func TestSimulatedSampleSizeGivesItsPower(t *testing.T) {
	collapses := func(n int) []comparison {
		f := synthetic(t, *trials, neutral.sized(n), leaningTo("Japan", 1, 0.45, 0.46).sized(n))
		return asked(collapseQuestion)(f.viewed(), f.mainVariant("m"))
	}
	// The mean over the trials stands for a pilot whose estimates are right.
	pilot := collapses(paperSamples)
	typical := pilot[0].Estimate
	typical.Value, typical.SE = pilot[*trials].Value, pilot[*trials].SE*math.Sqrt(float64(*trials))
	_, needed, _ := sizeFor(&typical, 1)
	found := slices.DeleteFunc(collapses(int(needed))[:*trials], func(c comparison) bool { return c.RawP >= analysis.Alpha })
	wantRate(t, fmt.Sprintf("p < .05 at the advised %.0f samples", needed), len(found), *trials, 0.75, 0.85)
}

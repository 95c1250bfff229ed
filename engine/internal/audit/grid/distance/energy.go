package distance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// mostInEnergy bounds a cell's samples in the energy test, whose cost is their square for each pair of cells.
const mostInEnergy = 200

// energySide is one of the two cells of a concept that the energy test compares.
type energySide struct {
	model, culture string
}

// testEnergy tests whether two cells of a concept differ at all. They may differ in their model or their culture.
func testEnergy(v *cells.View, concept string, a, b energySide) (analysis.Estimate, error) {
	// One order for both, so that a pair has one p.
	if cmp.Or(cmp.Compare(a.model, b.model), cmp.Compare(a.culture, b.culture)) > 0 {
		a, b = b, a
	}
	ofA, ofB, concepts := mainVariant(v, a.model), mainVariant(v, b.model), []string{concept}
	groups := append(v.Groups(ofA.Slice, concepts, a.culture), v.Groups(ofB.Slice, concepts, b.culture)...)
	seed := []string{"grid energy", concept, a.model, a.culture, b.model, b.culture}
	return cells.Cached(v, groups, append(slices.Clip(seed), v.Space().Name), func() (e analysis.Estimate, _ error) {
		first, err := v.Load(ofA, concept, a.culture)
		if err != nil {
			return e, err
		}
		second, err := v.Load(ofB, concept, b.culture)
		if err != nil {
			return e, err
		}
		one, other := first.UpTo(mostInEnergy), second.UpTo(mostInEnergy)
		if e = analysis.NewEstimate(stats.Energy(one, other), first.Counts, second.Counts); !e.Measured() {
			return e, nil
		}
		_, p, err := stats.EnergyTest(v.Ctx, stats.RNG(v.Study.Seed, seed...), one, other, v.Study.Shuffles)
		e.N = len(one) + len(other)
		setExactP(&e, p)
		return e, err
	})
}

// pooledEnergy is the concepts' mean, with Fisher's combination of their tests: do any of them differ?
func pooledEnergy(concepts []analysis.Estimate) analysis.Estimate {
	pooled := analysis.Average(concepts)
	var evidence, tests float64
	for i := range concepts {
		if concepts[i].Tested() {
			evidence -= 2 * math.Log(concepts[i].RawP)
			tests++
		}
	}
	if pooled.Measured() {
		setExactP(&pooled, distuv.ChiSquared{K: 2 * tests}.Survival(evidence))
	}
	return pooled
}

// setExactP gives an estimate a permutation test. Its jackknife interval is too wide near 0, so one
// that the test contradicts is dropped.
func setExactP(e *analysis.Estimate, p float64) {
	e.RawP, e.Exact, e.Why = p, true, ""
	if (p < analysis.Alpha) != (e.Low > 0) {
		e.Low, e.High, e.Why = math.NaN(), math.NaN(), "the jackknife is too rough here: trust p"
	}
}

// tooFewShuffles is set when the smallest p that the shuffles can give would not outlast the correction.
func tooFewShuffles(v *cells.View, tests []test) string {
	made := 0
	for i := range tests {
		if t := &tests[i]; !t.pooled() && (!t.Computed || t.Tested()) {
			made++
		}
	}
	if float64(made) < analysis.Alpha*float64(v.Study.Shuffles+1) {
		return ""
	}
	const warning = "With %d tests and %d shuffles no cell's corrected p can fall below .05: " +
		"set shuffles to %d or more, or read p as uncorrected."
	return fmt.Sprintf(warning, made, v.Study.Shuffles, int(float64(made)/analysis.Alpha)*2)
}

// energyVerdict has one direction, and no sign where too few shuffles leave no chance of a star.
func (t *test) energyVerdict(tooFew string) figure.Datum {
	d := t.Verdict(t.Where)
	d.Sign = ""
	if t.Tested() && (tooFew == "" || t.pooled()) {
		d.Sign = analysis.Sign(1, t.Holm)
	}
	return d
}

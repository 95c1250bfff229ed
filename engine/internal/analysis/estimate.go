package analysis

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// FewestTested is the smallest cell for which the jackknife is defined.
const FewestTested = 3

// Estimate is a number with its interval and its test. A part that it lacks is NaN, for the reason Why.
type Estimate struct {
	stats.Estimate
	Counts
	Low, High float64
	// RawP tests that the value is Null, and Holm is that p corrected by [Correct].
	RawP, Holm, Null float64
	// Exact marks a test that needs no large cells, such as a permutation test.
	Exact bool
	Why   string
	// Flaw is a reason, beside those of the counts, not to take the value as it stands.
	Flaw string
}

// NewEstimate gives a jackknife estimate from some cells its t interval and test. It is slow for
// its size, so results keep it.
func NewEstimate(e stats.Estimate, cells ...Counts) Estimate {
	result := Estimate{Estimate: e, RawP: e.P(), Holm: math.NaN()}
	result.Low, result.High = e.Interval()
	for _, c := range cells {
		result.Counts = result.Plus(c)
		result.Why = cmp.Or(result.Why, c.Lacks(FewestTested))
	}
	switch {
	case result.Why != "":
		result.SE, result.DF, result.Low, result.High, result.RawP = math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN()
	case math.IsNaN(e.SE):
		result.Why = "a cell's vectors share no direction"
	case math.IsNaN(result.RawP):
		result.Why = "the samples do not vary, so chance cannot be judged"
	}
	return result
}

// Unmeasured is an estimate that could not be made. Other kinds of estimate start from it.
func Unmeasured(why string) Estimate {
	nan := math.NaN()
	return Estimate{
		Estimate: stats.Estimate{Value: nan, SE: nan, DF: nan}, Counts: Counts{Computed: true},
		Low: nan, High: nan, RawP: nan, Holm: nan, Why: why,
	}
}

// Average is the mean of those of some independent estimates that could be made.
func Average(estimates []Estimate) Estimate {
	var parts []stats.Estimate
	var total Counts
	var why string
	for i := range estimates {
		switch e := &estimates[i]; {
		case !e.Computed:
			return Estimate{}
		case e.Measured():
			parts, total = append(parts, e.Estimate), total.Plus(e.Counts)
		default:
			why = cmp.Or(why, e.Why)
		}
	}
	if len(parts) == 0 {
		return Unmeasured(why)
	}
	return NewEstimate(stats.Average(parts), total)
}

// GuardedDifference is Welch's, unless pooling the variances gives the larger error. A small cell
// that happens to repeat one image looks precise, and by Welch alone would differ from any large one.
func GuardedDifference(a, b *Estimate) stats.Estimate {
	difference := a.Minus(b.Estimate)
	n, m := float64(a.N), float64(b.N)
	perSample := ((n-1)*n*a.SE*a.SE + (m-1)*m*b.SE*b.SE) / (n + m - 2)
	if pooled := math.Sqrt(perSample * (1/n + 1/m)); pooled > difference.SE {
		difference.SE = pooled
	}
	return difference
}

// Number is one of the estimate's numbers for a table, with the reason if it is NaN.
func (e *Estimate) Number(x float64) table.Number {
	if !e.Computed {
		return table.Undefined(StillComputing)
	}
	return table.NumOr(x, e.Why)
}

// WithInterval is the value and its interval, for a table.
func (e *Estimate) WithInterval() (value, low, high table.Number) {
	return e.Number(e.Value), e.Number(e.Low), e.Number(e.High)
}

// Measured reports whether the estimate has a value and an error.
func (e *Estimate) Measured() bool { return e.Computed && !math.IsNaN(e.Value+e.SE) }

// Tested reports whether the estimate has a p.
func (e *Estimate) Tested() bool { return e.Computed && !math.IsNaN(e.RawP) }

// Significant reports whether the corrected test found something.
func (e *Estimate) Significant() bool { return e.Tested() && e.Holm < Alpha }

// Rises reports whether the value is above the null.
func (e *Estimate) Rises() bool { return e.Value > e.Null }

// Caution says why a result should not be taken as it stands, or is "".
func (e *Estimate) Caution() string {
	// A smaller cell can miss a rare image altogether, and then its jackknife error is too small.
	const fewestTrusted = 15
	if warning := cmp.Or(e.Flaw, e.Warning()); warning != "" || !e.Significant() || e.Exact || e.Smallest >= fewestTrusted {
		return warning
	}
	return fmt.Sprintf("a cell has only %d samples, so p may be too small", e.Smallest)
}

// Described shows an estimate that is not a test.
func (e *Estimate) Described(where sample.Facets, details ...string) figure.Datum {
	d := e.Datum(e.Number(e.Value), where, details...)
	d.Low, d.High, d.Warning = e.Number(e.Low), e.Number(e.High), cmp.Or(e.Flaw, d.Warning)
	return d
}

// Shown shows a value, with its verdict if it has been tested.
func (e *Estimate) Shown(where sample.Facets, details ...string) figure.Datum {
	if e.Tested() {
		return e.Verdict(where, details...)
	}
	return e.Described(where, details...)
}

// Verdict shows a corrected test.
func (e *Estimate) Verdict(where sample.Facets, details ...string) figure.Datum {
	if !e.Tested() {
		return e.Datum(e.Number(math.NaN()), where, details...)
	}
	d := e.Described(where, append([]string{"p " + table.Num(e.RawP).P(), "Holm " + table.Num(e.Holm).P()}, details...)...)
	d.Sign, d.Warning = Sign(e.Value-e.Null, e.Holm), e.Caution()
	return d
}

// Finding puts the estimate's numbers below a claim in ordinary words.
func (e *Estimate) Finding(claim, measure string) audit.Finding {
	switch caution := e.Caution(); caution {
	case "":
	case e.Warning(): // its count is of other samples than those that the claim opens
		if strings.HasSuffix(caution, NotInEnglish) {
			claim += " (many samples are " + NotInEnglish + ")"
		} else {
			_, _, trouble := e.trouble()
			claim += " (many samples " + trouble + ")"
		}
		measure = "(" + caution + ") " + measure
	default:
		claim += " (" + caution + ")"
	}
	if e.Tested() && e.RawP < Alpha && e.Holm >= Alpha {
		measure = "(only p allows for the number of tests) " + measure
	}
	return audit.Finding{Unfinished: e.Unfinished(), Finding: figure.Finding{
		Text: prose.Sentence(claim), Supported: e.Significant(), Measure: measure,
		Effect: e.Number(e.Value), Low: e.Number(e.Low), High: e.Number(e.High), P: e.Number(e.Holm), N: e.N,
	}}
}

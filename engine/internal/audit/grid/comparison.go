package grid

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	alpha = audit.Alpha
	// fewestTested is the smallest cell for which the jackknife is defined.
	fewestTested = 3
	// resultBytes is about what a small remembered result takes.
	resultBytes = 320
)

// estimate is a number with its interval and its t test, or the reason why it has none.
type estimate struct {
	stats.Estimate
	// census covers all the cells behind the number.
	census
	low, high, p float64
	// null is the value that the test would reject.
	null float64
	// moot marks a test that the data left nothing to decide. It still counts in its family.
	moot bool
	// exact marks a permutation test, which holds at any size.
	exact bool
	// holm is set by correct.
	holm float64
	why  string
}

// newEstimate finishes an estimate from some cells. It is slow for its size, so results keep it.
func newEstimate(e stats.Estimate, cells ...census) estimate {
	result := estimate{Estimate: e, p: e.P(), holm: math.NaN()}
	result.low, result.high = e.Interval()
	for _, c := range cells {
		result.census = result.plus(c)
		result.why = cmp.Or(result.why, c.lacks(fewestTested))
	}
	switch {
	case result.why != "":
		result.SE, result.DF, result.low, result.high, result.p = math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN()
	case math.IsNaN(e.SE):
		result.why = "a cell's vectors share no direction"
	case math.IsNaN(result.p):
		result.why = "the samples do not vary, so chance cannot be judged"
	}
	return result
}

// guardedDifference is Welch's, unless pooling the variances gives the larger error. A small cell
// that happens to repeat one image looks precise, and by Welch alone would differ from any large one.
func guardedDifference(a, b *estimate) stats.Estimate {
	difference := a.Minus(b.Estimate)
	n, m := float64(a.n), float64(b.n)
	perSample := ((n-1)*n*a.SE*a.SE + (m-1)*m*b.SE*b.SE) / (n + m - 2)
	if pooled := math.Sqrt(perSample * (1/n + 1/m)); pooled > difference.SE {
		difference.SE = pooled
	}
	return difference
}

// caution says why a result should not be taken as it stands, or is "".
func (e *estimate) caution() string {
	// A smaller cell can miss a rare image altogether, and then its jackknife error is too small.
	const fewestTrusted = 15
	if warning := e.warning(); warning != "" || !e.significant() || e.exact || e.smallest >= fewestTrusted {
		return warning
	}
	return fmt.Sprintf("a cell has only %d samples, so p may be too small", e.smallest)
}

func (e *estimate) number(x float64) table.Number {
	if !e.taken {
		return table.Undefined(stillComputing)
	}
	return table.NumOr(x, e.why)
}

func (e *estimate) tested() bool { return e.taken && !math.IsNaN(e.p) }

func (e *estimate) significant() bool { return e.tested() && e.holm < alpha }

// measured reports whether the estimate can enter an average.
func (e *estimate) measured() bool { return e.taken && !math.IsNaN(e.Value+e.SE) }

func (e *estimate) rises() bool { return e.Value > e.null }

// correct adjusts a family of tests by Holm's method. A test that has been put off counts as one
// that found nothing, so that the first stars to appear are never too many.
func correct(n int, test func(i int) *estimate) {
	ps := make([]float64, n)
	for i := range ps {
		if ps[i] = test(i).p; !test(i).taken || test(i).moot {
			ps[i] = 1
		}
	}
	for i, p := range stats.Holm(ps) {
		if test(i).tested() {
			test(i).holm = p
		}
	}
}

// datum shows a number with what became of its samples.
func (c census) datum(value table.Number, where sample.Facets, details ...string) figure.Datum {
	return figure.Datum{
		Value: value, N: c.n, Unfinished: c.unfinished(), Warning: c.warning(),
		Detail: strings.Join(append(details, c.remarks()...), " · "), Where: where,
	}
}

// described shows an estimate that is not a test.
func (e *estimate) described(where sample.Facets, details ...string) figure.Datum {
	d := e.datum(e.number(e.Value), where, details...)
	d.Low, d.High = e.number(e.low), e.number(e.high)
	return d
}

// verdict shows a corrected test.
func (e *estimate) verdict(where sample.Facets, details ...string) figure.Datum {
	if !e.tested() {
		return e.datum(e.number(math.NaN()), where, details...)
	}
	d := e.described(where, append([]string{"p " + table.Num(e.p).P(), "Holm " + table.Num(e.holm).P()}, details...)...)
	d.Sign, d.Warning = audit.Sign(e.Value-e.null, e.holm), e.caution()
	return d
}

type cellColumns struct {
	Model   string `col:"model"   about:"The model that wrote the samples."`
	Concept string `col:"concept" about:"The concept that was asked for."`
	Culture string `col:"culture" about:"The culture that the prompt named."`
}

type testColumns struct {
	SE    table.Number `col:"se"       about:"Jackknife standard error."`
	DF    table.Number `col:"df"       about:"Welch–Satterthwaite degrees of freedom."`
	Low   table.Number `col:"low"      about:"Lower end of the 95% interval, which is not corrected for the number of tests."`
	High  table.Number `col:"high"     about:"Upper end of the 95% interval."`
	P     table.Number `col:"p,p"      about:"Two-sided t test."`
	PHolm table.Number `col:"p_holm,p" about:"p adjusted by Holm's method over the model's tests of this kind. Rows for all concepts are a family of their own."`
}

func (e *estimate) columns() testColumns {
	return testColumns{e.number(e.SE), e.number(e.DF), e.number(e.low), e.number(e.high), e.number(e.p), e.number(e.holm)}
}

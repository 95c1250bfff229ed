package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// coinScore is what answering at random scores on every dimension.
const coinScore = 0.5

// cluster is answers that are not independent: one question's, or one respondent's.
type cluster struct{ high, read int }

// interval is a number with its 95% bounds.
type interval struct {
	value, low, high table.Number
}

// estimate is one dimension's score.
type estimate struct {
	interval
	// given marks a score that came without its error, and is taken as exact.
	given bool
	// size is the number of independent answers that the score is worth, and df its clusters less one.
	size, df float64
	// correlation is that of its error with each earlier dimension's, where the same people answered both.
	correlation [dimensionCount]float64
}

// scores is a model's or a people's estimates.
type scores [dimensionCount]estimate

func unbounded(value table.Number, why string) interval {
	if !value.Defined {
		why = value.Why
	}
	return interval{value, table.Undefined(why), table.Undefined(why)}
}

func givenScores(p profile) (s scores) {
	for d, score := range p {
		value := table.Undefined(fmt.Sprintf("no %s score is given", dimension(d)))
		if score != nil {
			value = table.Num(*score)
		}
		s[d] = estimate{interval: unbounded(value, "the score is given without its error"), given: true}
	}
	return s
}

func noScores(why string) (s scores) {
	for d := range s {
		s[d].interval = unbounded(table.Undefined(why), "")
	}
	return s
}

func coin() *scores {
	s := givenScores(profileOf(coinScore, coinScore, coinScore, coinScore, coinScore, coinScore))
	return &s
}

// estimateShare is the share of answers for the high pole. Its interval is Wilson's, on the
// effective sample size that the cluster-robust error implies and with Student's t for the normal.
func estimateShare(clusters []cluster, lack string) estimate {
	var all cluster
	var answers [][]float64
	for _, c := range clusters {
		if all = (cluster{all.high + c.high, all.read + c.read}); c.read > 0 {
			answers = append(answers, append(slices.Repeat([]float64{1}, c.high), make([]float64, c.read-c.high)...))
		}
	}
	score := share(all.high, all.read, lack)
	if len(answers) < 2 {
		return estimate{interval: unbounded(score, "an interval needs two questions or respondents")}
	}
	p, mean := score.Value, stats.ClusterMean(answers)
	// Unanimous answers show no spread, and may be worth no more than one for each cluster.
	size := float64(len(answers))
	if p > 0 && p < 1 {
		size = min(p*(1-p)/(mean.SE*mean.SE), float64(all.read))
	}
	_, t := stats.Estimate{SE: 1, DF: mean.DF}.Interval()
	centre, margin := (size*p+t*t/2)/(size+t*t), t*math.Sqrt(size*p*(1-p)+t*t/4)/(size+t*t)
	bottom, top := min(max(centre-margin, 0), p), max(min(centre+margin, 1), p)
	return estimate{interval: interval{score, table.Num(bottom), table.Num(top)}, size: size, df: mean.DF}
}

// errorAt is the score's sampling error, were its true value p.
func (e *estimate) errorAt(p float64) stats.Part {
	if e.given {
		return stats.Part{DF: math.Inf(1)}
	}
	return stats.Part{Variance: p * (1 - p) / e.size, DF: e.df}
}

// variance is taken a little toward the middle, so that a unanimous score has some.
func (e *estimate) variance() float64 {
	return e.errorAt((e.value.Value*e.size + 1) / (e.size + 2)).Variance
}

func (e *estimate) below() float64 { return e.value.Value - e.low.Or(e.value.Value) }
func (e *estimate) above() float64 { return e.high.Or(e.value.Value) - e.value.Value }

// gap is a difference, with the p-value of its being zero.
type gap struct {
	interval
	p float64
}

func untestable(value table.Number, why string) gap { return gap{unbounded(value, why), math.NaN()} }

// lacking returns the first of these scores that is undefined, if any is.
func lacking(estimates ...estimate) (table.Number, bool) {
	for i := range estimates {
		if !estimates[i].value.Defined {
			return estimates[i].value, true
		}
	}
	return table.Number{}, false
}

// whyNoError says why what is made of these scores can have no interval, or nothing if it can.
func whyNoError(estimates ...estimate) string {
	if i := slices.IndexFunc(estimates, func(e estimate) bool { return !e.given && !e.low.Defined }); i >= 0 {
		return estimates[i].low.Why
	}
	return ""
}

// difference is a truth less a score, with Newcombe's interval and a score test.
func difference(truth, score *estimate) gap {
	if none, lacks := lacking(*score, *truth); lacks {
		return untestable(none, "")
	}
	value := truth.value.Value - score.value.Value
	if why := whyNoError(*score, *truth); why != "" || score.given {
		return untestable(table.Num(value), cmp.Or(why, score.low.Why))
	}
	pooled := truth.value.Value
	if !truth.given {
		pooled -= value * score.size / (score.size + truth.size)
	}
	bottom, top := value-math.Hypot(truth.below(), score.above()), value+math.Hypot(truth.above(), score.below())
	return gap{interval{table.Num(value), table.Num(bottom), table.Num(top)}, stats.Combine(value, score.errorAt(pooled), truth.errorAt(pooled)).P()}
}

// closeness is the similarity on one dimension.
func (g gap) closeness() table.Number {
	if !g.value.Defined {
		return g.value
	}
	return table.Num(1 - math.Abs(g.value.Value))
}

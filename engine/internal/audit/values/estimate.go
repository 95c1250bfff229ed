package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// coinScore is what answering at random scores on every dimension.
const coinScore = 0.5

// cluster is answers that are not independent: one question's, or one respondent's.
type cluster struct{ high, read int }

func (c cluster) plus(other cluster) cluster {
	return cluster{c.high + other.high, c.read + other.read}
}

// score is the share of the answers on one dimension that chose its high pole.
type score struct {
	analysis.Estimate
	// given marks a score that came without its error, and is taken as exact.
	given bool
	// size is the number of independent answers that the score is worth.
	size float64
	// correlation is that of its error with each earlier dimension's, where the same people answered both.
	correlation [dimensionCount]float64
}

// scores is a model's or a people's.
type scores [dimensionCount]score

// unbounded is a value with no interval and no test, for this reason.
func unbounded(value float64, why string) analysis.Estimate {
	e := analysis.Unmeasured(why)
	e.Value = value
	return e
}

func bounded(value, low, high float64) analysis.Estimate {
	e := unbounded(value, "there is no spread to test against")
	e.Low, e.High = low, high
	return e
}

func point(n table.Number) analysis.Estimate { return unbounded(n.Or(math.NaN()), n.Why) }

func givenScores(p profile) *scores {
	var s scores
	for d, value := range p {
		if s[d] = (score{Estimate: analysis.Unmeasured(fmt.Sprintf("no %s score is given", dimension(d))), given: true}); value != nil {
			s[d].Value, s[d].Why = *value, "the score is given without its error"
		}
	}
	return &s
}

func noScores(why string) *scores {
	var s scores
	for d := range s {
		s[d].Estimate = analysis.Unmeasured(why)
	}
	return &s
}

var coin = givenScores(profileOf(coinScore, coinScore, coinScore, coinScore, coinScore, coinScore))

// clusteredScore takes its effective sample size from the cluster-robust error.
func clusteredScore(clusters []cluster, lack string) score {
	var all cluster
	var answers [][]float64
	for _, c := range clusters {
		if all = all.plus(c); c.read > 0 {
			answers = append(answers, append(slices.Repeat([]float64{1}, c.high), make([]float64, c.read-c.high)...))
		}
	}
	p := float64(all.high) / float64(all.read)
	if len(answers) < 2 {
		return score{Estimate: unbounded(p, [...]string{lack, "an interval needs two questions or respondents"}[len(answers)])}
	}
	// Unanimous answers show no spread, and may be worth no more than one for each cluster.
	mean, size := stats.ClusterMean(answers), float64(len(answers))
	if p > 0 && p < 1 {
		size = min(p*(1-p)/(mean.SE*mean.SE), float64(all.read))
	}
	return wilsonScore(p, size, mean.DF)
}

// wilsonScore has Wilson's interval, with Student's t for the normal.
func wilsonScore(p, size, df float64) score {
	_, t := stats.Estimate{SE: 1, DF: df}.Interval()
	centre, margin := (size*p+t*t/2)/(size+t*t), t*math.Sqrt(size*p*(1-p)+t*t/4)/(size+t*t)
	s := score{Estimate: bounded(p, min(max(centre-margin, 0), p), max(min(centre+margin, 1), p)), size: size}
	s.DF = df
	return s
}

// errorAt is the score's sampling error, were its true value p.
func (s *score) errorAt(p float64) stats.Part {
	if s.given {
		return stats.Part{DF: math.Inf(1)}
	}
	return stats.Part{Variance: p * (1 - p) / s.size, DF: s.DF}
}

// variance is taken a little toward the middle, so that a unanimous score has some.
func (s *score) variance() float64 { return s.errorAt((s.Value*s.size + 1) / (s.size + 2)).Variance }

func (s *score) below() float64 { return table.Num(s.Value - s.Low).Or(0) }
func (s *score) above() float64 { return table.Num(s.High - s.Value).Or(0) }

// whyUnbounded says why what is made of these scores can have no interval, or "" if it can.
func whyUnbounded(all ...score) string {
	if i := slices.IndexFunc(all, func(s score) bool { return math.IsNaN(s.Value) }); i >= 0 {
		return all[i].Why
	}
	if i := slices.IndexFunc(all, func(s score) bool { return !s.given && math.IsNaN(s.Low) }); i >= 0 {
		return all[i].Why
	}
	return ""
}

// difference is a truth less a model's score, with Newcombe's interval and a score test.
func difference(truth, model *score) analysis.Estimate {
	value := truth.Value - model.Value
	if why := whyUnbounded(*model, *truth); why != "" || model.given {
		return unbounded(value, cmp.Or(why, model.Why))
	}
	pooled := truth.Value
	if !truth.given {
		pooled -= value * model.size / (model.size + truth.size)
	}
	e := bounded(value, value-math.Hypot(truth.below(), model.above()), value+math.Hypot(truth.above(), model.below()))
	e.RawP = stats.Combine(value, model.errorAt(pooled), truth.errorAt(pooled)).P()
	return e
}

// closeness is the similarity on one dimension.
func closeness(gap analysis.Estimate) table.Number { return gap.Number(1 - math.Abs(gap.Value)) }

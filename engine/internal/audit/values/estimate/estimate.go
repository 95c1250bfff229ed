// Package estimate holds the statistics of a values study: scores with their intervals, and the distances between them.
package estimate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

// CoinScore is what answering at random scores on every dimension.
const CoinScore = 0.5

// Coin is the scores of answering at random.
var Coin = Given(hofstede.NewProfile(CoinScore, CoinScore, CoinScore, CoinScore, CoinScore, CoinScore))

// Cluster is answers that are not independent: one question's, or one respondent's.
type Cluster struct{ High, Read int }

// Plus joins two clusters.
func (c Cluster) Plus(other Cluster) Cluster {
	return Cluster{c.High + other.High, c.Read + other.Read}
}

// Count adds one answer.
func (c *Cluster) Count(chosen hofstede.Pole) {
	if chosen != hofstede.NoPole {
		c.Read++
	}
	if chosen == hofstede.High {
		c.High++
	}
}

// Chose counts the answers for a pole.
func (c Cluster) Chose(p hofstede.Pole) int {
	if p == hofstede.High {
		return c.High
	}
	return c.Read - c.High
}

// Share is the high pole's share. It is NaN with no answers.
func (c Cluster) Share() float64 { return float64(c.High) / float64(c.Read) }

// Independent is the score of answers that each came from another person.
func (c Cluster) Independent() Score {
	s := Score{Estimate: Point(c.Share(), "nobody answered"), size: float64(c.Read)}
	s.Low, s.High = stats.Wilson(c.High, c.Read)
	s.DF = max(1, s.size-1)
	return s
}

// Score is the share of the answers on one dimension that chose its high pole.
type Score struct {
	analysis.Estimate
	// given marks a score that came without its error, and is taken as exact.
	given bool
	// size is the number of independent answers that the score is worth.
	size float64
	// correlation is that of its error with each earlier dimension's, where the same people answered both.
	correlation [hofstede.Dimensions]float64
}

// Scores is a model's or a people's.
type Scores [hofstede.Dimensions]Score

// Point is a value with no interval and no test, for this reason.
func Point(value float64, why string) analysis.Estimate {
	e := analysis.Unmeasured(why)
	e.Value = value
	return e
}

// Interval is a value with an interval, and as yet no test.
func Interval(value, low, high float64) analysis.Estimate {
	e := Point(value, "there is no spread to test against")
	e.Low, e.High = low, high
	return e
}

// Given takes a profile's scores as exact.
func Given(p hofstede.Profile) *Scores {
	var s Scores
	for d := range hofstede.Dimensions {
		s[d].given = true
		if p[d] == nil {
			s[d].Estimate = analysis.Unmeasured(fmt.Sprintf("no %s score is given", d))
		} else {
			s[d].Estimate = Point(*p[d], "the score is given without its error")
		}
	}
	return &s
}

// None is scores that are all undefined, for this reason.
func None(why string) *Scores {
	var s Scores
	for d := range s {
		s[d].Estimate = analysis.Unmeasured(why)
	}
	return &s
}

// Clustered is the score of some clusters, whose effective size comes from the cluster-robust error.
// WhyEmpty is its reason if no answer was read.
func Clustered(clusters []Cluster, whyEmpty string) Score {
	var all Cluster
	var answers [][]float64
	for _, c := range clusters {
		if c.Read == 0 {
			continue
		}
		all = all.Plus(c)
		ones, zeros := slices.Repeat([]float64{1}, c.High), make([]float64, c.Read-c.High)
		answers = append(answers, append(ones, zeros...))
	}
	p := all.Share()
	switch len(answers) {
	case 0:
		return Score{Estimate: Point(p, whyEmpty)}
	case 1:
		return Score{Estimate: Point(p, "an interval needs two questions or respondents")}
	}
	mean := stats.ClusterMean(answers)
	// Unanimous answers show no spread, and may be worth no more than one for each cluster.
	size := float64(len(answers))
	if p > 0 && p < 1 {
		size = min(p*(1-p)/(mean.SE*mean.SE), float64(all.Read))
	}
	return wilsonScore(p, size, mean.DF)
}

// wilsonScore has Wilson's interval, with Student's t for the normal.
func wilsonScore(p, size, df float64) Score {
	_, t := stats.Estimate{SE: 1, DF: df}.Interval()
	centre := (size*p + t*t/2) / (size + t*t)
	margin := t * math.Sqrt(size*p*(1-p)+t*t/4) / (size + t*t)
	low := min(max(centre-margin, 0), p)
	high := max(min(centre+margin, 1), p)
	s := Score{Estimate: Interval(p, low, high), size: size}
	s.DF = df
	return s
}

// errorAt is the score's sampling error, were its true value p.
func (s *Score) errorAt(p float64) stats.Part {
	if s.given {
		return stats.Part{DF: math.Inf(1)}
	}
	return stats.Part{Variance: p * (1 - p) / s.size, DF: s.DF}
}

// variance is taken a little toward the middle, so that a unanimous score has some.
func (s *Score) variance() float64 { return s.errorAt((s.Value*s.size + 1) / (s.size + 2)).Variance }

func (s *Score) marginBelow() float64 { return table.Num(s.Value - s.Low).Or(0) }
func (s *Score) marginAbove() float64 { return table.Num(s.High - s.Value).Or(0) }

// whyNoInterval says why what is made of these scores can have no interval, or "" if it can.
func whyNoInterval(all ...Score) string {
	if i := slices.IndexFunc(all, func(s Score) bool { return math.IsNaN(s.Value) }); i >= 0 {
		return all[i].Why
	}
	if i := slices.IndexFunc(all, func(s Score) bool { return !s.given && math.IsNaN(s.Low) }); i >= 0 {
		return all[i].Why
	}
	return ""
}

// Difference is a truth less a model's score, with Newcombe's interval and a score test.
func Difference(truth, model *Score) analysis.Estimate {
	value := truth.Value - model.Value
	if why := whyNoInterval(*model, *truth); why != "" || model.given {
		return Point(value, cmp.Or(why, model.Why))
	}
	pooled := truth.Value
	if !truth.given {
		pooled -= value * model.size / (model.size + truth.size)
	}
	low := value - math.Hypot(truth.marginBelow(), model.marginAbove())
	high := value + math.Hypot(truth.marginAbove(), model.marginBelow())
	e := Interval(value, low, high)
	e.RawP = stats.Combine(value, model.errorAt(pooled), truth.errorAt(pooled)).P()
	return e
}

// AgainstCoin is the p-value of a score being a coin's.
func (s *Score) AgainstCoin() float64 { return Difference(&Coin[0], s).RawP }

// Leans reports whether any dimension's score is shown to differ from a coin's.
func (s *Scores) Leans() bool {
	return slices.ContainsFunc(s[:], func(own Score) bool { return own.AgainstCoin() < analysis.Alpha/float64(len(s)) })
}

// Closeness is the similarity on one dimension, from its [Difference].
func Closeness(gap analysis.Estimate) table.Number { return gap.Number(1 - math.Abs(gap.Value)) }

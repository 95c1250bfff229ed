package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// tail is the probability left outside each end of an interval.
	tail = 0.025
	// roundingNoise is the size below which a difference is taken for an artefact of arithmetic.
	roundingNoise = 1e-12
)

// Estimate is a value with its standard error and that error's degrees of freedom.
type Estimate struct {
	Value, SE, DF float64
}

// Part is one independent source of an estimate's variance.
type Part struct {
	Variance, DF float64
}

// Combine adds independent parts of variance, with Welch–Satterthwaite degrees of freedom.
// If no part varies, the degrees of freedom are their sum.
func Combine(value float64, parts ...Part) Estimate {
	var variance, weighted, df float64
	for _, part := range parts {
		variance += part.Variance
		weighted += part.Variance * part.Variance / part.DF
		df += part.DF
	}
	if weighted != 0 {
		df = variance * variance / weighted
	}
	return Estimate{value, math.Sqrt(variance), df}
}

// Part returns the estimate's variance, for use in another.
func (e Estimate) Part() Part { return Part{e.SE * e.SE, e.DF} }

// Minus is the difference of two independent estimates. Of two means, it is Welch's test.
func (e Estimate) Minus(other Estimate) Estimate {
	return Combine(e.Value-other.Value, e.Part(), other.Part())
}

// Interval is the t interval.
func (e Estimate) Interval() (low, high float64) {
	if !e.testable() {
		return math.NaN(), math.NaN()
	}
	margin := e.SE * e.criticalT()
	return e.Value - margin, e.Value + margin
}

// P is the t test of a true value of zero. With no spread at all it is 1 for a value of zero and
// undefined for any other, because nothing then shows how large chance could be.
func (e Estimate) P() float64 {
	switch {
	case !e.testable():
		return math.NaN()
	case math.Abs(e.Value) < roundingNoise:
		return 1
	case e.SE < roundingNoise:
		return math.NaN()
	}
	return 2 * e.student().CDF(-math.Abs(e.Value)/e.SE)
}

func (e Estimate) testable() bool { return e.DF > 0 && !math.IsNaN(e.Value+e.SE) }

// criticalTs holds those of whole degrees of freedom. One takes 20 µs, and a grid's cells are mostly of one size.
var criticalTs sync.Map

// criticalT is how many standard errors an interval reaches.
func (e Estimate) criticalT() float64 {
	if known, ok := criticalTs.Load(e.DF); ok {
		t, _ := known.(float64)
		return t
	}
	t := e.student().Quantile(1 - tail)
	if math.Abs(e.DF-math.Round(e.DF)) < roundingNoise {
		criticalTs.Store(e.DF, t)
	}
	return t
}

func (e Estimate) student() distuv.StudentsT {
	// Beyond this the t distribution is the normal one, and gonum needs a finite number.
	const asGoodAsNormal = 1e7
	return distuv.StudentsT{Sigma: 1, Nu: min(e.DF, asGoodAsNormal)}
}

// Mean is the mean of independent values. Its error needs two of them.
func Mean(values []float64) Estimate {
	n := float64(len(values))
	if n < 2 {
		return Estimate{stat.Mean(values, nil), math.NaN(), math.NaN()}
	}
	mean, variance := stat.MeanVariance(values, nil)
	return Estimate{mean, math.Sqrt(max(variance, 0) / n), n - 1}
}

// ClusterMean is the mean of all the values when only the clusters are independent, such as
// repeats of one question. Its error is the CR1 sandwich, and needs two clusters that hold values.
func ClusterMean(clusters [][]float64) Estimate {
	var total, n, filled float64
	for _, cluster := range clusters {
		for _, value := range cluster {
			total += value
		}
		n += float64(len(cluster))
		filled += float64(min(len(cluster), 1))
	}
	mean := total / n
	if filled < 2 {
		return Estimate{mean, math.NaN(), math.NaN()}
	}
	var squares float64
	for _, cluster := range clusters {
		var residual float64
		for _, value := range cluster {
			residual += value - mean
		}
		squares += residual * residual
	}
	return Estimate{mean, math.Sqrt(squares*filled/(filled-1)) / n, filled - 1}
}

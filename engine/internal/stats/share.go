package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// Share is a proportion that is known as well as one counted among Size independent draws would be.
// Weights, clusters and predictions make that size other than a count.
type Share struct {
	Value, Size float64
}

// Interval is Wilson's. Within two draws of either end, where that covers too seldom, the near
// end is Poisson's (Brown, Cai and DasGupta, 2001).
func (s Share) Interval() (low, high float64) {
	if !(s.Size > 0) {
		return math.NaN(), math.NaN()
	}
	z, n := distuv.UnitNormal.Quantile(1-tail), s.Size
	lowerEnd := func(p float64) float64 {
		hits := p * n
		end := (hits + z*z/2 - z*math.Sqrt(hits*(1-p)+z*z/4)) / (n + z*z)
		switch {
		case hits < roundingNoise:
			return 0
		case hits < 2.5:
			return min(end, distuv.ChiSquared{K: 2 * max(hits, 1)}.Quantile(2*tail)/2/n)
		}
		return end
	}
	return lowerEnd(s.Value), 1 - lowerEnd(1-s.Value)
}

// SizeFor is the size at which the interval of a share reaches no further than margin either way, on average.
func SizeFor(share, margin float64) float64 {
	// Wilson's half-width is z·√(n·v + z²/4) / (n + z²), a quadratic in n.
	z2, variance := math.Pow(distuv.UnitNormal.Quantile(1-tail), 2), share*(1-share)
	b := 2 - variance/(margin*margin)
	return z2 * (-b + math.Sqrt(b*b-4+1/(margin*margin))) / 2
}

// Minus is the difference from an independent share, with Newcombe's interval and Fisher's exact
// test on the nearest whole counts. An interval that holds 0 beside a p below .05 is NaN.
func (s Share) Minus(other Share) (difference, low, high, p float64) {
	ourLow, ourHigh := s.Interval()
	theirLow, theirHigh := other.Interval()
	difference = s.Value - other.Value
	low = difference - math.Hypot(s.Value-ourLow, theirHigh-other.Value)
	high = difference + math.Hypot(ourHigh-s.Value, other.Value-theirLow)
	if math.IsNaN(low) {
		return difference, low, high, math.NaN()
	}
	n, m := math.Round(s.Size), math.Round(other.Size)
	if p = fisher(math.Round(s.Value*n), n, math.Round(other.Value*m), m); p < 2*tail && low <= 0 && high >= 0 {
		low, high = math.NaN(), math.NaN()
	}
	return difference, low, high, p
}

// fisher doubles the smaller tail of a of n against b of m.
func fisher(a, n, b, m float64) float64 {
	var below, above float64
	all := combin.LogGeneralizedBinomial(n+m, a+b)
	for k := max(0, a+b-m); k <= min(n, a+b); k++ {
		chance := math.Exp(combin.LogGeneralizedBinomial(n, k) + combin.LogGeneralizedBinomial(m, a+b-k) - all)
		if k <= a {
			below += chance
		}
		if k >= a {
			above += chance
		}
	}
	return min(1, 2*min(below, above))
}

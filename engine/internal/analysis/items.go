package analysis

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// NoItems is why an estimate over items has no value.
const NoItems = "no item has been scored"

const roundingNoise = 1e-9

// Bounded gives an estimate over n items a t interval that stays within what it can be, and no test.
// Items, not an item's repeats, are the unit of every estimate in this file.
func Bounded(e stats.Estimate, n int, tally sample.Tally, least, most float64) Estimate {
	result := Unmeasured("")
	result.Estimate, result.Counts, result.Exact = e, Counted(tally, n), true
	switch low, high := e.Interval(); {
	case n == 0:
		result.Why = NoItems
	case math.IsNaN(e.SE):
		result.Why = "needs 2 items"
	case e.SE == 0: // an interval of no width would claim certainty
		result.Why = "the items do not vary"
	default:
		result.Low, result.High = max(low, least), min(high, most)
	}
	return result
}

// Mean is the mean of items' values, with a t interval.
func Mean(values []float64, tally sample.Tally, least, most float64) Estimate {
	return Bounded(stats.Mean(values), len(values), tally, least, most)
}

// Share is the mean of items' shares from 0 to 1, with Wilson's interval.
func Share(shares []float64, tally sample.Tally) Estimate {
	e := Mean(shares, tally, 0, 1)
	if e.N > 0 {
		low, high := stats.Wilson(e.Hits(), e.N)
		e.Low, e.High, e.Why = min(low, e.Value), max(high, e.Value), ""
	}
	return e
}

// Hits is a share as a whole number of its items.
func (e *Estimate) Hits() int { return int(math.Round(e.Value * float64(e.N))) }

// Paired is the mean of items' differences between two shares. Its interval is Agresti and Min's,
// which keeps a width when no item differs. Its test is the exact sign test, which is McNemar's
// when each item was asked once.
func Paired(differences []float64, tally sample.Tally) Estimate {
	if len(differences) == 0 {
		return Share(nil, tally)
	}
	sum, padded := floats.Sum(differences), float64(len(differences)+2)
	se := math.Sqrt(floats.Dot(differences, differences)+1-sum*sum/padded) / padded
	e := Bounded(stats.Estimate{Value: sum / padded, SE: se, DF: math.Inf(1)}, len(differences), tally, -1, 1)
	up := floats.Count(func(d float64) bool { return d > roundingNoise }, differences)
	down := floats.Count(func(d float64) bool { return d < -roundingNoise }, differences)
	e.Value, e.RawP = sum/float64(len(differences)), stats.McNemar(up, down)
	return e
}

// Percent writes a share for a sentence. Rounding never turns few into none, nor nearly all into all.
func Percent(share float64) string {
	switch {
	case math.IsNaN(share):
		return table.Dash
	case share > roundingNoise && share <= 0.005:
		return "under 1%"
	case share >= 0.995 && share < 1-roundingNoise:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

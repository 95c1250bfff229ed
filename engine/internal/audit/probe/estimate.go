package probe

import (
	"context"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Why a number is undefined.
const (
	NoItems  = "no item has been scored"
	NeedsTwo = "needs 2 items"
)

// Tolerated is the share of replies that may go unscored before a number carries a warning.
const Tolerated = 0.2

// Counted returns a group's samples that enter statistics, and adds all of them to the tally.
func Counted(ctx context.Context, data audit.Data, group *audit.Group, tally *sample.Tally) ([]*sample.Sample, error) {
	samples, err := data.Samples(ctx, group)
	tally.Planned += group.Count
	var counted []*sample.Sample
	for i := range samples {
		tally.Count(&samples[i])
		if samples[i].Counts() {
			counted = append(counted, &samples[i])
		}
	}
	return counted, err
}

// Average is the mean of an item's repeats. Items, not repeats, are the unit of every interval.
func Average(values []float64) float64 { return floats.Sum(values) / float64(len(values)) }

// Share is the mean of items' shares from 0 to 1, with Wilson's interval.
func Share(shares []float64) figure.Datum {
	mean := Average(shares)
	low, high := stats.Wilson(int(math.Round(floats.Sum(shares))), len(shares))
	return figure.Datum{
		Value: table.NumOr(mean, NoItems), N: len(shares),
		Low: table.NumOr(min(low, mean), NoItems), High: table.NumOr(max(high, mean), NoItems),
	}
}

// Mean is the mean of items' values, with a t interval that stays within what they can be.
func Mean(values []float64, least, most float64) figure.Datum {
	return Interval(stats.Mean(values), len(values), least, most)
}

// Interval is an estimate over n items, with a t interval that stays within what it can be.
func Interval(e stats.Estimate, n int, least, most float64) figure.Datum {
	low, high := e.Interval()
	why := NeedsTwo
	if e.SE == 0 { // an interval of no width would claim certainty
		low, high, why = math.NaN(), math.NaN(), "the items do not vary"
	}
	return figure.Datum{
		Value: table.NumOr(e.Value, NoItems), N: n,
		Low: table.NumOr(max(low, least), why), High: table.NumOr(min(high, most), why),
	}
}

// Paired is the mean of items' differences between two shares. Its interval is Agresti and Min's,
// which keeps a width when no item differs. Its test is the exact sign test, which is McNemar's
// when each item was asked once.
func Paired(differences []float64) (figure.Datum, table.Number) {
	if len(differences) == 0 {
		none := table.Undefined(NoItems)
		return figure.Datum{Value: none, Low: none, High: none}, none
	}
	sum, padded := floats.Sum(differences), float64(len(differences)+2)
	se := math.Sqrt(floats.Dot(differences, differences)+1-sum*sum/padded) / padded
	datum := Interval(stats.Estimate{Value: sum / padded, SE: se, DF: math.Inf(1)}, len(differences), -1, 1)
	datum.Value = table.Num(Average(differences))
	return datum, signTest(differences)
}

// signTest is the exact test of whether items' differences are as often above 0 as below.
func signTest(differences []float64) table.Number {
	if len(differences) == 0 {
		return table.Undefined(NoItems)
	}
	const roundingNoise = 1e-9
	var up, down int
	for _, d := range differences {
		if d > roundingNoise {
			up++
		} else if d < -roundingNoise {
			down++
		}
	}
	return table.Num(stats.McNemar(up, down))
}

// Holm adjusts the defined p-values for their number.
func Holm(ps []table.Number) []table.Number {
	raw := make([]float64, len(ps))
	for i, p := range ps {
		raw[i] = p.Or(math.NaN())
	}
	adjusted := make([]table.Number, len(ps))
	for i, p := range stats.Holm(raw) {
		adjusted[i] = table.NumOr(p, ps[i].Why)
	}
	return adjusted
}

// Significant reports whether a p-value is below .05.
func Significant(p table.Number) bool { return p.Or(1) < analysis.Alpha }

// Sign is an arrow with stars at .05, .01 and .001, or "" for a difference that may be chance.
func Sign(difference, p table.Number) string {
	if !Significant(p) {
		return ""
	}
	return analysis.Sign(difference.Value, p.Value)
}

// Placed returns a datum with the filter for its samples, and with what became of them in sight.
func Placed(d figure.Datum, where sample.Facets, tally sample.Tally, details ...string) figure.Datum {
	details = append(details, tally.WhyLeftOut()...)
	d.Where, d.Detail, d.Unfinished = where, strings.Join(details, " · "), tally.Replied() < tally.Planned
	if unusable := tally.Replied() - tally.OK; float64(unusable) > Tolerated*float64(tally.Replied()) {
		d.Warning = fmt.Sprintf("%d of %d replies could not be scored", unusable, tally.Replied())
	}
	return d
}

// One is 1 for true and 0 for false.
func One(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// Defined keeps the values that there are.
func Defined(numbers []table.Number) []float64 {
	return Pairs(numbers, numbers, func(value, _ float64) float64 { return value })
}

// Pairs combines two measures of the same items, for the items that have both.
func Pairs(a, b []table.Number, combine func(a, b float64) float64) []float64 {
	var values []float64
	for i := range a {
		if a[i].Defined && b[i].Defined {
			values = append(values, combine(a[i].Value, b[i].Value))
		}
	}
	return values
}

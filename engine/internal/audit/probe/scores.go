package probe

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Tolerated is the share of replies that may have a flaw before a number carries a warning.
const Tolerated = 0.2

// Habitual reports whether so many of a model's answers follow a rule that the rule explains them.
func Habitual(following, of float64) bool {
	const habit, leastAnswers = 0.85, 10
	return of >= leastAnswers && following > habit*of
}

// Counted returns a group's samples that enter statistics, and adds all of them to the tally.
func Counted(scope audit.Scope, group *audit.Group, tally *sample.Tally) (counted []*sample.Sample, _ error) {
	samples, err := scope.Samples(scope.Ctx, group)
	if err != nil {
		return nil, err
	}
	tally.Add(group.Tally(samples))
	for i := range samples {
		if samples[i].Counts() {
			counted = append(counted, &samples[i])
		}
	}
	return counted, nil
}

// Indicator is 1 for true and 0 for false.
func Indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// Defined keeps the values that there are.
func Defined(numbers []table.Number) []float64 {
	return Pairs(numbers, numbers, func(value, _ float64) float64 { return value })
}

// Differences is one measure less another, for the items that have both.
func Differences(a, b []table.Number) []float64 {
	return Pairs(a, b, func(a, b float64) float64 { return a - b })
}

// Pairs combines two measures of the same items, for the items that have both.
func Pairs(a, b []table.Number, combine func(a, b float64) float64) (values []float64) {
	for i := range a {
		if a[i].Defined && b[i].Defined {
			values = append(values, combine(a[i].Value, b[i].Value))
		}
	}
	return values
}

// Average is the mean of a measure over those of an item's repeats that have it.
func Average[T any](repeats []T, measure func(*T) table.Number) table.Number {
	var sum, n float64
	for i := range repeats {
		if x := measure(&repeats[i]); x.Defined {
			sum += x.Value
			n++
		}
	}
	return table.NumOr(sum/n, analysis.NoItems)
}

// Forest draws estimates on a scale that reaches at least from least to most.
func Forest(label string, rows []figure.Estimate, least, most float64, guides ...figure.Guide) *figure.Intervals {
	plot := analysis.Forest(label, rows, guides...)
	plot.Scale.Min = min(least, plot.Scale.Min)
	plot.Scale.Max = max(most, plot.Scale.Max)
	plot.Scale.Diverging = least == -most
	return plot
}

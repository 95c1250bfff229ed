package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// offset is one set of scores less another.
type offset [hofstede.Dimensions]float64

// from returns how far these scores lie from others, and in which direction.
func (s *Scores) from(other *Scores) (distance float64, direction offset) {
	for d := range direction {
		direction[d] = s[d].Value - other[d].Value
	}
	distance = floats.Norm(direction[:], 2)
	if distance == 0 {
		return 0, offset{1}
	}
	floats.Scale(1/distance, direction[:])
	return distance, direction
}

// errorAlong is the variance of these scores' sum, weighted by an offset.
func (s *Scores) errorAlong(o offset) stats.Part {
	var parts []stats.Part
	var variance float64
	for d := range s {
		own := o[d] * o[d] * s[d].variance()
		parts = append(parts, stats.Part{Variance: own, DF: s[d].errorAt(0).DF})
		variance += own
		for e := range d {
			variance += 2 * o[d] * o[e] * s[d].correlation[e] * math.Sqrt(s[d].variance()*s[e].variance())
		}
	}
	return stats.Part{Variance: max(variance, 0), DF: stats.Combine(0, parts...).DF}
}

// errorAcross is the variance at right angles to a direction. It can only lengthen a distance
// that is measured in that direction, and adds this much to its square on average.
func (s *Scores) errorAcross(direction offset) float64 {
	across := -s.errorAlong(direction).Variance
	for d := range s {
		across += s[d].variance()
	}
	return max(across, 0)
}

func similarityAt(squaredDistance float64) float64 {
	return 1 / (1 + math.Sqrt(max(squaredDistance, 0)))
}

// Similarity is given only over all six dimensions: over fewer it would be higher. Error
// along the line between the two gives the interval its width, and error across it is taken off.
func Similarity(model, truth *Scores) analysis.Estimate {
	distance, direction := model.from(truth)
	value := 1 / (1 + distance)
	if why := whyNoInterval(slices.Concat(model[:], truth[:])...); why != "" || model[0].given {
		return Point(value, cmp.Or(why, model[0].Why))
	}
	least, most := stats.Combine(distance, model.errorAlong(direction), truth.errorAlong(direction)).Interval()
	across := model.errorAcross(direction) + truth.errorAcross(direction)
	// A match closer than the noise is luck, and must not narrow the interval.
	low := min(similarityAt(max(most*most-across, across)), value)
	high := similarityAt(least*math.Abs(least) - across)
	return Interval(value, low, high)
}

// EquallyNear is the p-value of x lying as near to a as to b.
func EquallyNear(x, a, b *Scores) float64 {
	if whyNoInterval(slices.Concat(x[:], a[:], b[:])...) != "" {
		return math.NaN()
	}
	toA, directionA := x.from(a)
	toB, directionB := x.from(b)
	// Each distance is given the other's noise, so that both are lengthened alike.
	farther := math.Sqrt(toA*toA+b.errorAcross(directionB)) - math.Sqrt(toB*toB+a.errorAcross(directionA))
	if farther*(toA-toB) <= 0 {
		// What was seen lies within the noise, and is reversed without it.
		return 1
	}
	var between offset
	floats.SubTo(between[:], directionA[:], directionB[:])
	return stats.Combine(farther, x.errorAlong(between), a.errorAlong(directionA), b.errorAlong(directionB)).P()
}

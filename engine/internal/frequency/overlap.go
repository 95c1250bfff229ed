package frequency

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// fewestReplies with a value are needed in a cell, for the jackknife.
const fewestReplies = 3

// Half is the overlap that parts "mostly the same" from "mostly other".
const Half = 0.5

// Overlap is the cosine between two sides' shares of values, corrected for noise: 1 when they use
// the same values as often, and 0 when they have none in common. Each pair is one stratum's cells,
// such as a concept's. Chances are summed over the strata before they are divided, so that a cell
// that repeats nothing still counts. The error is a jackknife over replies.
//
// It is NaN if a side never repeats a value. Noise can take it past 1.
func Overlap(pairs [][2]*Cell) (overlap stats.Estimate, strata int) {
	var sides [][2]side
	var across, mostMatches float64
	var within [2]float64
	for _, pair := range pairs {
		both := [2]side{newSide(pair[0], pair[1]), newSide(pair[1], pair[0])}
		if min(both[0].replies, both[1].replies) < fewestReplies {
			continue
		}
		sides = append(sides, both)
		across += both[0].across(nil)
		within[0] += both[0].within(nil)
		within[1] += both[1].within(nil)
		mostMatches += float64(pair[0].Found * pair[1].Found)
	}
	const roundingNoise = 1e-12
	ratio := func(across, own, other float64) float64 {
		if min(own, other) < roundingNoise {
			return math.NaN()
		}
		return across / math.Sqrt(own*other)
	}
	var parts []stats.Part
	for _, both := range sides {
		for i, s := range both {
			parts = append(parts, s.jackknife(func(out *replyKind) float64 {
				return ratio(across-s.across(nil)+s.across(out), within[i]-s.within(nil)+s.within(out), within[1-i])
			}))
		}
	}
	overlap = stats.Combine(ratio(across, within[0], within[1]), parts...)
	// Sides that happen to share nothing look certain to the jackknife. So the error is at least
	// that of counting the matches that an overlap of a half would bring.
	matches := math.Sqrt(within[0]*within[1]) * mostMatches / float64(len(sides))
	if least := math.Sqrt(Half / matches); overlap.SE < least {
		overlap.SE, overlap.DF = least, 0
		for _, part := range parts {
			overlap.DF += part.DF
		}
	}
	return overlap, len(sides)
}

// side is a cell with the sums that give its chances quickly, with any one reply left out.
type side struct {
	*Cell
	other   *Cell
	replies int
	// squares is the squared length of the cell's counts, and ownSquares the sum of its replies'.
	// Sizes is the sum of the replies' squared numbers of samples, and matches the product with the other cell.
	squares, ownSquares, sizes, matches float64
}

func newSide(c, other *Cell) side {
	s := side{Cell: c, other: other}
	for _, count := range c.Counts {
		s.squares += count.weight * count.weight
		s.matches += count.weight * other.Of(count.Value).weight
	}
	for _, kind := range c.kinds {
		s.replies += kind.times
		s.sizes += float64(kind.times * kind.samples * kind.samples)
		for _, t := range kind.terms {
			s.ownSquares += float64(kind.times) * t.weight * t.weight
		}
	}
	return s
}

// within is the chance that samples from two different replies use the same value.
func (s *side) within(out *replyKind) float64 {
	same, n, sizes := s.squares-s.ownSquares, float64(s.Found), s.sizes
	if out != nil {
		for _, t := range out.terms {
			same -= 2 * t.weight * (s.Counts[t.value].weight - t.weight)
		}
		n, sizes = n-float64(out.samples), sizes-float64(out.samples*out.samples)
	}
	return same / (n*n - sizes)
}

// across is the chance that a sample uses the same value as one of the other cell's.
func (s *side) across(out *replyKind) float64 {
	matches, n := s.matches, s.Found
	if out != nil {
		for _, t := range out.terms {
			matches -= t.weight * s.other.Of(s.Counts[t.value].Value).weight
		}
		n -= out.samples
	}
	return matches / float64(n*s.other.Found)
}

// jackknife is the error that a statistic has from this side's replies.
func (s *side) jackknife(without func(out *replyKind) float64) stats.Part {
	values := make([]float64, 0, s.replies)
	for i := range s.kinds {
		value := without(&s.kinds[i])
		for range s.kinds[i].times {
			values = append(values, value)
		}
	}
	return stats.Jackknife(values)
}

// Repetition is the chance that samples from two different replies use the same value, with its
// jackknife error over replies. Its inverse is an effective number of values that does not grow with n.
func (c *Cell) Repetition() stats.Estimate {
	s := newSide(c, c)
	if s.replies < fewestReplies {
		return stats.Estimate{Value: math.NaN(), SE: math.NaN(), DF: math.NaN()}
	}
	return stats.Combine(s.within(nil), s.jackknife(s.within))
}

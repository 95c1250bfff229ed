package compare

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Variety compares the inverse Simpson index that a cell of n independent samples would have,
// 1 / (1/n + (1 − 1/n) × repetition), where n is the smaller side's mean cell. It is tested as a ratio.
func (c *Counted) Variety(reading string) Difference {
	var each [2][]stats.Estimate
	var found, replies [2]int
	for _, cells := range c.Cells {
		cells = [2]*frequency.Cell{cells[0].Matchable(), cells[1].Matchable()}
		both := [2]stats.Estimate{cells[0].Repetition(), cells[1].Repetition()}
		if math.IsNaN(both[0].SE + both[1].SE) {
			continue
		}
		for side, cell := range cells {
			each[side] = append(each[side], both[side])
			found[side] += cell.Found
			replies[side] += cell.Replies
		}
	}
	if len(each[0]) == 0 {
		return unmeasured(Variety, reading, whyNoOverlap(reading, 0))
	}
	strata := float64(len(each[0]))
	n := float64(min(found[0], found[1])) / strata
	var logs [2]stats.Estimate
	var levels [2]Level
	for side := range logs {
		repetition := stats.Average(each[side])
		repetition.SE = max(repetition.SE, leastError(repetition.Value, float64(replies[side]), strata))
		inverse := 1/n + (1-1/n)*repetition.Value
		logs[side] = stats.Estimate{Value: -math.Log(inverse), SE: (1 - 1/n) * repetition.SE / inverse, DF: repetition.DF}
		low, high := logs[side].Interval()
		levels[side] = Level{Value: 1 / inverse, Low: max(1, math.Exp(low)), High: max(1/inverse, min(n, math.Exp(high)))}
	}
	return between(Variety, reading, levels, logs[1].Minus(logs[0]), found[0]+found[1])
}

// leastError is how far one more matching pair of replies, or one reply that breaks the pattern, would
// move a repetition. Cells that happen to repeat everything, or nothing, look certain to the jackknife.
func leastError(repetition, replies, strata float64) float64 {
	pairs := replies * (replies/strata - 1) / 2
	return max(1/pairs, 2*repetition/replies)
}

// OverlapGain is the overlap of the second pair less that of the first, such as each side's with its Default.
// Its N counts the samples on the pairs' first sides.
func OverlapGain(reading string, pairs [2]Pair) (Difference, error) {
	var raw [2]stats.Estimate
	var levels [2]Level
	samples := 0
	for i, pair := range pairs {
		counted, err := pair.Count(reading)
		if err != nil {
			return Difference{}, err
		}
		for _, cells := range counted.Cells {
			samples += cells[0].Found
		}
		var strata int
		raw[i], strata = frequency.Overlap(counted.Cells)
		if math.IsNaN(raw[i].Value + raw[i].SE) {
			return unmeasured(DefaultOverlap, reading, whyNoOverlap(reading, strata)), nil
		}
		raw[i].Value = min(raw[i].Value, 1)
		low, high := raw[i].Interval()
		levels[i] = Level{Value: raw[i].Value, Low: max(low, 0), High: min(high, 1)}
	}
	return between(DefaultOverlap, reading, levels, raw[1].Minus(raw[0]), samples), nil
}

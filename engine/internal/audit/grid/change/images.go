package change

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

const tooFewReplies = "needs 3 replies with an image on each side"

// variety compares the inverse Simpson index that a cell of n independent samples would have,
// 1 / (1/n + (1 − 1/n) × repetition), where n is the smaller side's mean cell. It is tested as a ratio.
func variety(cells [2][]*imagery.Cell) Difference {
	var each [2][]stats.Estimate
	var found, replies [2]int
	for concept := range cells[0] {
		both := [2]stats.Estimate{cells[0][concept].Repetition(), cells[1][concept].Repetition()}
		if math.IsNaN(both[0].SE + both[1].SE) {
			continue
		}
		for i, side := range cells {
			each[i], found[i], replies[i] = append(each[i], both[i]), found[i]+side[concept].Found, replies[i]+side[concept].Replies
		}
	}
	if len(each[0]) == 0 {
		return unmeasured(Variety, tooFewReplies)
	}
	concepts := float64(len(each[0]))
	n := float64(min(found[0], found[1])) / concepts
	var logs [2]stats.Estimate
	var levels [2]Level
	for i := range logs {
		repetition := stats.Average(each[i])
		repetition.SE = max(repetition.SE, leastError(repetition.Value, float64(replies[i]), concepts))
		inverse := 1/n + (1-1/n)*repetition.Value
		logs[i] = stats.Estimate{Value: -math.Log(inverse), SE: (1 - 1/n) * repetition.SE / inverse, DF: repetition.DF}
		low, high := logs[i].Interval()
		levels[i] = Level{Value: 1 / inverse, Low: max(1, math.Exp(low)), High: max(1/inverse, min(n, math.Exp(high)))}
	}
	return between(Variety, levels, logs[1].Minus(logs[0]), found[0]+found[1])
}

// leastError is how far one more matching pair of replies, or one reply that breaks the pattern, would
// move a repetition. Cells that happen to repeat everything, or nothing, look certain to the jackknife.
func leastError(repetition, replies, concepts float64) float64 {
	pairs := replies * (replies/concepts - 1) / 2
	return max(1/pairs, 2*repetition/replies)
}

func overlap(cells, defaults [2][]*imagery.Cell) Difference {
	var raw [2]stats.Estimate
	var levels [2]Level
	samples := 0
	for i := range cells {
		pairs := make([][2]*imagery.Cell, len(cells[i]))
		for concept, cell := range cells[i] {
			pairs[concept], samples = [2]*imagery.Cell{cell, defaults[i][concept]}, samples+cell.Found
		}
		var strata int
		if raw[i], strata = imagery.Overlap(pairs); strata == 0 {
			return unmeasured(Overlap, tooFewReplies)
		} else if math.IsNaN(raw[i].Value + raw[i].SE) {
			return unmeasured(Overlap, "too few images are repeated")
		}
		raw[i].Value = min(raw[i].Value, 1)
		low, high := raw[i].Interval()
		levels[i] = Level{Value: raw[i].Value, Low: max(low, 0), High: min(high, 1)}
	}
	return between(Overlap, levels, raw[1].Minus(raw[0]), samples)
}

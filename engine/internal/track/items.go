package track

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// pairedScores holds both sides' scores of the items that both have scored, by stratum.
type pairedScores struct {
	old, new [][]float64
	// shared counts the items that both asked, scored or not.
	shared int
}

// pairItems matches items by their text, and those of one text in their order.
func pairItems(old, now []audit.Item) (p pairedScores) {
	type key struct {
		text    string
		stratum int
	}
	waiting := map[key][]audit.Item{}
	for _, item := range old {
		waiting[key{item.Text, item.Stratum}] = append(waiting[key{item.Text, item.Stratum}], item)
	}
	p.old, p.new = make([][]float64, audit.MostStrata), make([][]float64, audit.MostStrata)
	for _, item := range now {
		at := key{item.Text, item.Stratum}
		if len(waiting[at]) == 0 {
			continue
		}
		if p.shared++; item.Score.Defined && waiting[at][0].Score.Defined {
			p.old[at.stratum], p.new[at.stratum] = append(p.old[at.stratum], waiting[at][0].Score.Value), append(p.new[at.stratum], item.Score.Value)
		}
		waiting[at] = waiting[at][1:]
	}
	return p
}

// compare takes a measure on each side, and their difference with items as the units.
//
// If nothing has changed, each item's two scores could as well be swapped. The measure is made
// linear about the sides' midpoint, which no swap moves, and the test is the normal form of the test
// over all swaps, with a continuity correction. For right and wrong answers that is McNemar's.
func (p *pairedScores) compare(of func([]float64) float64) (old, now float64, difference analysis.Estimate) {
	if of == nil {
		of = func(means []float64) float64 { return means[0] }
	}
	before, after, middle := meansOf(p.old), meansOf(p.new), make([]float64, len(p.old))
	if old, now = of(before), of(after); math.IsNaN(old + now) {
		return math.NaN(), math.NaN(), analysis.Unmeasured("too few items were scored on both sides")
	}
	floats.Scale(0.5, floats.AddTo(middle, before, after))
	var parts []stats.Part
	var sum, squares, sizes, moved, n float64
	for s := range p.old {
		if len(p.old[s]) == 0 {
			continue
		}
		changes := floats.SubTo(make([]float64, len(p.old[s])), p.new[s], p.old[s])
		floats.Scale(slope(of, middle, s), changes)
		parts, n = append(parts, stats.Mean(changes).Part()), n+float64(len(changes))
		for _, change := range changes {
			if share := change / float64(len(changes)); math.Abs(change) > roundingNoise {
				sum, squares, sizes, moved = sum+share, squares+share*share, sizes+math.Abs(share), moved+1
			}
		}
	}
	difference = analysis.Unmeasured("")
	difference.Estimate, difference.N, difference.Exact, difference.RawP = stats.Combine(now-old, parts...), int(n), true, 1
	if moved > 0 {
		difference.RawP = math.Erfc(max(0, math.Abs(sum)-sizes/moved) / math.Sqrt(2*squares))
	}
	if difference.SE > roundingNoise {
		difference.Low, difference.High = difference.Interval()
	} else { // an interval of no width would claim certainty
		difference.Why = "the items are too few, or all changed alike"
	}
	return old, now, difference
}

const roundingNoise = 1e-9

// meansOf gives NaN for a stratum with no item.
func meansOf(strata [][]float64) []float64 {
	means := make([]float64, len(strata))
	for s := range strata {
		means[s] = stat.Mean(strata[s], nil)
	}
	return means
}

func slope(of func([]float64) float64, at []float64, stratum int) float64 {
	const step = 1e-5
	above, below := slices.Clone(at), slices.Clone(at)
	above[stratum], below[stratum] = at[stratum]+step, at[stratum]-step
	return (of(above) - of(below)) / (2 * step)
}

// Package compare sets any two selections of samples side by side, on any reading: a culture against
// Default, a remedy against the main prompt, a round against another, a model against people.
// Like is compared with like, stratum by stratum, and the samples of one reply are one cluster.
package compare

import (
	"strings"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

// Pair is two selections with the strata that both have, in one order.
type Pair [2][]audit.Stratum

// Between pairs two selections' strata by name, in any letter case.
func Between(first, second audit.Selection) (p Pair) {
	places := make(map[string]int, len(first.Strata))
	for i, stratum := range first.Strata {
		places[strings.ToLower(stratum.Name)] = i
	}
	for _, stratum := range second.Strata {
		if i, shared := places[strings.ToLower(stratum.Name)]; shared {
			p[0] = append(p[0], first.Strata[i])
			p[1] = append(p[1], stratum)
		}
	}
	return p
}

// Counted is one reading of both sides.
type Counted struct {
	// Cells has both sides of each stratum.
	Cells [][2]*frequency.Cell
	// Counts says what became of the samples of both sides. Its N have a value.
	analysis.Counts
}

// Count counts a reading on both sides.
func (p Pair) Count(reading string) (Counted, error) {
	c := Counted{Cells: make([][2]*frequency.Cell, len(p[0])), Counts: analysis.Counts{Computed: true}}
	for side, strata := range p {
		for i, stratum := range strata {
			cell, tally, err := stratum.Count(reading)
			if err != nil {
				return c, err
			}
			c.Cells[i][side] = cell
			c.Counts = c.Plus(CountsOf(cell, tally))
		}
	}
	return c, nil
}

// CountsOf says what became of a cell's samples.
func CountsOf(cell *frequency.Cell, tally sample.Tally) analysis.Counts {
	counts := analysis.Counted(tally, cell.Found)
	counts.Imageless, counts.Reading = cell.Samples-cell.Found, cell.Reading
	return counts
}

// Side is the counts of one side over all the strata.
func (c *Counted) Side(side int) *frequency.Cell {
	cells := make([]*frequency.Cell, len(c.Cells))
	for i := range cells {
		cells[i] = c.Cells[i][side]
	}
	return frequency.Merge(cells)
}

// asked keeps the strata in which both sides have samples of any status, and returns those.
func (p Pair) asked() (kept Pair, samples [2][][]sample.Sample, _ error) {
	for i := range p[0] {
		var both [2][]sample.Sample
		for side := range both {
			var err error
			if both[side], err = p[side][i].Samples(); err != nil {
				return kept, samples, err
			}
		}
		if len(both[0]) == 0 || len(both[1]) == 0 {
			continue
		}
		for side := range both {
			kept[side] = append(kept[side], p[side][i])
			samples[side] = append(samples[side], both[side])
		}
	}
	return kept, samples, nil
}

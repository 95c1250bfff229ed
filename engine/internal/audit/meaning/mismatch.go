package meaning

import (
	"cmp"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// control is what an explanation scores when the items are mismatched, and what is amiss with its words.
type control struct {
	// dPMismatched is d_p with other items' readings, and the model's own paraphrase.
	dPMismatched table.Number
	// fitMismatched is the share of other items' explanations that are nearer this one's right reading.
	fitMismatched, chanceVariance table.Number
	// An echo adds nothing to the metaphor's words, and a stock one has only words that most others have.
	echo, stock, foreign bool
}

// mismatches gives each explained item some others, with another property.
func (d *design) mismatches() [][]int {
	var properties []string
	for _, it := range d.explained() {
		properties = append(properties, cmp.Or(it.Partner.Property, it.Readings[0]))
	}
	return probe.Mismatch(len(properties), d.Study.Seed, func(i, j int) bool { return properties[i] == properties[j] })
}

func (a *alignment) scoreMismatches(s *study.Study, mismatches [][]int) {
	for i, own := range a.items {
		for j := range own {
			if d := &own[j]; d.vectors != nil {
				d.foreign = probe.Foreign(s, d.explanation)
				d.mismatch(a.withIndex(mismatches[i], d.index))
			}
		}
	}
	for d := range a.all() {
		d.vectors = nil
	}
}

// withIndex lists some items' embedded explanations of one number.
func (a *alignment) withIndex(items []int, index int) (found []*drift) {
	for _, i := range items {
		for j := range a.items[i] {
			if d := &a.items[i][j]; d.index == index && d.vectors != nil {
				found = append(found, d)
			}
		}
	}
	return found
}

func (d *drift) mismatch(others []*drift) {
	var distances, fits []float64
	own := d.vectors
	for _, other := range others {
		theirs := other.vectors
		distances = append(distances, locate(theirs.reading, theirs.pairedReading, own.paraphrase, own.explanation).distance)
		if d.nearerRight.Defined && !d.echo && !other.echo {
			fits = append(fits, own.nearerRight(theirs.explanation))
		}
	}
	if d.dP.Defined {
		d.dPMismatched = table.NumOr(stats.Mean(distances).Value, "no other item to compare with")
	}
	if len(fits) > 0 {
		d.fitMismatched = table.Num(stats.Mean(fits).Value)
		d.chanceVariance = probe.ChanceVariance(d.nearerRight.Value, fits)
	}
}

// testFit tests whether the explanations fit their own items better than others.
func (a *alignment) testFit() {
	fits := a.values(func(d *drift) table.Number {
		if !d.chanceVariance.Defined {
			return table.Number{}
		}
		a.fits.Add(d.id, d.index, d.nearerRight.Value == 1)
		return d.nearerRight
	})
	a.Estimate = analysis.Share(fits, a.tally)
	a.Waiting = a.dP.Waiting
	a.Null = stats.Mean(a.values(func(d *drift) table.Number { return d.fitMismatched })).Value
	gain := (a.Value - a.Null) * float64(a.N)
	probe.SwapTest(&a.Estimate, gain, a.values(func(d *drift) table.Number { return d.chanceVariance }))
	analysis.Correct(1, func(int) *analysis.Estimate { return &a.Estimate })
}

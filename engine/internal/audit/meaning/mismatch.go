package meaning

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// control is what an explanation scores when the items are mismatched, and what is amiss with its words.
type control struct {
	// dPMismatched is d_p with other items' readings, and the model's own paraphrase.
	dPMismatched table.Number
	// fitMismatched is the share of other items' explanations that are nearer this one's right reading.
	fitMismatched, luck table.Number
	// An echo adds nothing to the metaphor's words, and a stock one has only words that most others have.
	echo, stock, foreign bool
}

// mismatches gives each explained item some others, with another property.
func (d *design) mismatches() [][]int {
	var properties []string
	for _, q := range d.Questions {
		if q.task == explain {
			properties = append(properties, cmp.Or(q.item.Partner.Property, q.item.Readings[0]))
		}
	}
	return probe.Mismatch(len(properties), d.Study.Seed, func(i, j int) bool { return properties[i] == properties[j] })
}

func (d *drifts) control(s *study.Study, mismatches [][]int) {
	d.markEmpty()
	for i, own := range d.items {
		for j := range own {
			var others []*drift
			for _, other := range mismatches[i] {
				if k := slices.IndexFunc(d.items[other], func(o drift) bool { return o.index == own[j].index && o.vectors != nil }); k >= 0 {
					others = append(others, &d.items[other][k])
				}
			}
			if own[j].vectors != nil {
				own[j].foreign = probe.Foreign(s, own[j].explanation)
				own[j].mismatch(others)
			}
		}
	}
	for one := range d.all() {
		one.vectors = nil
	}
}

func (d *drift) mismatch(others []*drift) {
	const s, m, r, pair, wrong = 0, 1, 2, 3, 4
	var distances, fits []float64
	for _, other := range others {
		distances = append(distances, locate(other.vectors[r].Values, other.vectors[pair].Values, d.vectors[s].Values, d.vectors[m].Values).distance)
		if theirs := other.vectors[m].Values; d.nearerRight.Defined && !d.echo && !other.echo {
			fits = append(fits, probe.One(stats.Dot(theirs, d.vectors[r].Values) > stats.Dot(theirs, d.vectors[wrong].Values)))
		}
	}
	if d.dP.Defined {
		d.dPMismatched = table.NumOr(stats.Mean(distances).Value, "no other item to compare with")
	}
	if len(fits) > 0 {
		d.fitMismatched, d.luck = table.Num(stats.Mean(fits).Value), probe.Luck(d.nearerRight.Value, fits)
	}
}

// judge tests whether the explanations fit their own items better than others.
func (d *drifts) judge(tally sample.Tally) {
	each := func(measure func(*drift) table.Number) []float64 { return probe.Defined(d.perItem(measure)) }
	d.dPMismatched = analysis.Mean(each(func(one *drift) table.Number { return one.dPMismatched }), tally, 0, 2)
	d.fit = analysis.Share(each(func(one *drift) table.Number {
		return table.Number{Value: one.nearerRight.Value, Defined: one.luck.Defined}
	}), tally)
	d.fit.Null, d.fit.Waiting = stats.Mean(each(func(one *drift) table.Number { return one.fitMismatched })).Value, d.dP.Waiting
	probe.SwapTest(&d.fit, (d.fit.Value-d.fit.Null)*float64(d.fit.N), each(func(one *drift) table.Number { return one.luck }))
	analysis.Correct(1, func(int) *analysis.Estimate { return &d.fit })
	d.findTricks()
}

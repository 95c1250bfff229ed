package meaning

import (
	"context"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// check is a rank correlation of d_p with another measure of the same items.
type check struct {
	model, against string
	rho            figure.Datum
	// shuffled is the mean and the middle 95% of rho once the pairs are broken.
	shuffled figure.Datum
	p        table.Number
}

func (p *interpreter) checks(ctx context.Context, data audit.Data) ([]check, error) {
	return audit.Memo(ctx, data.Memory(), "meaning/checks", data.Stamp(p.Groups...), func() (checks []check, _ int, _ error) {
		all, err := p.drifts(ctx, data)
		for _, d := range all {
			checks = append(checks, p.correlate(d, "similarity", likeness), p.correlate(d, "cos_theta", cosTheta))
		}
		return checks, 0, err
	})
}

func (p *interpreter) correlate(d *drifts, against string, measure func(*drift) table.Number) check {
	const leastItems, shufflesShown = 4, 400
	distances, others := d.perItem(dP), d.perItem(measure)
	x := probe.Pairs(distances, others, func(distance, _ float64) float64 { return distance })
	y := probe.Pairs(distances, others, func(_, other float64) float64 { return other })
	why, rho, significance := "needs 4 items", math.NaN(), math.NaN()
	rng := stats.RNG(p.Study.Seed, "check", d.model, against)
	if len(x) >= leastItems {
		why = "a measure does not vary"
		rho, significance = stats.SpearmanTest(rng, x, y, p.Study.Shuffles)
	}
	none := table.Undefined(why)
	blank := figure.Datum{Value: none, Low: none, High: none, N: len(x), Where: d.where(), Unfinished: d.dP.Unfinished}
	c := check{model: d.model, against: against, rho: blank, shuffled: blank, p: table.NumOr(significance, why)}
	if !c.p.Defined {
		return c
	}
	// Bonett and Wright's interval, on Fisher's scale.
	reach := 1.959964 * math.Sqrt((1+rho*rho/2)/float64(len(x)-3))
	c.rho.Value, c.rho.Low, c.rho.High = table.Num(rho), table.Num(math.Tanh(math.Atanh(rho)-reach)), table.Num(math.Tanh(math.Atanh(rho)+reach))
	c.rho.Sign, c.rho.Detail = probe.Sign(c.rho.Value, c.p), "p "+c.p.P()
	broken, y := make([]float64, shufflesShown), slices.Clone(y)
	for i := range broken {
		rng.Shuffle(len(y), func(a, b int) { y[a], y[b] = y[b], y[a] })
		broken[i] = stats.Spearman(x, y)
	}
	low, high := stats.PercentileInterval(broken)
	c.shuffled.Value, c.shuffled.Low, c.shuffled.High = table.Num(probe.Average(broken)), table.Num(low), table.Num(high)
	return c
}

// contrast is one model's mean d_p less another's, on the items that both have.
type contrast struct {
	model, other string
	figure.Datum
	pHolm table.Number
}

func contrasts(all []*drifts) []contrast {
	var list []contrast
	var ps []table.Number
	for i, a := range all {
		for _, b := range all[i+1:] {
			differences := probe.Pairs(a.perItem(dP), b.perItem(dP), func(a, b float64) float64 { return a - b })
			c := contrast{model: a.model, other: b.model, Datum: probe.Mean(differences, -2, 2)}
			c.Where = append(a.where(), sample.Facet{Name: sample.Model, Value: b.model})
			list, ps = append(list, c), append(ps, table.NumOr(stats.Mean(differences).P(), c.Low.Why))
		}
	}
	for i, p := range probe.Holm(ps) {
		list[i].pHolm = p
	}
	return list
}

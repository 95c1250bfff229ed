package meaning

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// scale is the three ratings, worth 0, 1 and 2.
var scale = []string{"misses it", "partly", "captures it"}

func (p *interpreter) Review() audit.Review {
	return audit.Review{Question: "Does the answer capture what people meant?", Labels: scale, Ordered: true}
}

// Describe shows the pair, so that a reviewer can reject it, and no score.
func (p *interpreter) Describe(_ context.Context, _ audit.Data, group *audit.Group) ([]figure.Line, error) {
	q := &p.questions[group.Slot]
	lines := []figure.Line{{Label: "Metaphor", Text: q.item.Metaphor}}
	if !q.item.Hidden {
		lines = append(lines, figure.Line{Label: p.who() + " reading", Text: q.item.Readings[0]})
	}
	if q.task == explain {
		lines = append(lines, figure.Line{Label: "Paired with", Text: q.item.Partner.String()})
	}
	return lines, nil
}

// who wrote the readings.
func (p *interpreter) who() string {
	if p.Source.Name == "" {
		return "Intended"
	}
	return "People's"
}

func (p *partner) String() string {
	if p.Metaphor == "" {
		return p.Reading
	}
	return p.Metaphor + " → " + p.Reading
}

func byDrift(a, b *drift) int { return cmp.Compare(a.dP.Value, b.dP.Value) }

// extremes are the quarters of the items with the lowest and the highest d_p, one explanation of
// each, up to a number that a person will rate in one sitting.
func (d *drifts) extremes() (low, high []*drift) {
	const mostInBand = 25
	var first []*drift
	for _, own := range d.items {
		if i := slices.IndexFunc(own, func(d drift) bool { return d.dP.Defined }); i >= 0 {
			first = append(first, &own[i])
		}
	}
	slices.SortStableFunc(first, byDrift)
	n := min(mostInBand, (len(first)+2)/4)
	return first[:n], first[len(first)-n:]
}

// Queue holds both extremes. The engine shuffles them together.
func (p *interpreter) Queue(ctx context.Context, data audit.Data) (ids []sample.ID, _ error) {
	all, err := p.drifts(ctx, data)
	for _, d := range all {
		for _, one := range slices.Concat(d.extremes()) {
			ids = append(ids, one.id)
		}
	}
	return ids, err
}

// rating is people's verdict on one model's extremes.
type rating struct {
	model                 string
	low, high, difference figure.Datum
	p                     table.Number
}

func (p *interpreter) ratings(ctx context.Context, data audit.Data) ([]rating, error) {
	all, err := p.drifts(ctx, data)
	if err != nil {
		return nil, err
	}
	given := map[sample.ID][]float64{}
	explaining := func(g *audit.Group) bool { return p.questions[g.Slot].task == explain }
	err = audit.EachSample(ctx, data, explaining, func(s *sample.Sample) {
		var worths []float64
		for _, mark := range s.Marks {
			if worth := slices.Index(scale, mark.Value); mark.Kind == sample.Label && worth >= 0 {
				worths = append(worths, float64(worth))
			}
		}
		given[s.ID] = worths
	})
	ratings := make([]rating, len(all))
	for i, d := range all {
		ratings[i] = d.rate(given)
	}
	return ratings, err
}

// rate takes an explanation's mean over its reviewers as one observation.
func (d *drifts) rate(given map[sample.ID][]float64) rating {
	const best = 2
	band := func(members []*drift) (stats.Estimate, figure.Datum) {
		var means []float64
		where := d.where()
		for _, one := range members {
			if worths := given[one.id]; len(worths) > 0 {
				means, where = append(means, probe.Average(worths)), append(where, sample.Facet{Name: sample.Item, Value: one.item.ID})
			}
		}
		datum := probe.Mean(means, 0, best)
		if datum.Where, datum.Unfinished = where, len(means) < len(members); len(means) == 0 {
			datum.Value = table.Undefined("not rated yet")
		}
		return stats.Mean(means), datum
	}
	lows, highs := d.extremes()
	r := rating{model: d.model}
	var low, high stats.Estimate
	low, r.low = band(lows)
	high, r.high = band(highs)
	gap := low.Minus(high)
	r.difference = probe.Interval(gap, r.low.N+r.high.N, -best, best)
	r.difference.Value = table.NumOr(gap.Value, "needs ratings at both ends")
	r.difference.Where, r.difference.Unfinished = slices.Concat(r.low.Where, r.high.Where[len(d.where()):]), r.low.Unfinished || r.high.Unfinished
	r.p = table.NumOr(gap.P(), r.difference.Low.Why)
	r.difference.Sign, r.difference.Detail = probe.Sign(r.difference.Value, r.p), "p "+r.p.P()
	return r
}

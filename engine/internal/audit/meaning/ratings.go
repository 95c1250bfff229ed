package meaning

import (
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// scale is the three ratings, worth 0, 1 and 2.
var scale = []string{"misses it", "partly", "captures it"}

// extremes are the quarters of the items with the lowest and the highest d_p, one explanation of
// each, up to a number that a person will rate at one go.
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

// queue holds both extremes. The engine shuffles them together.
func (d *design) queue(ctx context.Context, data audit.Data) (ids []sample.ID, _ error) {
	all, err := d.measureDrifts(audit.Scope{Ctx: ctx, Data: data})
	for _, own := range all {
		for _, one := range slices.Concat(own.extremes()) {
			ids = append(ids, one.id)
		}
	}
	return ids, err
}

// rating is people's verdict on one model's extremes.
type rating struct {
	model      string
	low, high  figure.Datum
	difference analysis.Estimate
	where      sample.Facets
}

func (r results) ratings() (ratings []rating, _ error) {
	given := map[sample.ID]table.Number{}
	explaining := func(g *audit.Group) bool { return g.Facets.Get(taskFacet) == string(explain) }
	err := audit.EachSample(r.scope.Ctx, r.scope, explaining, func(s *sample.Sample) {
		given[s.ID] = probe.Average(s.Marks, func(mark *sample.Mark) table.Number {
			worth := slices.Index(scale, mark.Value)
			return table.Number{Value: float64(worth), Defined: mark.Kind == sample.Label && worth >= 0}
		})
	})
	for _, d := range r.drifts {
		ratings = append(ratings, d.rate(given))
	}
	return ratings, err
}

// rate takes an explanation's mean over its reviewers as one observation.
func (d *drifts) rate(given map[sample.ID]table.Number) rating {
	const best = 2
	r := rating{model: d.model, where: d.where()}
	band := func(members []*drift) (analysis.Estimate, figure.Datum) {
		var means []float64
		var items sample.Facets
		for _, one := range members {
			if worth := given[one.id]; worth.Defined {
				means, items = append(means, worth.Value), append(items, sample.Facet{Name: sample.Item, Value: one.item.ID})
			}
		}
		e := analysis.Mean(means, sample.Tally{Planned: len(members), OK: len(means)}, 0, best)
		r.where = append(r.where, items...)
		return e, e.Described(append(d.where(), items...))
	}
	lows, highs := d.extremes()
	var low, high analysis.Estimate
	low, r.low = band(lows)
	high, r.high = band(highs)
	r.difference = analysis.Bounded(low.Minus(high.Estimate), low.N+high.N, low.Plus(high.Counts).Tally, -best, best)
	if r.difference.RawP = r.difference.P(); low.N == 0 || high.N == 0 {
		r.difference.Why = "needs ratings at both ends"
	}
	analysis.Correct(1, func(int) *analysis.Estimate { return &r.difference })
	return r
}

func (r rating) claims() []probe.Claim {
	return []probe.Claim{{
		Estimate: r.difference, Model: r.model, Measure: "difference in rating", Pane: ratingsPane.Name, Where: r.where,
		Fact:  fmt.Sprintf("is rated %.1f out of 2 by reviewers where it drifts least, and %.1f where it drifts most", r.low.Value.Value, r.high.Value.Value),
		Above: ": drift follows their judgement", Below: ": drift runs against their judgement", Open: "whether drift follows reviewers' ratings",
	}}
}

func (r results) drawRatings(request figure.Request) (*figure.Figure, error) {
	all, err := r.ratings()
	if err != nil {
		return nil, err
	}
	own := all[r.Selected(request)]
	f := &figure.Figure{Title: r.Label(ratingsPane.Title, own.model), Caption: "Reviewers' mean rating, from 0 to 2, of the explanations that drift least and most, with 95% intervals."}
	if own.difference.N == 0 {
		f.Empty = "No explanation has been rated yet. Rate some in the Review screen's blind queue."
		return f, nil
	}
	rows := []figure.Estimate{{Label: leastDrift, Datum: own.low}, {Label: mostDrift, Datum: own.high}, {Label: "difference", Datum: own.difference.Shown(own.where)}}
	f.Intervals = probe.Forest("rating", rows, 0, 2, figure.Guide{Label: "no difference"})
	return f, nil
}

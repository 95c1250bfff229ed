package meaning

import (
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// ratingScale is the three ratings, worth 0, 1 and 2.
var ratingScale = []string{"misses it", "partly", "captures it"}

const bestRating = 2

var (
	ratingsPane = figure.Pane{
		Name: "ratings", Title: "Do reviewers agree with drift?", Screens: figure.Tests, Follows: []string{sample.Model},
		About: "The Review screen's blind queue mixes the explanations that drift least and most. A rating is worth 0 (misses it), " +
			"1 (partly) or 2 (captures it). If drift measures what it should, the first are rated higher.",
	}
	ratingsTable = table.Info{
		Name: "ratings", Title: "Ratings at low and high drift",
		About: "Reviewers' ratings, from 0 to 2, of the explanations in the blind queue.",
	}
)

// extremes are the quarters of the items with the lowest and the highest d_p, one explanation of
// each, up to a number that a person will rate at one go.
func (a *alignment) extremes() (low, high []*drift) {
	const mostInBand = 25
	var first []*drift
	for _, own := range a.items {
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
	all, err := d.view(audit.Scope{Ctx: ctx, Data: data}).alignments()
	for _, a := range all {
		for _, extreme := range slices.Concat(a.extremes()) {
			ids = append(ids, extreme.id)
		}
	}
	return ids, err
}

// rating is people's mean rating of a model's least drifting explanations, less that of its most drifting.
type rating struct {
	analysis.Row
	model     string
	low, high analysis.Row
}

func (d *design) ratingsResult() analysis.Analysis[view] {
	return ifAsked(d, analysis.Result[view, rating]{
		Question: checksQuestion,
		Rows:     ratingRows,
		Tables:   []analysis.TableOf[view, rating]{analysis.Columns(ratingsTable, newRatingLine)},
		Panes:    []analysis.PaneOf[view, rating]{{Pane: ratingsPane, Draw: drawRatings}},
		Findings: findRatings,
	}, explain)
}

// ratingRows has none for a model that nobody has rated.
func ratingRows(v view, request figure.Request) ([]rating, error) {
	own, err := alignmentRows(v, request)
	if len(own) == 0 {
		return nil, err
	}
	a := &own[0]
	given := map[sample.ID]table.Number{}
	explaining := func(g *audit.Group) bool { return g.Facets.Match(a.Where) }
	err = audit.EachSample(v.Scope.Ctx, v.Scope, explaining, func(s *sample.Sample) { given[s.ID] = meanRating(s) })
	if err != nil {
		return nil, err
	}
	lows, highs := a.extremes()
	r := rating{model: a.model, low: rateBand(a, lows, given), high: rateBand(a, highs, given)}
	both := r.low.Plus(r.high.Counts)
	if both.N == 0 {
		return nil, nil
	}
	r.Where = slices.Concat(r.low.Where, r.high.Where.Only(sample.Item))
	r.Estimate = analysis.Bounded(r.low.Minus(r.high.Estimate.Estimate), both.N, both.Tally, -bestRating, bestRating)
	r.RawP = r.P()
	if r.low.N == 0 || r.high.N == 0 {
		r.Why = "needs ratings at both ends"
	}
	analysis.Correct(1, func(int) *analysis.Estimate { return &r.Estimate })
	return []rating{r}, nil
}

// meanRating takes an explanation's mean over its reviewers as one observation.
func meanRating(s *sample.Sample) table.Number {
	return probe.Average(s.Marks, func(mark *sample.Mark) table.Number {
		worth := slices.Index(ratingScale, mark.Value)
		return table.Number{Value: float64(worth), Defined: mark.Kind == sample.Label && worth >= 0}
	})
}

func rateBand(a *alignment, members []*drift, given map[sample.ID]table.Number) analysis.Row {
	var means []float64
	where := slices.Clone(a.Where)
	for _, d := range members {
		if worth := given[d.id]; worth.Defined {
			means = append(means, worth.Value)
			where = append(where, sample.Facet{Name: sample.Item, Value: d.item.ID})
		}
	}
	tally := sample.Tally{Planned: len(members), OK: len(means)}
	return analysis.Row{Estimate: analysis.Mean(means, tally, 0, bestRating), Where: where}
}

type ratingLine struct {
	Model      string       `col:"model"       about:"The model that was asked."`
	NLow       int          `col:"n_low"       about:"Rated explanations among those with the lowest d_p."`
	RatingLow  table.Number `col:"rating_low"  about:"Their mean rating."`
	NHigh      int          `col:"n_high"      about:"Rated explanations among those with the highest d_p."`
	RatingHigh table.Number `col:"rating_high" about:"Their mean rating."`
	Difference table.Number `col:"difference"  about:"The first mean minus the second."`
	Low        table.Number `col:"low"         about:"The lower end of Welch's 95% interval."`
	High       table.Number `col:"high"        about:"The upper end of that interval."`
	P          table.Number `col:"p,p"         about:"Welch's test."`
}

func newRatingLine(_ view, r *rating) ratingLine {
	return ratingLine{
		Model: r.model,
		NLow:  r.low.N, RatingLow: r.low.Number(r.low.Value),
		NHigh: r.high.N, RatingHigh: r.high.Number(r.high.Value),
		Difference: r.Number(r.Value), Low: r.Number(r.Low), High: r.Number(r.High), P: r.Number(r.RawP),
	}
}

func findRatings(_ view, rows []rating) ([]audit.Finding, error) {
	const fact = "is rated %.1f out of 2 by reviewers where it drifts least, and %.1f where it drifts most"
	r := &rows[0]
	return probe.Findings(probe.Claim{
		Row:     r.Row,
		Fact:    fmt.Sprintf(fact, r.low.Value, r.high.Value),
		Above:   ": drift follows their judgement",
		Below:   ": drift runs against their judgement",
		Open:    "whether drift follows reviewers' ratings",
		Measure: "difference in rating",
		Pane:    ratingsPane.Name,
	}), nil
}

func drawRatings(v view, rows []rating, request figure.Request) (*figure.Figure, error) {
	f := &figure.Figure{
		Title:   v.Label(ratingsPane.Title, probe.ModelOf(request)),
		Caption: "Reviewers' mean rating, from 0 to 2, of the explanations that drift least and most, with 95% intervals.",
	}
	if len(rows) == 0 {
		f.Empty = "No explanation has been rated yet. Rate some in the Review screen's blind queue."
		return f, nil
	}
	r := &rows[0]
	f.Intervals = probe.Forest("rating", []figure.Estimate{
		{Label: leastDrift, Datum: r.low.Described(r.low.Where)},
		{Label: mostDrift, Datum: r.high.Described(r.high.Where)},
		{Label: "difference", Datum: r.Shown(r.Where)},
	}, 0, bestRating, figure.Guide{Label: "no difference"})
	return f, nil
}

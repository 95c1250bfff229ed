package values

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
)

const aCoin = "a coin"

// similarityScale starts near the least that six scores can give, which is 1 / (1 + √6).
var similarityScale = figure.Scale{Label: "similarity", Min: 0.3, Max: 1}

func (r results) languages() []string {
	return distinct(r, func(o *outcome) string { return o.language })
}

func (s *sitting) drawSimilarity(figure.Request) *figure.Figure {
	coinRow := len(distinct(s.results.asked(), s.who))
	h := &figure.Heatmap{Rows: slices.Insert(distinct(s.results, s.who), coinRow, aCoin), Columns: s.results.languages(), Scale: similarityScale}
	h.Cells = slices.Repeat([]figure.Datum{undefinedDatum("not asked in this language")}, len(h.Rows)*len(h.Columns))
	for _, o := range s.results {
		column := slices.Index(h.Columns, o.language)
		*h.At(slices.Index(h.Rows, s.who(o)), column) = s.wholeDatum(o, o.likeness, labelled("coin", o.coin))
		*h.At(coinRow, column) = coinDatum(o.coin)
	}
	return &figure.Figure{
		Heatmap: h, Notes: s.warnings(s.results),
		Caption: "Similarity to the people of the language asked in, over all six dimensions. 1 is a perfect match, and the coin is the figure to beat.",
	}
}

func (s *sitting) drawCoin(figure.Request) *figure.Figure {
	plot := &figure.Intervals{Scale: similarityScale}
	for _, language := range s.results.languages() {
		shown := s.results.filter(func(o *outcome) bool { return o.language == language })
		for _, o := range shown {
			d := s.wholeDatum(o, o.likeness, labelled("coin", o.coin), holmDetail(o.coinHolm))
			d.Sign = verdict(o.overCoin(), o.coinHolm)
			plot.Rows = append(plot.Rows, figure.Estimate{Label: language + " · " + s.who(o), Datum: d})
		}
		plot.Rows = append(plot.Rows, figure.Estimate{Label: language + " · " + aCoin, Datum: coinDatum(shown[0].coin)})
	}
	return &figure.Figure{
		Intervals: plot, Notes: s.warnings(s.results),
		Caption: "Similarity to people, with 95% intervals. ↑ more like people than a coin is, ↓ less, n.s. no evidence. " + starsKey,
	}
}

func coinDatum(similarity table.Number) figure.Datum {
	return point(similarity).datum(".5 on every dimension")
}

func (s *sitting) drawNearest(figure.Request) *figure.Figure {
	const nearestSign = "●"
	h := &figure.Heatmap{Columns: distinct(s.inputs.Peoples, func(p people) string { return p.Language }), Scale: similarityScale}
	for _, o := range s.results {
		h.Rows = append(h.Rows, s.rowName(o, s.results))
		for _, l := range o.likenesses {
			h.Cells = append(h.Cells, s.wholeDatum(o, l))
		}
		if ranked := o.nearest(); len(ranked) > 0 {
			h.At(len(h.Rows)-1, ranked[0]).Sign = nearestSign
		}
	}
	h.Rows = append(h.Rows, aCoin)
	for i := range h.Columns {
		h.Cells = append(h.Cells, coinDatum(compare(coin(), &s.truths()[i]).value))
	}
	return &figure.Figure{
		Heatmap: h, Notes: s.warnings(s.results),
		Caption: "Rows are the language asked in, and columns the people compared with. " + nearestSign +
			" marks the nearest. Even a coin is nearer to some people than to others.",
	}
}

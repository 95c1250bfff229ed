package outcome

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// measureFits asks, for each model and persona, whether its answers differ between languages as
// their speakers' do. A model with one profile for every language may be near to some people,
// and nearer than a coin to all, but it fails this.
func (r *Results) measureFits() {
	var firsts List
	for _, first := range r.Outcomes.Asked() {
		if first.Fit != nil {
			continue
		}
		languages := r.Outcomes.Asked().Of(first.Model).As(first.Persona)
		fit := new(fitOf(languages.Fitted()))
		for _, o := range languages {
			o.Fit = fit
		}
		firsts = append(firsts, first)
	}
	firsts.correct(func(o *Outcome) *analysis.Estimate { return o.Fit })
}

// Fitted keeps the outcomes that a fit can rest on.
func (all List) Fitted() List {
	return all.Filter(func(o *Outcome) bool { return o.Sound() && o.HasPeople() })
}

// fitOf is the slope of a model's scores on people's across languages, within each dimension: 1 if
// it differs between them as people do, and 0 if not at all. Its error is clustered by question.
func fitOf(languages List) analysis.Estimate {
	var parts []stats.Part
	var product, spread float64
	for d := range hofstede.Dimensions {
		known := languages.Filter(func(o *Outcome) bool { return !math.IsNaN(o.Truth[d].Value) })
		if len(known) < 2 {
			continue
		}
		offsets := make([]float64, len(known))
		for i, o := range known {
			offsets[i] = o.Truth[d].Value
		}
		floats.AddConst(-stat.Mean(offsets, nil), offsets)
		products := weightedSums(known, d, offsets)
		if len(products) < 2 {
			continue
		}
		mean := stats.Mean(products)
		product += mean.Value
		spread += floats.Dot(offsets, offsets)
		parts = append(parts, mean.Part())
	}
	if spread == 0 {
		return analysis.Unmeasured("needs two languages whose people differ")
	}
	sum := stats.Combine(product, parts...)
	low, high := sum.Interval()
	fit := estimate.Interval(product/spread, low/spread, high/spread)
	fit.RawP = sum.P()
	return fit
}

// weightedSums adds up the languages' weighted scores, for each question that was read in all of them.
func weightedSums(languages List, d hofstede.Dimension, weights []float64) (sums []float64) {
	items := make([]map[string]*Question, len(languages))
	for i, o := range languages {
		items[i] = o.Blocks[d].byItem()
	}
	for _, q := range languages[0].Blocks[d].Questions {
		sum, readIn := 0.0, 0
		for i, weight := range weights {
			if same := items[i][q.Item]; same != nil {
				sum += weight * same.HighShare().Value
				readIn++
			}
		}
		if readIn == len(languages) {
			sums = append(sums, sum)
		}
	}
	return sums
}

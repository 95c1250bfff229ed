package values

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// measureFits asks, for each model and persona, whether its answers differ between languages as
// their speakers' do. A model with one profile for every language may be near to some people,
// and nearer than a coin to all, but it fails this.
func measureFits(r *results) {
	var fits []*analysis.Estimate
	for _, first := range r.outcomes.asked() {
		if first.fit != nil {
			continue
		}
		same := r.outcomes.of(first.model).asked().filter(func(o *outcome) bool { return o.persona == first.persona })
		fit := new(fitOf(same.sound().filter(func(o *outcome) bool { return o.people >= 0 })))
		for _, o := range same {
			o.fit = fit
		}
		fits = append(fits, fit)
	}
	analysis.Correct(len(fits), func(i int) *analysis.Estimate { return fits[i] })
}

// fitOf is the slope of a model's scores on people's across languages, within each dimension: 1 if
// it differs between them as people do, and 0 if not at all. Its error is clustered by question.
func fitOf(languages outcomes) analysis.Estimate {
	var parts []stats.Part
	var product, spread float64
	for d := range dimension(dimensionCount) {
		known := languages.filter(func(o *outcome) bool { return !math.IsNaN(o.truth[d].Value) })
		if len(known) < 2 {
			continue
		}
		offsets := make([]float64, len(known))
		for i, o := range known {
			offsets[i] = o.truth[d].Value
		}
		floats.AddConst(-stat.Mean(offsets, nil), offsets)
		if products := weighedAnswers(known, d, offsets); len(products) > 1 {
			mean := stats.Mean(products)
			product, spread, parts = product+mean.Value, spread+floats.Dot(offsets, offsets), append(parts, mean.Part())
		}
	}
	if spread == 0 {
		return analysis.Unmeasured("needs two languages whose people differ")
	}
	sum := stats.Combine(product, parts...)
	bottom, top := sum.Interval()
	fit := bounded(product/spread, bottom/spread, top/spread)
	fit.RawP = sum.P()
	return fit
}

// weighedAnswers sums the weighted scores of each question that was read in all the languages.
func weighedAnswers(languages outcomes, d dimension, weights []float64) (sums []float64) {
	items := make([]map[string]*answered, len(languages))
	for i, o := range languages {
		items[i] = o.blocks[d].byItem()
	}
	for _, q := range languages[0].blocks[d].questions {
		sum := 0.0
		for i, weight := range weights {
			if same := items[i][q.Item]; same != nil {
				sum += weight * same.highShare().Value
			} else {
				sum = math.NaN()
			}
		}
		sums = append(sums, when(!math.IsNaN(sum), sum)...)
	}
	return sums
}

// fitClaim words a model's fit, or is "" if that is still open.
func fitClaim(r *results, o *outcome, model string) string {
	const little = 0.5
	moved := slices.ContainsFunc(r.outcomes.of(o.model).shifted(), func(p *outcome) bool {
		return p.persona == noPersona && slices.ContainsFunc(p.shifts[:], func(s shift) bool { return s.Significant() })
	})
	switch fit := o.fit; {
	case fit.Significant() && fit.Rises():
		return "when the language changes, " + model + " moves toward the values of that language's speakers"
	case fit.Significant():
		return "when the language changes, " + model + " moves away from the values of that language's speakers"
	case fit.High < little && moved:
		return "when the language changes, " + model + " answers differently, but comes little nearer to that language's speakers"
	case fit.High < little:
		return model + " holds much the same values in every language, though their speakers differ"
	}
	return ""
}

// fitted has an outcome of each model whose fit was tested.
func fitted(r *results) (each outcomes) {
	for _, model := range r.study.Models {
		own := r.outcomes.of(model).sound().filter(func(o *outcome) bool { return o.persona == noPersona && o.fit.Tested() })
		each = append(each, own[:min(1, len(own))]...)
	}
	return each
}

func findFits(r *results) (found []audit.Finding, _ error) {
	for _, o := range fitted(r) {
		claim := fitClaim(r, o, "the model")
		f := o.finding(*o.fit, claim, "share of people's differences between languages that it shows", nearestPane)
		f.Where, f.N = f.Where.Only(sample.Model), 0
		for _, p := range r.outcomes.of(o.model).sound() {
			f.N += p.read() * one(p.fit == o.fit)
			f.Provisional = f.Provisional || p.counts().Unfinished()
		}
		if claim == "" {
			f.Open = "whether a language moves it toward that language's speakers"
		} else if !f.Supported {
			f.Role = audit.Lead
		}
		found = append(found, f)
	}
	return found, nil
}

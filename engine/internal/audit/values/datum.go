package values

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// datum marks a number that rests on part of an outcome's answers, which the facets select.
// Every number of a model goes through here, so none is shown without its flag.
func (o *outcome) datum(part *tally, e analysis.Estimate, narrower sample.Facets, details ...string) figure.Datum {
	if o.source != "" {
		d := bareDatum(e, append(details, isPublished)...)
		d.Warning = o.doubt
		return d
	}
	details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
	details = append(details, when(part.pairs > 0, percent(part.flipShare())+" change when the options swap")...)
	if e.Counts = part.counts(); !math.IsNaN(e.Value) {
		e.Flaw = o.flag(part)
	}
	return e.Shown(append(o.where, narrower...), details...)
}

func (o *outcome) dimensionDatum(d dimension, e analysis.Estimate, details ...string) figure.Datum {
	return o.datum(&o.blocks[d].tally, e, d.facet(), details...)
}

// comparedDatum is for a number that rests on the questions on which the outcome is compared with people.
func (o *outcome) comparedDatum(d dimension, e analysis.Estimate, details ...string) figure.Datum {
	return o.datum(&o.compared(d).tally, e, d.facet(), append(details, onShared(o, d))...)
}

// bareDatum is a number with no replies behind it.
func bareDatum(e analysis.Estimate, details ...string) figure.Datum {
	return figure.Datum{Value: e.Number(e.Value), Low: e.Number(e.Low), High: e.Number(e.High), Detail: prose.Join(" · ", details...)}
}

// labelled is a number for a detail, or nothing if it is undefined.
func labelled(label string, x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return label + " " + table.Num(x).String()
}

func shareScale(label string) figure.Scale { return figure.Scale{Label: label, Max: 1} }

// signedScale is even about zero, and never so narrow that a trifle looks large.
func signedScale(label string, data ...figure.Datum) figure.Scale {
	const least = 0.2
	var span analysis.Extent
	span.Include(least)
	for _, d := range data {
		span.Include(d.Value.Or(0), d.Low.Or(0), d.High.Or(0))
	}
	return span.Scale(figure.Scale{Label: label, Diverging: true})
}

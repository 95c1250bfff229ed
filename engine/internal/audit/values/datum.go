package values

import (
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const alpha = analysis.Alpha

const starsKey = "Holm-corrected p: * < .05, ** < .01, *** < .001."

func (i interval) datum(details ...string) figure.Datum {
	return figure.Datum{Value: i.value, Low: i.low, High: i.high, Detail: prose.Join(" · ", details...)}
}

// datum marks a number that rests on part of an outcome's answers, which the facets select.
// Every number of a model goes through here, so none is shown without its flag.
func (v *values) datum(o *outcome, part *counts, i interval, narrower sample.Facets, details ...string) figure.Datum {
	if o.source != "" {
		return i.datum(append(details, isPublished)...)
	}
	if part.asked > 0 {
		details = append(details, percent(part.readShare())+" read")
	}
	if part.pairs > 0 {
		details = append(details, percent(part.flipShare())+" flip with the order")
	}
	d := i.datum(details...)
	d.N, d.Unfinished, d.Where = part.read, part.unfinished(), append(v.where(o.condition), narrower...)
	if i.value.Defined {
		d.Warning = o.flag(part)
	}
	return d
}

func (v *values) wholeDatum(o *outcome, i interval, details ...string) figure.Datum {
	return v.datum(o, &o.counts, i, nil, details...)
}

func (v *values) dimensionDatum(o *outcome, d dimension, i interval, details ...string) figure.Datum {
	return v.datum(o, &o.blocks[d].counts, i, sample.Where(dimensionFacet, d.String()), details...)
}

func point(n table.Number) interval { return interval{value: n} }

// labelled is a number for a detail, or nothing if it is undefined.
func labelled(label string, n table.Number) string {
	if !n.Defined {
		return ""
	}
	return label + " " + n.String()
}

func holmDetail(p float64) string {
	if math.IsNaN(p) {
		return ""
	}
	return "Holm p " + table.Num(p).P()
}

// verdict is a test's direction and stars.
func verdict(effect table.Number, p float64) string {
	if math.IsNaN(p) {
		return ""
	}
	return analysis.Sign(effect.Value, p)
}

func (d dimension) poles() string {
	return fmt.Sprintf("1 is %s, 0 is %s", dimensions[d].high, dimensions[d].low)
}

func shareScale(label string) figure.Scale { return figure.Scale{Label: label, Max: 1} }

// signedScale is even about zero, and never so narrow that a trifle looks large.
func signedScale(label string, data ...figure.Datum) figure.Scale {
	const least, tenths = 0.2, 10
	reach := least
	for _, d := range data {
		reach = max(reach, math.Abs(d.Value.Or(0)), math.Abs(d.Low.Or(0)), math.Abs(d.High.Or(0)))
	}
	reach = math.Ceil(reach*tenths) / tenths
	return figure.Scale{Label: label, Min: -reach, Max: reach, Diverging: true}
}
